"""Records topics as a rosbag2 with MCAP storage. A bag cut short by SIGKILL is whole up to its last flush."""

import time
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ament_index_python import get_package_share_path
from pydantic import Field
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription
from rclpy.topic_endpoint_info import TopicEndpointInfo
from rosbags import interfaces
from rosbags.rosbag2 import StoragePlugin, Writer, WriterError
from rosidl_parser.definition import NamespacedType
from std_msgs.msg import String

from steadyhand_base.errors import InputError
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LATCHED, heard_by_all, message_class
from steadyhand_base.settings import Settings
from steadyhand_lab.graph.description import RECORDING_TOPIC

FLUSH_SECONDS = 0.1
BACKLOG = 4000  # messages a topic that may wait in DDS while the recorder is busy
LAST_ROUNDS = 5


class RecorderSettings(Settings):
    bag: Path = Field(description="the folder to make")
    topics: list[str] = Field(description="full names; each is recorded from when it has a publisher")
    about: str = Field("{}", description="the run's settings as JSON, kept in the bag's custom data")


class _Index:
    """Stands in for rosbags' list of index records, on disk. Each flush adds one."""

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115  # It has no name, and goes with the process.
        self._count = 0

    def append(self, record: BytesIO) -> None:
        self._file.write(len(data := record.getvalue()).to_bytes(4) + data)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[BytesIO]:
        self._file.seek(0)
        while size := self._file.read(4):
            record = BytesIO()
            record.write(self._file.read(int.from_bytes(size)))  # rosbags takes its position for its length
            yield record


class RecorderNode(ShellNode[RecorderSettings]):
    def __init__(self) -> None:
        super().__init__("recorder", RecorderSettings)
        try:
            self._writer = Writer(self.settings.bag, version=9, storage_plugin=StoragePlugin.MCAP)
            self._writer.open()
        except WriterError as error:
            raise InputError(f"bag: {error}") from None
        self._writer.set_custom_data("steadyhand", self.settings.about)
        storage: Any = self._writer.storage
        storage.chunks, self._storage = _Index(self.settings.bag), storage
        self._awaited = list(dict.fromkeys(self.settings.topics))
        # No executor spins this node, so messages are taken in batches rather than each waking the process.
        self._ears = Node("_recorder", use_global_arguments=False, start_parameter_services=False)
        self._channels: list[tuple[Subscription, interfaces.Connection]] = []
        self._ready = self.create_publisher(String, RECORDING_TOPIC, LATCHED)
        self._finder = self.create_timer(FLUSH_SECONDS, self._find_topics)
        self.create_timer(FLUSH_SECONDS, self._write)
        self._write()  # Until its header is on disk, the file is no bag.

    def close(self) -> None:
        """Take what is still on its way, then write the index."""
        for _ in range(LAST_ROUNDS):
            time.sleep(FLUSH_SECONDS)
            if not self._write():
                break
        self._writer.close()

    def _find_topics(self) -> None:
        for topic in list(self._awaited):
            if publishers := self.get_publishers_info_by_topic(topic):
                self._record(topic, publishers)
                self._awaited.remove(topic)
        if not self._awaited:
            self._finder.cancel()
            self._ready.publish(String(data=str(self.settings.bag)))

    def _record(self, topic: str, publishers: list[TopicEndpointInfo]) -> None:
        qos = heard_by_all(publishers, BACKLOG)
        kind = publishers[0].topic_type
        connection = self._writer.add_connection(
            topic,
            kind,
            msgdef=_definition(kind),
            rihs01=str(publishers[0].topic_type_hash),
            offered_qos_profiles=[_stored(qos)],
        )
        subscription = self._ears.create_subscription(
            message_class(kind), topic, lambda _: None, qos, raw=True
        )
        self._channels.append((subscription, connection))

    def _write(self) -> bool:
        """Put all that has arrived on disk. False if nothing had."""
        # The time of sending keeps cause before effect across topics, however late a message is taken.
        batch = [
            (info["source_timestamp"] or time.time_ns(), connection, data)
            for subscription, connection in self._channels
            for data, info in _arrived(subscription)
        ]
        for sent, connection, data in sorted(batch, key=lambda message: message[0]):
            self._writer.write(connection, sent, data)
        if self._storage.chunk.msgs:  # rosbags itself would hold a megabyte back
            self._storage.close_chunk()
        self._storage.bio.flush()
        return bool(batch)


def _arrived(subscription: Subscription) -> Iterator[tuple[bytes, dict[str, Any]]]:
    with subscription.handle:
        yield from islice(
            iter(lambda: subscription.handle.take_message(subscription.msg_type, True), None), BACKLOG
        )


def _definition(kind: str) -> str:
    """A message's .msg text, followed by that of every type in it, as rosbag2 stores them."""
    kinds, parts = [kind], []
    for each in kinds:
        package, _, name = each.split("/")
        heading = "" if each == kind else f"{'=' * 80}\nMSG: {package}/{name}\n"
        parts.append(heading + (get_package_share_path(package) / "msg" / f"{name}.msg").read_text())
        for slot in message_class(each).SLOT_TYPES:
            inner = getattr(slot, "value_type", slot)
            if (
                isinstance(inner, NamespacedType)
                and (found := "/".join(inner.namespaced_name())) not in kinds
            ):
                kinds.append(found)
    return "\n".join(parts)


def _stored(qos: QoSProfile) -> interfaces.Qos:
    unset = interfaces.QosTime(0, 0)
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=10,
        reliability=interfaces.QosReliability(qos.reliability),
        durability=interfaces.QosDurability(qos.durability),
        deadline=unset,
        lifespan=unset,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=unset,
        avoid_ros_namespace_conventions=False,
    )


def main() -> int:
    return run_node(RecorderNode)
