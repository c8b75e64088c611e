"""The tracker for a real arm, with a policy if `policy:=` names one. docs/real-arm.md is the guide."""

from launch import LaunchDescription
from pydantic import Field

from steadyhand_lab.graph.launch_options import LaunchOptions
from steadyhand_lab.graph.launching import launch_description
from steadyhand_lab.graph.real_arm import RealArmOptions, real_arm_graph


class Options(LaunchOptions, RealArmOptions):
    record: bool = Field(False, description=LaunchOptions.model_fields["record"].description)


def generate_launch_description() -> LaunchDescription:
    return launch_description(Options, lambda options: real_arm_graph(options, options.rviz))
