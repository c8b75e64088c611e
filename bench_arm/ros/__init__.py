"""The simulated world as nodes."""
