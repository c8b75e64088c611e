"""Where the tracker's output goes: a forward controller, or joint_trajectory_controller."""

import numpy as np
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from steadyhand_base.arrays import Floats
from steadyhand_base.ros.packing import command_bytes
from steadyhand_base.ros.wire import LAST_WORD, RELIABLE
from tracker_controller.controller import Controller
from tracker_controller.ros.messages import trajectory_message

_ONLOOKERS = ("brake", "_recorder")  # They listen to the same topic, even to a mistyped one.


class Outlet:
    def __init__(self, node: Node, controller: Controller) -> None:
        self._node, self._controller = node, controller
        self._output = controller.settings.output
        self._in_charge = False
        kind = JointTrajectory if self._output == "trajectory" else Float64MultiArray
        self._publisher = node.create_publisher(kind, "commands", RELIABLE)

    def unheard(self) -> str:
        """A warning if the commands reach no controller."""
        topic = self._publisher.topic_name
        if any(
            each.node_name not in _ONLOOKERS for each in self._node.get_subscriptions_info_by_topic(topic)
        ):
            return ""
        return f"no controller listens to {topic}. Is it an active controller's topic?"

    def send(self, output: Floats) -> None:
        self._in_charge = True
        if self._output == "trajectory":
            self._publisher.publish(trajectory_message(self._controller, output))
        else:
            self._publisher.publish(command_bytes(output))

    def stop(self) -> None:
        """Bring the arm to rest. A position controller needs no word: it stays at its last command."""
        if self._output == "velocity":
            self.send(np.zeros_like(self._controller.reference))
        elif self._output == "trajectory" and self._in_charge:
            self.send(self._controller.reference[None])
        self._in_charge = False

    def close(self) -> None:
        self.stop()
        self._publisher.wait_for_all_acked(LAST_WORD)
