"""One topic of a bag."""

from collections.abc import Callable
from dataclasses import dataclass, field

from steadyhand_base.errors import InputError

MAX_BYTES = 4 * 2**30
_OVERHEAD = 80  # [bytes] that Python adds to a message and its time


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
    size: int = 0
    """About how much memory the messages take [bytes]."""

    def add(self, time: int, payload: bytes) -> None:
        self.size += len(payload) + _OVERHEAD
        if self.size > MAX_BYTES:
            raise InputError(f"{self.name} is larger than the limit of {MAX_BYTES >> 30} GB for one topic.")
        self.times.append(time)
        self.payloads.append(payload)


TopicFor = Callable[[str, str, str], Topic | None]
"""From a name, a type and its definition: the topic to add those messages to, if they are wanted."""
