"""Advice as ROS 2 parameter files."""

import yaml

from tracker_controller.tuning.advice import Advice

_HEADING = "# From `steadyhand tune` (format steadyhand.tune/1). {}\n"


def tracker_file(advice: Advice) -> str:
    parameters = advice.settings.model_dump(mode="json", exclude_unset=True)
    return _file("/**/tracker", parameters, "Check the order of `joints`, and give the arm's limits.")


def trajectory_controller_file(advice: Advice) -> str:
    """For joint_trajectory_controller, which runs its own gains only on velocity commands."""
    settings = advice.settings
    parameters = {
        "joints": settings.joints,
        "command_interfaces": [settings.output],
        "state_interfaces": ["position"],
        "allow_nonzero_velocity_at_trajectory_end": True,  # a chunk ends on the move
        "interpolate_from_desired_state": True,  # or each chunk would start by stepping back to the arm
    }
    if settings.output == "velocity":
        parameters["state_interfaces"] = ["position", "velocity"]
        parameters["gains"] = {
            joint: {"p": stiffness, "i": 0.0, "d": 0.0, "ff_velocity_scale": round(1 / gain, 3)}
            for joint, stiffness, gain in zip(
                settings.joints, advice.plain_stiffness, settings.gain, strict=True
            )
        }
    return _file("joint_trajectory_controller", parameters, "The first key is the controller's name.")


def _file(node: str, parameters: dict[str, object], remark: str) -> str:
    body = yaml.safe_dump({node: {"ros__parameters": parameters}}, sort_keys=False, default_flow_style=None)
    return _HEADING.format(remark) + body
