"""One arm runs the course on absolute chunks. `--show-args` lists the settings."""

from launch import LaunchDescription

from steadyhand_lab.graph.arm_launch import arm_launch


def generate_launch_description() -> LaunchDescription:
    return arm_launch("absolute", "absolute")
