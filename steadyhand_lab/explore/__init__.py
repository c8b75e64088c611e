"""A local page with the arm bench's knobs."""
