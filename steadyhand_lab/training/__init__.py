"""Collects pushes in the simulated cell and trains planners on them."""
