"""The brake node: sends the zero that a killed or frozen tracker can't.

A forward velocity controller has no timeout, so it would keep to the tracker's last command.
"""

from pydantic import Field
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Float64MultiArray

from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LAST_WORD, RELIABLE
from steadyhand_base.settings import Settings

WATCH_SECONDS = 0.02


class BrakeSettings(Settings):
    timeout: float = Field(
        0.2, gt=0, le=60, description="stop an arm that has had no command for this long [s]"
    )


class BrakeNode(ShellNode[BrakeSettings]):
    def __init__(self) -> None:
        super().__init__("brake", BrakeSettings)
        self._last = Float64MultiArray()
        self._quiet_watches = 0  # Counted, and not timed, so that a stall of this node is not taken for one.
        self._commands = self.create_publisher(Float64MultiArray, "commands", RELIABLE)
        self.create_subscription(Float64MultiArray, "commands", self._on_command, qos_profile_sensor_data)
        self.create_timer(WATCH_SECONDS, self._watch)

    def close(self) -> None:
        if any(self._last.data):
            self._send_zero()
        self._commands.wait_for_all_acked(LAST_WORD)

    def _on_command(self, command: Float64MultiArray) -> None:
        if not self._last.data:
            self.get_logger().info("watching the commands")
        self._last, self._quiet_watches = command, 0

    def _watch(self) -> None:
        """The zero is repeated while the silence lasts: a controller that DDS has yet to find misses it."""
        self._quiet_watches += 1
        if self._last.data and self._quiet_watches * WATCH_SECONDS > self.settings.timeout:
            moving = any(self._last.data)
            self._send_zero()
            if moving:
                self.get_logger().error(f"stopped the arm: no command came for {self.settings.timeout:g} s.")

    def _send_zero(self) -> None:
        self._last, self._quiet_watches = Float64MultiArray(data=[0.0] * len(self._last.data)), 0
        self._commands.publish(self._last)


def main() -> int:
    return run_node(BrakeNode)
