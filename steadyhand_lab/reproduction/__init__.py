"""The published experiments of the arm bench, run again."""
