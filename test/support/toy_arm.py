"""A driver for the real-time tracker's tests: two joints that do just what they are told."""

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.msg import Chunk

from steadyhand_lab.graph.description import Process

JOINTS = ["shoulder", "wrist"]
RATE = 50.0


def tracker(**changes):
    """Its timeouts are long, so that a busy machine doesn't trip them."""
    defaults = {
        "joints": JOINTS,
        "rate": RATE,
        "stiffness": 10.0,
        "state_timeout": 10.0,
        "hold_timeout": 30.0,
    }
    return Process("tracker_node", defaults | changes)


def chunk(values, kind="absolute", names=JOINTS, rate=20.0, **more):
    return Chunk(
        kind=kind, joint_names=names, rate=rate, values=np.ravel(values).astype(float).tolist(), **more
    )


class ToyArm:
    """It publishes best-effort, and moves one tick's worth for each command that it hears."""

    def __init__(self, probe, pose=(0.0, 0.0), obeys=True):
        self.pose = np.array(pose)
        self.commands = []
        self.obeys = obeys
        self.state = lambda: JointState(name=JOINTS, position=self.pose.tolist())
        self._probe = probe
        self._states = probe.node.create_publisher(JointState, "joint_states", qos_profile_sensor_data)
        probe.node.create_subscription(Float64MultiArray, "commands", self._on_command, 1000)
        self.timer = probe.node.create_timer(1 / RATE, lambda: self._states.publish(self.state()))

    def ready(self):
        """Wait until the tracker is free to move, and return a publisher of chunks."""
        self._probe.until(lambda: "ready for chunks" in self._probe.log("tracker"))
        return self._probe.publisher(Chunk, "chunk")

    @property
    def moving(self):
        return bool(self.commands and any(self.commands[-1]))

    def hear(self, count):
        """The next `count` commands."""
        first = len(self.commands)
        self._probe.until(lambda: len(self.commands) >= first + count)
        return np.array(self.commands[first:])

    def _on_command(self, message):
        self.commands.append(list(message.data))
        if self.obeys:
            self.pose = self.pose + np.array(message.data) / RATE
