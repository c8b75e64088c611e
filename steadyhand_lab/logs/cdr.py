"""Takes the numbers out of JointState and Float64MultiArray messages without decoding each one.

An hour at 500 Hz is millions of messages, nearly all the same up to their numbers. So the bytes before the
numbers are parsed only when they differ from the last message's.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from steadyhand_base.arrays import Floats, Ints
from steadyhand_lab.logs.topic import Topic

JOINT_STATE = "sensor_msgs/msg/JointState"
ARRAY = "std_msgs/msg/Float64MultiArray"
_BODY = 4
_AFTER_STAMP = 12


class Block(NamedTuple):
    """The messages of a topic that have the same joints."""

    names: tuple[str, ...]
    rows: Ints
    values: Floats
    """(rows, values)."""


class _Cursor:
    def __init__(self, payload: bytes, at: int) -> None:
        self.payload, self.at, self.order = payload, at, _order(payload)

    def count(self) -> int:
        self.at += -self.at % 4 + 4
        return struct.unpack_from(f"{self.order}I", self.payload, self.at - 4)[0]

    def text(self) -> str:
        length = self.count()
        self.at += length
        return self.payload[self.at - length : self.at - 1].decode(errors="replace")

    def numbers(self) -> slice:
        size = 8 * self.count()
        self.at += size and size + (_BODY - self.at) % 8
        if self.at > len(self.payload):
            raise struct.error("it is shorter than its own arrays")
        return slice(self.at - size, self.at)


def blocks(topic: Topic, field: str = "position") -> Iterator[Block]:
    """`field` is a JointState's position or velocity. Messages in which it is empty are left out."""
    found: dict[tuple[tuple[str, ...], int], tuple[list[int], bytearray]] = {}
    start = _AFTER_STAMP if topic.msgtype == JOINT_STATE else _BODY
    lead, size = b"", -1
    for row, payload in enumerate(topic.payloads):
        if len(payload) != size or not payload.startswith(lead, start):
            names, lead, where = _layout(_Cursor(payload, start), topic.msgtype, field)
            size = len(payload)
            rows, data = found.setdefault((names, (where.stop - where.start) // 8), ([], bytearray()))
        rows.append(row)
        data += payload[where]
    for (names, count), (rows, data) in found.items():
        if count:
            values = np.frombuffer(data, f"{_order(topic.payloads[0])}f8").reshape(-1, count)
            yield Block(names, np.array(rows), values)


def stamps(topic: Topic) -> Ints:
    """The header stamp of each message [ns]."""
    packed = bytearray()
    for payload in topic.payloads:
        packed += payload[_BODY:_AFTER_STAMP]
    parts = np.frombuffer(packed, f"{_order(topic.payloads[0])}i4").reshape(-1, 2).astype(np.int64)
    return parts[:, 0] * 10**9 + parts[:, 1]


def _layout(cursor: _Cursor, msgtype: str, field: str) -> tuple[tuple[str, ...], bytes, slice]:
    """The joints' names, the bytes that stand before the first numbers, and where the wanted numbers are."""
    start, names = cursor.at, []
    if msgtype == JOINT_STATE:
        cursor.text()  # the frame
        names = [cursor.text() for _ in range(cursor.count())]
    else:
        for _ in range(cursor.count()):  # each dimension's label, size and stride
            cursor.text(), cursor.count(), cursor.count()
        cursor.count()
    where = cursor.numbers()
    lead = cursor.payload[start : where.start]
    return tuple(names), lead, cursor.numbers() if names and field == "velocity" else where


def _order(payload: bytes) -> str:
    return ">" if payload[1:2] == b"\0" else "<"
