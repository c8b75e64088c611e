"""The graph for a real arm: the tracker, and the user's policy if they name one."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from steadyhand_base.chunk import Kind
from steadyhand_base.errors import InputError
from steadyhand_base.parameters import from_parameters, to_parameters
from steadyhand_base.settings import Settings
from steadyhand_lab.documents import read_document
from steadyhand_lab.graph.description import Graph, Process
from tracker_controller.settings import TrackerSettings

_CONTROLLERS = {
    "velocity": "/forward_velocity_controller/commands",
    "position": "/forward_position_controller/commands",
    "trajectory": "/joint_trajectory_controller/joint_trajectory",
}


class RealArmOptions(Settings):
    config: Path | None = Field(
        None, description="the tracker's parameter file, such as `tune` writes (required)"
    )
    urdf: Path | None = Field(None, description="a URDF file to take joint limits from")
    namespace: str = Field("", description="the namespace of the tracker and the policy")
    joint_states: str = Field("/joint_states", description="the arm's state topic")
    commands: str = Field("", description="the controller's topic (default: the usual one for `output`)")
    policy: str = Field("", description="a file or module:object to run beside the tracker")
    kind: Kind = Field("absolute", description="what that policy's chunks hold")
    observe: list[str] = Field([], description="topics that join that policy's observation, as [a, b]")
    use_sim_time: bool = Field(False, description="follow /clock")
    discovery: Literal["localhost", "subnet", "system_default"] | None = Field(
        None, description="how far the nodes are heard (default: this machine only)"
    )


def real_arm_graph(options: RealArmOptions, rviz: bool = False) -> Graph:
    if options.config is None:
        raise InputError("config is missing. Name a parameter file, such as the example config/tracker.yaml.")
    given = _tracker_parameters(options.config) | ({"urdf": str(options.urdf)} if options.urdf else {})
    clock = {"use_sim_time": given.pop("use_sim_time", False) or options.use_sim_time}
    tracker = from_parameters(TrackerSettings, given)
    wiring = {
        "joint_states": options.joint_states,
        "commands": options.commands or _CONTROLLERS[tracker.output],
    }
    space = options.namespace.strip("/")
    processes = [Process("tracker_node", to_parameters(tracker) | clock, space, remappings=wiring)]
    topics = [*wiring.values(), "chunk_request", "chunk", "/diagnostics"]
    if options.policy:
        policy = options.model_dump(include={"policy", "kind", "observe"}) | {
            "course.rate": tracker.chunk_rate
        }
        processes.append(Process("policy_node", policy | clock, space))
    if rviz:
        processes.append(Process("rviz2", clock, package="rviz2", optional=True))
    full = tuple(
        topic if topic.startswith("/") else f"/{space}/{topic}".replace("//", "/") for topic in topics
    )
    about = {"tracker": tracker.model_dump(mode="json"), "policy": options.policy}
    return Graph("tracker", tuple(processes), full, about, options.discovery)


def _tracker_parameters(path: Path) -> dict[str, Any]:
    """What a ROS parameter file holds for the node named tracker."""
    document, found = read_document(path), {}
    for node, content in document.items() if isinstance(document, dict) else ():
        if str(node).split("/")[-1] in ("tracker", "*", "**") and isinstance(content, dict):
            parameters = content.get("ros__parameters")
            found |= to_parameters(parameters) if isinstance(parameters, dict) else {}
    if not found:
        raise InputError(f"{path} has no `ros__parameters` under `/**/tracker`.")
    return found
