"""From a chunk to joint commands."""
