"""Reads the numbers of lock-step's two messages straight from their CDR bytes.

Building a message's nested Python objects costs more than a control step does. The first message of each
shape goes through rclpy, and those that follow differ from it only in their numbers.
"""

import struct
from collections.abc import Sequence

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from steadyhand_base.ros.wire import to_seconds

_LITTLE_ENDIAN = b"\0\1\0\0"  # CDR's header. Fields are aligned from its end.
_STAMP = struct.Struct("<4xiI")


def command_values(data: bytes) -> Sequence[float]:
    """A Float64MultiArray's `data`."""
    if data.startswith(_LITTLE_ENDIAN + bytes(4)) and (count := int.from_bytes(data[12:16], "little")):
        return struct.unpack_from(f"<{count}d", data, 20)  # it has no dimensions
    return deserialize_message(data, Float64MultiArray).data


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
        end = _STAMP.size + _text_size(state.header.frame_id) + 4 + sum(map(_text_size, state.name)) + 4
        self._names, self._shape = state.name, data[_STAMP.size : end] if state.position else b""
        self._positions = struct.Struct(f"<{end + (end - 4) % 8}x{len(state.position)}d")
        return to_seconds(state.header.stamp), state.name, state.position


def _text_size(text: str) -> int:
    """Its length, its bytes and a zero, padded to a multiple of four."""
    return 8 + len(text.encode()) // 4 * 4
