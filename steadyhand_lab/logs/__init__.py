"""Readers and writers for robot logs."""
