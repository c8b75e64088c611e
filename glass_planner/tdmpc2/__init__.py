"""TorchRL's TD-MPC2 as a search for the default planner. It needs the extra `tdmpc2`."""
