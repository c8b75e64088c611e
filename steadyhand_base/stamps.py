"""ROS stamps as numbers, in live messages and in those of a bag. Nothing here needs ROS."""

from typing import Any


def to_seconds(stamp: Any) -> float:
    """Of a Time, or of a Duration, which has the same fields."""
    return stamp.sec + stamp.nanosec * 1e-9
