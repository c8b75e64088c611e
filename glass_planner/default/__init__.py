"""The default planner: a belief, a model of one glass under the jaw, and a search two pushes deep."""
