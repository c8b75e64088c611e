import numpy as np
import pytest
from sensor_msgs.msg import JointState
from steadyhand.action import Push
from steadyhand.msg import CellState, PushPlan
from visualization_msgs.msg import MarkerArray

from bench_arm.cell.carried import ARM
from bench_arm.cell.tables import numbered_table
from steadyhand_base.kinematics import tip
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_lab.graph.description import Process
from steadyhand_lab.ros.easel import MARKERS


def test_nothing_is_drawn_for_nobody_and_each_late_joiner_gets_the_whole_scene(probe):
    graph = probe(Process("cell_node", {"table": 5}), Process("cell_view_node"))
    laid = graph.listen(CellState, "cell_events", LOSSLESS)
    graph.until(lambda: laid and graph.node.count_subscribers("cell_events") == 2)
    assert graph.node.count_subscribers("cell_motion") == 0
    glasses = {f"glass_{index}" for index in range(len(numbered_table(5).glasses))}

    for quality in (MARKERS, 10):  # as the shipped files subscribe, and as a display added by hand does
        heard = []
        listener = graph.node.create_subscription(MarkerArray, "markers", heard.append, quality)
        graph.until(
            lambda heard=heard: glasses | {"table"} <= {one.ns for each in heard for one in each.markers}
        )
        graph.until(lambda: graph.node.count_subscribers("cell_motion") == 1)
        graph.node.destroy_subscription(listener)
        graph.until(lambda: graph.node.count_subscribers("cell_motion") == 0)


def test_the_arms_model_has_a_pose_from_the_start_and_holds_the_jaw_where_it_is(probe):
    graph = probe(Process("cell_node", {"table": 5, "pace": 3.0}), Process("cell_view_node"))
    joints, markers = graph.listen(JointState, "shown_joints"), graph.listen(MarkerArray, "markers")
    graph.until(lambda: joints and markers and graph.node.count_subscribers("cell_motion") == 1)
    graph.achieve(Push, "push", Push.Goal(plan=PushPlan(start=[0.6, 0.2])))
    graph.until(lambda: tip(ARM.links, np.array(joints[-1].position)) == pytest.approx([0.58, 0.2]))
