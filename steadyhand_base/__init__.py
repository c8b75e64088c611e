"""The vocabulary that Steadyhand's packages share."""
