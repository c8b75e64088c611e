"""What a graph gains when it is watched or recorded: markers, robot_state_publisher and rviz."""

from collections.abc import Mapping

from ament_index_python import get_package_share_path, has_resource

from bench_arm.cell.carried import ARM
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.reports.page import COLOURS, SOFT
from steadyhand_lab.views.cell_scene import ARM_HEIGHT
from steadyhand_lab.views.course_scene import arm_height
from steadyhand_lab.views.urdf import arm_urdf

_PUBLISHER = "robot_state_publisher"


def with_view(graph: Graph, trials: Mapping[str, Trial], rviz: bool) -> Graph:
    """For arms on the course. `trials` is by namespace."""
    settings = {"namespaces": list(trials), "trials": [trial.described() for trial in trials.values()]}
    urdfs = {
        space: arm_urdf(trial.course, f"{space}/", COLOURS[trial.kind], arm_height(place))
        for place, (space, trial) in enumerate(trials.items())
    }
    return _shown(
        graph, Process("course_view_node", settings), urdfs, "course" if rviz else None, "joint_states"
    )


def with_cell_view(graph: Graph, jaw: str, rviz: bool) -> Graph:
    urdfs = {"": arm_urdf(ARM, "", COLOURS.get(jaw, SOFT), ARM_HEIGHT)}
    return _shown(graph, Process("cell_view_node"), urdfs, "cell" if rviz else None, "shown_joints")


def _shown(graph: Graph, view: Process, urdfs: Mapping[str, str], layout: str | None, joints: str) -> Graph:
    """A recording goes without the arms' frames where robot_state_publisher is not installed."""
    graph = graph.plus(view, topics=["/markers"])
    if layout:
        for package in ("rviz2", _PUBLISHER):
            if not has_resource("packages", package):
                raise InputError(f"rviz is true, but the ROS package {package} is not installed.")
        file = get_package_share_path("steadyhand") / "rviz" / f"{layout}.rviz"
        graph = graph.plus(Process("rviz2", package="rviz2", arguments=("-d", str(file)), optional=True))
    if not has_resource("packages", _PUBLISHER):
        return graph
    for space, urdf in urdfs.items():
        parameters = {"robot_description": urdf, "publish_frequency": 1000.0}
        topics = ["/tf", "/tf_static", f"/{space}/robot_description".replace("//", "/")]
        graph = graph.plus(
            Process(_PUBLISHER, parameters, space, _PUBLISHER, {"joint_states": joints}), topics=topics
        )
    return graph
