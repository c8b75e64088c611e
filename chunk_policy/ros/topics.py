"""Holds the latest message of each topic that a policy observes."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.serialization import deserialize_message

from chunk_policy.observed import as_observed
from steadyhand_base.ros.wire import heard_by_all, message_class

FIND_SECONDS = 0.1
IMAGE_SECONDS = 1.0  # A policy must not steer by a frozen camera. Other topics, such as a task, may be old.


class Unobserved(Exception):
    """A topic has nothing for the policy yet."""


class Topics:
    """Messages stay serialized until they are asked for, so frames that no chunk needs cost little."""

    def __init__(self, node: Node, names: Sequence[str]) -> None:
        self._node = node
        self._names = names
        self._classes: dict[str, Any] = {}
        self._held: dict[str, tuple[float, bytes]] = {}
        self._finder = node.create_timer(FIND_SECONDS, self._find)

    def latest(self) -> dict[str, Any]:
        """Each topic's message as arrays and plain values, under the name that the user gave."""
        for name in self._names:
            if name not in self._held:
                raise Unobserved(f"{name} has sent no message yet.")
            is_image = self._classes[name].__name__.endswith("Image")
            if is_image and time.monotonic() - self._held[name][0] > IMAGE_SECONDS:
                raise Unobserved(f"{name} has sent no image for over {IMAGE_SECONDS:g} s.")
        return {
            name: as_observed(deserialize_message(self._held[name][1], self._classes[name]))
            for name in self._names
        }

    def _find(self) -> None:
        for name in set(self._names) - set(self._classes):
            if publishers := self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(name)):
                self._classes[name] = message_class(publishers[0].topic_type)
                qos = heard_by_all(publishers, depth=1)
                self._node.create_subscription(
                    self._classes[name], name, partial(self._hold, name), qos, raw=True
                )
        if len(self._classes) == len(set(self._names)):
            self._finder.cancel()

    def _hold(self, name: str, data: bytes) -> None:
        self._held[name] = time.monotonic(), data
