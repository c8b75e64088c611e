"""The tracker node: between any chunked policy and any ros2_control arm."""

import secrets
from typing import Any

from steadyhand_base.ros.shell import ShellNode, run_node
from tracker_controller.controller import Controller
from tracker_controller.ros.goals import Goals
from tracker_controller.ros.lockstep import LockStep
from tracker_controller.ros.realtime import RealTime
from tracker_controller.settings import TrackerSettings


class TrackerNode(ShellNode[TrackerSettings]):
    live = frozenset({"stiffness", "smoothing", "hold_timeout", "goal_tolerance"})

    def __init__(self, host: ShellNode[Any] | None = None) -> None:
        super().__init__("tracker", TrackerSettings, host)
        # A policy that outlives a tracker must not take the next one's episode for the old one's.
        self.controller = Controller(self.settings, episode=1 + secrets.randbelow(2**31))
        self.driver = (LockStep if self.settings.lockstep else RealTime)(self, self.controller)
        if isinstance(self.driver, RealTime):
            Goals(self, self.driver)

    def retune(self, settings: TrackerSettings) -> None:
        self.controller.retune(settings)

    def close(self) -> None:
        self.driver.close()


def main() -> int:
    return run_node(TrackerNode)
