"""The messages of each control step, straight to and from their CDR bytes.

Building a message's nested Python objects costs more than a control step does. The first state of each
shape is read by rclpy, and those that follow differ from it only in their numbers.
"""

import struct
from collections.abc import Sequence
from functools import lru_cache

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from steadyhand_base.arrays import Floats
from steadyhand_base.stamps import to_seconds

_LITTLE_ENDIAN = b"\0\1\0\0"  # CDR's header. Fields are aligned from its end.
_FLAT_ARRAY = _LITTLE_ENDIAN + bytes(4)  # a Float64MultiArray with no dimensions
_COUNT = struct.Struct("<4xI4x")  # what follows that: the offset, the count of values, and padding
_UINT = struct.Struct("<I")
_STAMP = struct.Struct("<4xiI")


def command_bytes(values: Floats) -> bytes:
    """A Float64MultiArray of at least one value."""
    return _FLAT_ARRAY + _COUNT.pack(values.size) + values.astype("<f8", copy=False).tobytes()


def command_values(data: bytes) -> Sequence[float]:
    """A Float64MultiArray's `data`."""
    if data.startswith(_FLAT_ARRAY) and (count := int.from_bytes(data[12:16], "little")):
        return struct.unpack_from(f"<{count}d", data, len(_FLAT_ARRAY) + _COUNT.size)
    return deserialize_message(data, Float64MultiArray).data


class Stencil:
    """Messages that differ only in their stamp and positions. There is at least one joint."""

    def __init__(self, names: Sequence[str], before: bytes, after: bytes) -> None:
        """`before` is the fields between the header and the names, and `after` those past the positions."""
        shape = _text("") + before + _UINT.pack(len(names)) + b"".join(map(_text, names))
        shape += _UINT.pack(len(names))
        self._shape, self._after = shape + bytes(len(shape) % 8), after
        self._layout = struct.Struct(f"<4siI{len(self._shape)}s{len(names)}d{len(after)}s")

    def fill(self, stamp: float, positions: Sequence[float]) -> bytes:
        seconds, nanoseconds = divmod(round(stamp * 1e9), 10**9)
        return self._layout.pack(_LITTLE_ENDIAN, seconds, nanoseconds, self._shape, *positions, self._after)


def state_stencil(names: Sequence[str]) -> Stencil:
    """For JointStates with no velocities or efforts."""
    return Stencil(names, b"", 2 * _UINT.pack(0))


@lru_cache(maxsize=1)
def request_stencil(episode: int, names: tuple[str, ...], steps: int) -> Stencil:
    """For ChunkRequests."""
    return Stencil(names, _UINT.pack(episode), _UINT.pack(steps))


class StateReader:
    def __init__(self) -> None:
        self._names: Sequence[str] = ()
        self._shape = b""
        self._positions = struct.Struct("")

    def read(self, data: bytes) -> tuple[float, Sequence[str], Sequence[float]]:
        """A JointState's stamp [s], names and positions."""
        if self._shape and data.startswith(_LITTLE_ENDIAN) and data.startswith(self._shape, _STAMP.size):
            seconds, nanoseconds = _STAMP.unpack_from(data)
            return seconds + nanoseconds * 1e-9, self._names, self._positions.unpack_from(data)
        state = deserialize_message(data, JointState)
        end = _STAMP.size + sum(len(_text(text)) for text in (state.header.frame_id, *state.name)) + 8
        self._names, self._shape = state.name, data[_STAMP.size : end] if state.position else b""
        self._positions = struct.Struct(f"<{end + (end - 4) % 8}x{len(state.position)}d")
        return to_seconds(state.header.stamp), state.name, state.position


def _text(text: str) -> bytes:
    """Its length, its bytes and a zero, padded to a multiple of four."""
    encoded = text.encode()
    return _UINT.pack(len(encoded) + 1) + encoded + bytes(4 - len(encoded) % 4)
