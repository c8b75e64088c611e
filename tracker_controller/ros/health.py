"""What the tracker says of itself, in its log and on /diagnostics."""

import math
import time
from collections import Counter

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from steadyhand_base.ros.wire import RELIABLE
from tracker_controller.controller import Controller

_PERIOD = 1.0  # [s] between reports, and between two warnings of one kind
_WARNING_LASTS = 5.0  # [s]


class Health:
    def __init__(self, node: Node, controller: Controller) -> None:
        self.counts: Counter[str] = Counter()
        self._node = node
        self._controller = controller
        self._fault: str | None = None
        self._warning = ""
        self._warned: dict[str, float] = {}
        self._reported = -math.inf
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", RELIABLE)

    def warn(self, kind: str, message: str) -> None:
        """Count something that went wrong, and tell of it unless its like was just told of."""
        self.counts[kind] += 1
        if time.monotonic() - self._warned.get(kind, -math.inf) > _PERIOD:
            self._warned[kind], self._warning = time.monotonic(), message
            self._node.get_logger().warning(message)
            self._report()

    def update(self, fault: str) -> None:
        """`fault` says why the arm is stopped, and is empty if it is free to move."""
        if fault != self._fault:
            self._fault = fault
            if fault:
                self._node.get_logger().error(f"stopped: {fault}")
            else:
                self._node.get_logger().info("ready for chunks")
            self._report()
        elif time.monotonic() - self._reported > _PERIOD:
            self._report()

    def _report(self) -> None:
        self._reported = time.monotonic()
        controller, timeline = self._controller, self._controller.tracker.timeline
        if self._fault:
            level, message = DiagnosticStatus.ERROR, self._fault
        elif self._reported - max(self._warned.values(), default=-math.inf) < _WARNING_LASTS:
            level, message = DiagnosticStatus.WARN, self._warning
        else:
            level = DiagnosticStatus.OK
            message = "idle" if timeline.target is None else "tracking" if timeline.remaining else "holding"
        error = 0 if timeline.target is None else np.abs(timeline.target - controller.senses.pose).max()
        figures = {"episode": controller.episode, "largest error": f"{error:.4g}", **self.counts}
        status = DiagnosticStatus(level=level, name=self._node.get_fully_qualified_name(), message=message)
        status.values = [KeyValue(key=key, value=str(value)) for key, value in figures.items()]
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)
