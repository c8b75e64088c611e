"""The glass cell in MuJoCo: tables, physics, budgets and the score."""
