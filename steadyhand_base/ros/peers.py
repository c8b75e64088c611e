"""Notices that another node has gone or was restarted, so that nothing waits for its answer for ever."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.wire import LOSSLESS


class Peer:
    """Whoever publishes `topic` now. DDS takes a killed node for alive until its lease of 20 s is over."""

    def __init__(self, node: Node, topic: str, name: str) -> None:
        self._node, self._name = node, name
        self._topic = node.resolve_topic_name(topic)
        self._known = self._publishers()

    def check(self) -> None:
        found = self._publishers()
        self._known = self._known or found  # The graph can lag behind a match.
        if found - self._known:
            raise SteadyhandError(f"{self._name} was restarted.")
        if self._known and not found:
            raise SteadyhandError(f"{self._name} went away.")

    def _publishers(self) -> set[bytes]:
        return {bytes(each.endpoint_gid) for each in self._node.get_publishers_info_by_topic(self._topic)}


def follow_from_now(node: Node, kind: Any, topic: str, callback: Callable[[bytes], None]) -> None:
    """Hear lock-step traffic as bytes, less its backlog, which was for the node that this one replaces."""
    born = time.time_ns()

    def heard(*taken: Any) -> None:
        data, about = taken if len(taken) == 2 else taken[0]  # EventsExecutor 7.1.6 passes them as a pair.
        if about["source_timestamp"] >= born:
            callback(data)

    subscription = node.create_subscription(kind, topic, heard, LOSSLESS, raw=True)
    subscription._callback_type = subscription.CallbackType.WithMessageInfo
