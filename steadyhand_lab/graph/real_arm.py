"""The graph for a real arm: the tracker, its brake, and the user's policy if they name one."""

import posixpath
import re
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from bench_arm.plant import joint_names
from steadyhand_base.chunk import Kind
from steadyhand_base.errors import InputError
from steadyhand_base.parameters import from_parameters, to_parameters
from steadyhand_base.settings import Settings
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.parameter_file import node_parameters
from tracker_controller.settings import TrackerSettings

_CONTROLLERS = {
    "velocity": "forward_velocity_controller/commands",
    "position": "forward_position_controller/commands",
    "trajectory": "joint_trajectory_controller/joint_trajectory",
}
_SIMULATED = "simulated"


class RealArmOptions(Settings):
    config: Path | None = Field(None, description="the tracker's parameter file, such as `tune` writes")
    urdf: Path | None = Field(None, description="a URDF file to take joint limits from")
    namespace: str = Field("", description="the namespace of the tracker and the policy")
    joint_states: str = Field("/joint_states", description="the arm's state topic")
    commands: str = Field("", description="the controller's topic (default: the usual one for `output`)")
    policy: str = Field("", description="a file or module:object to run beside the tracker")
    kind: Kind = Field("absolute", description="what that policy's chunks hold")
    observe: list[str] = Field([], description="topics that join that policy's observation")
    sway: float = Field(
        0.0, ge=0, le=1, description="in place of a policy, rock each joint this far, for `tune` [rad or m]"
    )
    simulated: bool = Field(False, description=f"drive a six-joint MuJoCo arm, all under /{_SIMULATED}")
    use_sim_time: bool = Field(False, description="follow /clock")
    discovery: Literal["localhost", "subnet", "system_default"] | None = Field(
        None, description="how far the nodes are heard (default: this machine only)"
    )

    @field_validator("namespace", "joint_states", "commands")
    @classmethod
    def _is_a_ros_name(cls, name: str) -> str:
        if not re.fullmatch(r"/?([A-Za-z_]\w*(/|$))*", name, re.ASCII):
            raise ValueError(f'"{name}" is no ROS name. Use letters, digits and _, with / between the parts.')
        return name

    @model_validator(mode="after")
    def _one_policy(self) -> Self:
        if self.policy and self.sway:
            raise ValueError("policy and sway are both given. Give one of them.")
        return self


def real_arm_graph(options: RealArmOptions, rviz: bool = False) -> Graph:
    if options.config is None:
        raise InputError("config is missing. Name a parameter file, such as the example config/tracker.yaml.")
    space = options.namespace.strip("/")
    given = node_parameters(options.config, posixpath.join("/", space, "tracker"), TrackerSettings)
    given |= {"urdf": str(options.urdf)} if options.urdf else {}
    clock = {"use_sim_time": given.pop("use_sim_time", False) or options.use_sim_time}
    tracker = from_parameters(TrackerSettings, given)
    tracker.arm_limits()  # A bad URDF is refused before anything starts.
    controller = _CONTROLLERS[tracker.output]
    wiring = {"joint_states": options.joint_states, "commands": options.commands or f"/{controller}"}
    processes = []
    if options.simulated:
        # Relative names in a namespace of their own, which no real arm in this domain listens to.
        space, wiring = _SIMULATED, {"joint_states": "joint_states", "commands": controller}
        processes.append(_simulated_arm(tracker))
    processes.append(Process("tracker_node", to_parameters(tracker) | clock, space, remappings=wiring))
    if tracker.output == "velocity":
        processes.append(Process("brake_node", {"timeout": tracker.state_timeout}, space, remappings=wiring))
    if options.policy:
        policy = options.model_dump(include={"policy", "kind", "observe"})
        processes.append(Process("policy_node", policy | {"course.rate": tracker.chunk_rate} | clock, space))
    if options.sway:
        processes.append(Process("sway_node", {"amplitude": options.sway, "rate": tracker.chunk_rate}, space))
    if rviz:
        processes.append(Process("rviz2", clock, package="rviz2", optional=True))
    topics = tuple(
        posixpath.join("/", space, topic)
        for topic in (*wiring.values(), "chunk_request", "chunk", "/diagnostics")
    )
    about = {"tracker": tracker.model_dump(mode="json"), "policy": options.policy}
    return Graph("tracker", tuple(processes), topics, about, options.discovery, joins=not options.simulated)


def _simulated_arm(tracker: TrackerSettings) -> Process:
    if tracker.joints != (joints := joint_names(6)):
        raise InputError(f"joints should be {', '.join(joints)} for the simulated arm.")
    if tracker.output == "trajectory":
        raise InputError("output is trajectory, but the simulated arm takes velocity or position.")
    return Process("six_joint_node", {"interface": tracker.output}, _SIMULATED)
