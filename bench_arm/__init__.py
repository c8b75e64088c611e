"""The simulated world: plant, course, expert and glass cell."""
