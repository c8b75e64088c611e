"""Draws the simulated cell and the planner's decisions as markers, and poses the arm's model."""

import numpy as np
from sensor_msgs.msg import JointState
from steadyhand.msg import CellState, Decision

from bench_arm.cell.carried import ARM
from bench_arm.plant import joint_names
from steadyhand_base.kinematics import pose_at
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LOSSLESS, RELIABLE
from steadyhand_base.settings import Settings
from steadyhand_lab.ros.easel import FRAME_SECONDS, Easel
from steadyhand_lab.views.cell_scene import CellScene


class CellViewNode(ShellNode[Settings]):
    def __init__(self) -> None:
        super().__init__("cell_view", Settings)
        self._scene = scene = CellScene()
        self._easel = Easel(self, scene.for_rviz)
        self._easel.follow(CellState, "cell_events", LOSSLESS, scene.moved)
        self._easel.follow_while_watched(CellState, "cell_motion", RELIABLE, scene.moved)
        self._easel.follow(Decision, "decisions", LOSSLESS, scene.decided)
        # joint_states is silent between pushes, and with an ideal jaw, where rviz would show a broken arm.
        self._joints = self.create_publisher(JointState, "shown_joints", RELIABLE)
        self.create_timer(FRAME_SECONDS, self._pose_arm)

    def close(self) -> None:
        self._easel.draw()

    def _pose_arm(self) -> None:
        if self._joints.get_subscription_count():
            pose = pose_at(ARM.links, np.array(self._scene.lift_at))
            state = JointState(name=joint_names(ARM.joints), position=pose.tolist())
            state.header.stamp = self.get_clock().now().to_msg()
            self._joints.publish(state)


def main() -> int:
    return run_node(CellViewNode)
