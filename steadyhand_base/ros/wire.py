"""Stamps, message types and the qualities of service that the nodes agree on."""

import importlib
from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.topic_endpoint_info import TopicEndpointInfo

from steadyhand_base.errors import InputError

RELIABLE = QoSProfile(depth=100)
"""Commands and chunks in real time. A node that joins late must not act on old ones."""

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""The last message waits for those who join late."""

LOSSLESS = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Lock-step traffic. Nothing is lost, whichever end discovers the other first."""

LAST_WORD = Duration(seconds=0.5)
"""How long a node that is ending waits for its last message to be acknowledged."""


def heard_by_all(publishers: Sequence[TopicEndpointInfo], depth: int) -> QoSProfile:
    """The most that a subscription can ask for and still hear each of these publishers."""
    offers = [publisher.qos_profile for publisher in publishers]
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy(max(offer.reliability for offer in offers)),
        durability=DurabilityPolicy(max(offer.durability for offer in offers)),
    )


def to_stamp(seconds: float) -> Time:
    whole, part = divmod(round(seconds * 1e9), 10**9)
    return Time(sec=whole, nanosec=part)


def message_class(kind: str) -> Any:
    """The class of a type such as `sensor_msgs/msg/Image`."""
    module, _, name = kind.replace("/", ".").rpartition(".")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError):
        raise InputError(f"the message type {kind} is not installed here.") from None
