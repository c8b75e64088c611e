import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer
from rosbags.rosbag2 import CompressionFormat, CompressionMode
from servo_logs import Joint, arm_messages, write_bag

from steadyhand_base.errors import InputError
from steadyhand_lab.logs.bag import read_bag

MESSAGES = list(arm_messages([Joint(seconds=3)]))
POSITIONS = [message.position[0] for topic, _, message in MESSAGES if topic == "/joint_states"]


def positions(bag):
    states = bag.messages("/joint_states") if "/joint_states" in bag.topics else ()
    return [message.position[0] for _, message in states]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bags")
    return {
        ".mcap": write_bag(folder / "a", MESSAGES) / "a.mcap",
        ".db3": write_bag(folder / "b", MESSAGES, "SQLITE3") / "b.db3",
    }


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
def test_every_storage_holds_the_same_messages(tmp_path, storage, mode):
    bag = read_bag(write_bag(tmp_path / "bag", MESSAGES, storage, mode and (mode, CompressionFormat.ZSTD)))
    assert positions(bag) == POSITIONS
    assert not bag.cut_short


@pytest.mark.parametrize(
    "options", [{"compression": kind} for kind in CompressionType] + [{"use_chunking": False}]
)
def test_files_of_the_reference_writer_whole_and_cut(tmp_path, files, options):
    path = tmp_path / "other.mcap"
    with files[".mcap"].open("rb") as source, path.open("wb") as target:
        writer, channels = Writer(target, chunk_size=4096, **options), {}
        writer.start("ros2")
        for schema, channel, message in make_reader(source).iter_messages():
            if channel.id not in channels:
                key = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.id] = writer.register_channel(channel.topic, "cdr", key)
            writer.add_message(channels[channel.id], message.log_time, message.data, message.log_time)
        writer.finish()
    assert positions(read_bag(path)) == POSITIONS
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    kept = positions(read_bag(path))
    assert kept == POSITIONS[: max(len(kept), 100)]


def test_split_files_are_read_in_the_order_of_their_numbers(tmp_path):
    (tmp_path / "bag").mkdir()
    for number in range(12):
        part = write_bag(tmp_path / f"p{number}", MESSAGES[50 * number : 50 * number + 50])
        shutil.copy(part / f"p{number}.mcap", tmp_path / "bag" / f"bag_{number}.mcap")
    assert positions(read_bag(tmp_path / "bag")) == POSITIONS


def test_unwanted_topics_are_listed_and_not_kept(files):
    bag = read_bag(files[".mcap"], lambda topic, _: topic == "/joint_states")
    assert (len(bag.topics), len(bag.listed)) == (1, 2)


@pytest.mark.parametrize(("suffix", "zeros"), [(".mcap", False), (".mcap", True), (".db3", False)])
@given(share=st.floats(0.55, 0.75))
@settings(derandomize=True, max_examples=25, deadline=None)
def test_a_file_cut_anywhere_is_read_up_to_the_cut(files, suffix, zeros, share):
    content, path = files[suffix].read_bytes(), files[suffix].parent.parent / f"cut{suffix}"
    path.write_bytes(content[: int(share * len(content))].ljust(zeros * len(content), b"\0"))
    bag = read_bag(path)
    kept = positions(bag)
    assert bag.cut_short
    assert kept == POSITIONS[: max(len(kept), 40)]


@pytest.mark.parametrize("suffix", [".mcap", ".db3", ".mcap.zstd"])
@pytest.mark.parametrize("content", [b"", b"time,a\n1,2\n" * 200], ids=["empty", "text"])
def test_a_file_of_another_type_is_refused(tmp_path, suffix, content):
    (tmp_path / f"x{suffix}").write_bytes(content)
    with pytest.raises(InputError, match=re.escape(str(tmp_path))):
        read_bag(tmp_path / f"x{suffix}")


def test_hidden_files_are_no_part_of_a_bag(tmp_path):
    (write_bag(tmp_path / "bag", MESSAGES) / "._bag.mcap").write_text("as macOS leaves on a USB stick")
    assert positions(read_bag(tmp_path / "bag")) == POSITIONS


@pytest.mark.parametrize("suffix", [".mcap", ".db3"])
def test_a_topic_past_the_limit_is_refused(files, suffix, monkeypatch):
    monkeypatch.setattr("steadyhand_lab.logs.topic.MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="/joint_states is larger than the limit"):
        read_bag(files[suffix])
