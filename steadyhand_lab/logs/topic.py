"""One topic of a bag."""

from dataclasses import dataclass, field


@dataclass
class Topic:
    """Messages as they were stored, in the order in which the recorder got them."""

    name: str
    msgtype: str
    definition: str
    """The text of the type, or nothing: bags from before ROS 2 Iron don't hold it."""
    times: list[int] = field(default_factory=list)
    """When each was logged [ns]."""
    payloads: list[bytes] = field(default_factory=list)
