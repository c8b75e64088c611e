"""From a log of commands and positions to a servo model, and from that to settings."""
