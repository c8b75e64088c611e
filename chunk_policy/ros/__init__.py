"""A policy as a node."""
