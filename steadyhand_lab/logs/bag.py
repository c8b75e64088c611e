"""Opens any rosbag2: a folder, a bare .mcap or .db3, compressed, split, or cut short."""

import itertools
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import zstandard
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from steadyhand_base.errors import InputError
from steadyhand_base.storage import reading
from steadyhand_lab.logs.mcap_file import read_mcap
from steadyhand_lab.logs.topic import Topic, TopicFor

STORAGE = re.compile(r"(?:_(\d+))?\.((?i:mcap|db3))(\.zstd)?$")
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SPARE_BYTES = 2**28
_MESSAGE_PARTS = 4096


@dataclass
class Bag:
    path: Path
    topics: dict[str, Topic] = field(default_factory=dict)
    """The topics that were asked for."""
    listed: dict[str, str] = field(default_factory=dict)
    """The type of every topic, asked for or not."""
    cut_short: bool = False

    def messages(self, name: str) -> Iterator[tuple[int, Any]]:
        """Each message of a topic, decoded, after the time at which it was logged [ns]."""
        topic = self.topics[name]
        for time, payload in zip(topic.times, topic.payloads, strict=True):
            yield time, self.decode(topic, payload)

    def decode(self, topic: Topic, payload: bytes) -> Any:
        try:
            return _types(topic.msgtype, topic.definition).deserialize_cdr(payload, topic.msgtype)
        except (SerdeError, TypesysError, KeyError) as error:
            raise InputError(f"{self.path}: {topic.name} can't be read as {topic.msgtype}: {error}") from None


def storage_files(path: Path) -> list[Path]:
    """The files that hold a bag's messages, in order; none if `path` is no bag.

    metadata.yaml is not consulted, as a recorder that is killed never writes it.
    """
    folder = path.parent if path.name == "metadata.yaml" else path
    files = folder.glob("[!.]*") if folder.is_dir() else [path]
    found = [(int(match[1] or 0), file) for file in files if (match := STORAGE.search(file.name))]
    plain = {file.name for _, file in found}  # while it compresses, a recorder has both
    return [file for _, file in sorted(found) if file.suffix != ".zstd" or file.stem not in plain]


def read_bag(path: Path, wanted: Callable[[str, str], bool] = lambda _topic, _msgtype: True) -> Bag:
    """Read the topics for which `wanted(topic, msgtype)` holds. The others take no memory."""
    if not path.exists():
        raise InputError(f"{path} doesn't exist.")
    files = storage_files(path)
    if not files:
        raise InputError(f"{path} is not a bag: it has no .mcap or .db3 file.")
    bag = Bag(path)

    def topic_for(name: str, msgtype: str, definition: str) -> Topic | None:
        bag.listed[name] = msgtype
        if not wanted(name, msgtype):
            return None
        return bag.topics.setdefault(name, Topic(name, msgtype, definition))

    with reading(path):
        try:
            for file in files:
                just_begun = len(files) > 1 and file == files[-1] and file.stat().st_size == 0
                bag.cut_short |= just_begun or not _read_file(file, topic_for)
            for name, topic in bag.topics.items():
                if topic.payloads and topic.payloads[0].startswith(ZSTD_MAGIC):  # no CDR starts so
                    bag.topics[name] = _unpacked(topic)
        except MemoryError:
            bag.topics.clear()  # or there may be no room to say so
            raise
        except zstandard.ZstdError as error:
            raise InputError(f"{path} can't be unpacked: {error}.") from None
    return bag


def _unpacked(packed: Topic) -> Topic:
    topic, unpacker = Topic(packed.name, packed.msgtype, packed.definition), zstandard.ZstdDecompressor()
    for time, payload in zip(packed.times, packed.payloads, strict=True):
        parts = list(itertools.islice(unpacker.read_to_iter(payload, write_size=2**16), _MESSAGE_PARTS + 1))
        if len(parts) > _MESSAGE_PARTS:
            raise InputError(f"{topic.name} has a message past the limit of {_MESSAGE_PARTS // 16} MB.")
        topic.add(time, b"".join(parts))
    return topic


def _read_file(file: Path, topic_for: TopicFor) -> bool:
    if file.suffix.lower() == ".mcap":
        return read_mcap(file, topic_for)
    if file.suffix.lower() == ".db3" and not _cut_page(file):
        return _read_db3(file, topic_for)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, file.name.removesuffix(".zstd"))
        try:
            if file.suffix == ".zstd":
                _unpack(file, copy)
                return _read_file(copy, topic_for)
            shutil.copyfile(file, copy)  # SQLite would fill the rest of the page with zeros, and read them.
            os.truncate(copy, file.stat().st_size - _cut_page(file))
            _read_db3(copy, topic_for)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), str(file))) from None
    return False


def _unpack(file: Path, copy: Path) -> None:
    with zstandard.open(file) as packed, copy.open("wb") as unpacked:
        while part := packed.read(2**24):
            if shutil.disk_usage(copy).free < _SPARE_BYTES:
                raise InputError(f"{file} is too large to unpack. Set TMPDIR to a folder with more room.")
            unpacked.write(part)


def _cut_page(file: Path) -> int:
    """How many bytes there are after a database's last whole page."""
    with file.open("rb") as stored:
        page = int.from_bytes(stored.read(18)[16:])
    return file.stat().st_size % (page if page > 1 else 2**16)


def _read_db3(file: Path, topic_for: TopicFor) -> bool:
    # A killed recorder leaves its last messages in a write-ahead log, which `immutable` would skip.
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    topics: dict[int, Topic] = {}
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{mode}", uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")  # or SQLite refuses a file that is too short
            definitions = {}
            if database.execute("PRAGMA table_info(message_definitions)").fetchall():
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                definitions = dict(database.execute(query))
            for key, name, msgtype in database.execute("SELECT id, name, type FROM topics").fetchall():
                if topic := topic_for(name, msgtype, definitions.get(msgtype, "")):
                    topics[key] = topic
            keys = ", ".join(map(str, topics))
            query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({keys}) ORDER BY id"
            for key, time, payload in database.execute(query):
                if not (isinstance(payload, bytes) and isinstance(time, int) and key in topics):
                    raise sqlite3.DatabaseError("a message is damaged")
                topics[key].add(time, payload)
    except sqlite3.Error as error:
        if not any(topic.times for topic in topics.values()):
            raise InputError(f"{file} is not a readable rosbag2 database: {error}.") from None
        return False
    return True


@cache
def _types(msgtype: str, definition: str) -> Typestore:
    if not definition.strip():
        return get_typestore(Stores.ROS2_JAZZY)
    store = get_typestore(Stores.EMPTY)
    if parts := re.split(r"^=+\nIDL: .*\n", definition, flags=re.MULTILINE)[1:]:
        store.register({name: kind for part in parts for name, kind in get_types_from_idl(part).items()})
    else:
        store.register(get_types_from_msg(definition, msgtype))
    return store
