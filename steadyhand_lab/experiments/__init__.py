"""Experiments on the batch engine."""
