"""Nodes that run and record experiments."""
