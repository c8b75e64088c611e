"""Walks an MCAP file from front to back, so that one with no end is read up to the cut.

The libraries need the index at the end, or drop the whole of an unfinished chunk.
The format is at https://mcap.dev/spec.
"""

import io
import mmap
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

import lz4.frame
import zstandard

from steadyhand_base.errors import InputError
from steadyhand_lab.logs.topic import Topic, TopicFor

MAGIC = b"\x89MCAP0\r\n"
MAX_CHUNK_BYTES = 2**30
SCHEMA, CHANNEL, MESSAGE, CHUNK, DATA_END = 0x03, 0x04, 0x05, 0x06, 0x0F

_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE = struct.Struct("<H4xQ8x")  # channel, log time
_CHUNK = struct.Struct("<16xQI")  # size unpacked, checksum

Buffer = bytes | mmap.mmap


def read_mcap(path: Path, topic_for: TopicFor) -> bool:
    """Add each message to its topic, and say whether the file is whole."""
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            raise InputError(f"{path} is not an MCAP file.")
        with mmap.mmap(file.fileno(), _written(file), access=mmap.ACCESS_READ) as content:
            try:
                return _Walk(topic_for).records(content, len(MAGIC))
            except (struct.error, KeyError, ValueError, RuntimeError, zstandard.ZstdError) as error:
                raise InputError(f"{path} is damaged: {error}.") from None


def _written(file: BinaryIO) -> int:
    """The file's length without the zeros that a power cut can leave. They would be read as positions."""
    end = file.seek(0, io.SEEK_END)
    while True:
        start = file.seek(max(end - 2**20, 0))
        if kept := len(file.read(end - start).rstrip(b"\0")):
            return start + kept
        end = start


class _Walk:
    def __init__(self, topic_for: TopicFor) -> None:
        self._topic_for = topic_for
        self._schemas = {0: ("", "")}
        self._channels: dict[int, Topic | None] = {}

    def records(self, content: Buffer, at: int) -> bool:
        """Read on from `at`. True if the mark that ends the data was reached."""
        size, channels = len(content), self._channels
        while at + _RECORD.size <= size:
            opcode, length = _RECORD.unpack_from(content, at)
            start = at + _RECORD.size
            at = start + length
            if opcode == CHUNK and isinstance(content, mmap.mmap):
                self.records(_unpacked(content, start, at), 0)
                page = min(start, size - 1) // mmap.PAGESIZE * mmap.PAGESIZE
                content.madvise(mmap.MADV_DONTNEED, page, min(at, size) - page)  # or the file stays in memory
            elif at > size or opcode == 0:
                break
            elif opcode == MESSAGE:
                channel, time = _MESSAGE.unpack_from(content, start)
                if topic := channels[channel]:
                    topic.add(time, content[start + _MESSAGE.size : at])
            elif opcode == SCHEMA:
                (key,) = struct.unpack_from("<H", content, start)
                (msgtype, _, definition), _ = _strings(content, start + 2, 3)
                self._schemas[key] = msgtype, definition
            elif opcode == CHANNEL:
                key, schema = struct.unpack_from("<HH", content, start)
                (name, encoding), _ = _strings(content, start + 4, 2)
                channels[key] = self._topic_for(name, *self._schemas[schema]) if encoding == "cdr" else None
            elif opcode == DATA_END:
                return True
        return False


def _unpacked(content: Buffer, start: int, end: int) -> bytes:
    """The records in a chunk, or as many bytes of them as a cut has left."""
    whole = end <= len(content)
    if not whole and len(content) - start < _CHUNK.size + 16:
        return b""
    size, checksum = _CHUNK.unpack_from(content, start)
    if size > MAX_CHUNK_BYTES:
        raise ValueError(f"a chunk is larger than the limit of {MAX_CHUNK_BYTES >> 20} MB")
    (compression,), at = _strings(content, start + _CHUNK.size, 1)
    records = content[at + 8 : end]
    if compression == "zstd":
        records = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(records)).read(size)
    elif compression == "lz4":
        records = lz4.frame.LZ4FrameDecompressor().decompress(records, max_length=size)
    elif compression:
        raise ValueError(f'a chunk has the unknown compression "{compression}"')
    if whole and (len(records) != size or checksum not in (0, zlib.crc32(records))):
        raise ValueError("a chunk fails its checksum")
    return records


def _strings(content: Buffer, at: int, count: int) -> tuple[list[str], int]:
    found = []
    for _ in range(count):
        (length,) = struct.unpack_from("<I", content, at)
        at += 4 + length
        found.append(content[at - length : at].decode(errors="replace"))
    return found, at
