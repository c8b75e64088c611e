"""The six-joint MuJoCo arm in real time, behind the topics of a ros2_control forward controller."""

import time

import numpy as np
from pydantic import Field
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from bench_arm.plant import joint_names
from bench_arm.six_joint import JOINTS, Interface, SixJointArm
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import RELIABLE, to_stamp
from steadyhand_base.settings import Settings


class SixJointSettings(Settings):
    interface: Interface = Field("velocity", description="what its commands hold")
    rate: float = Field(100.0, ge=1, le=1000, description="joint states a second [Hz]")
    delay: float = Field(0.04, ge=0, le=2, description="how long a command takes to reach the servos [s]")


class SixJointNode(ShellNode[SixJointSettings]):
    def __init__(self) -> None:
        super().__init__("six_joint", SixJointSettings)
        self._arm = SixJointArm(self.settings.interface, self.settings.delay)
        self._born = time.monotonic()
        self._states = self.create_publisher(JointState, "joint_states", RELIABLE)
        topic = f"forward_{self.settings.interface}_controller/commands"
        self.create_subscription(Float64MultiArray, topic, self._on_command, RELIABLE)
        self.create_timer(1 / self.settings.rate, self._publish)

    def _on_command(self, command: Float64MultiArray) -> None:
        self._arm.command(np.array(command.data), time.monotonic() - self._born)

    def _publish(self) -> None:
        arm, epoch = self._arm, time.time() - time.monotonic() + self._born
        reached = arm.advance(time.monotonic() - self._born)
        state = JointState(
            name=joint_names(JOINTS), position=arm.pose.tolist(), velocity=arm.velocity.tolist()
        )
        state.header.stamp = to_stamp(epoch + reached)
        self._states.publish(state)


def main() -> int:
    return run_node(SixJointNode)
