"""Three arms run the course side by side, one on each kind of chunk. `--show-args` lists the settings."""

from launch import LaunchDescription

from steadyhand_lab.graph.arm_launch import arm_launch


def generate_launch_description() -> LaunchDescription:
    return arm_launch("compare", "velocity", "relative", "absolute")
