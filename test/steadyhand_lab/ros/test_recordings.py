"""Runs that are recorded as the launch files record them, with their markers."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from PIL import Image
from probing import wait_for
from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from scipy.spatial.transform import Rotation
from visualization_msgs.msg import Marker

from bench_arm.cell.tables import numbered_table
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.kinematics import tip
from steadyhand_lab.cli.main import main
from steadyhand_lab.experiments.clearing import ClearSettings, summary
from steadyhand_lab.experiments.replaying import open_run, replay_cell
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph, by_namespace
from steadyhand_lab.graph.glasses import glasses_graph
from steadyhand_lab.graph.supervisor import run_graph, started
from steadyhand_lab.graph.watching import with_cell_view, with_view
from steadyhand_lab.logs.bag import read_bag
from steadyhand_lab.table_files import TableSource

SETTINGS = ClearSettings(planner="nudge", jaw="absolute")
TRIALS = by_namespace(
    [Trial(kind="velocity", runs=2, shift=0.01), Trial(kind="absolute", runs=2, shift=0.01)]
)


@pytest.fixture(scope="module")
def cell_run(tmp_path_factory):
    """The nudge clears table 6, and has to refuse glasses of table 14."""
    folder = tmp_path_factory.mktemp("cell")
    graph = glasses_graph(SETTINGS, TableSource(numbers="6,14"), report=True)
    list(run_graph(with_cell_view(graph, "absolute", rviz=False), folder))
    return folder


@pytest.fixture(scope="module")
def course_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    list(run_graph(with_view(arm_graph("compare", TRIALS, pace=20), TRIALS, rviz=False), folder))
    return folder


@pytest.fixture
def replay(capsys, tmp_path):
    def run(path, *flags, status=0):
        capsys.readouterr()
        assert main(["replay", str(path), "--json", "--out", str(tmp_path / "replays"), *flags]) == status
        said = capsys.readouterr()
        return said.err if status else json.loads(said.out)

    return run


def live(folder):
    results = json.loads((folder / "results.json").read_text())
    return {key: value for key, value in results.items() if key not in ("format", "settings")}


def decoded(folder):
    """Every message by topic, through a reader that shares no code with the writer."""
    (file,), topics = (folder / "bag").glob("*.mcap"), {}
    with file.open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for _, channel, _, message in reader.iter_decoded_messages():
            topics.setdefault(channel.topic, []).append(message)
    return topics


def scenes(arrays):
    """What rviz holds after each MarkerArray, by namespace. Each marker must be one that rviz accepts."""
    shown = {}
    for array in arrays:
        assert len({(marker.ns, marker.id) for marker in array.markers}) == len(array.markers)
        for marker in array.markers:
            assert marker.header.frame_id == "world"
            if marker.action == Marker.DELETE:
                del shown[marker.ns, marker.id]
                continue
            sizes = {Marker.LINE_STRIP: "x", Marker.TEXT_VIEW_FACING: "xz"}.get(marker.type, "xyz")
            assert [axis for axis in "xyz" if getattr(marker.scale, axis) > 0] == list(sizes)
            assert np.linalg.norm(parts(marker.pose.orientation, "xyzw")) == pytest.approx(1)
            assert np.isfinite([parts(point) for point in (marker.pose.position, *marker.points)]).all()
            assert 0 < marker.color.a <= 1
            assert len(marker.points) >= {Marker.LINE_STRIP: 2, Marker.SPHERE_LIST: 1}.get(marker.type, 0)
            assert bool(marker.text.strip()) == (marker.type == Marker.TEXT_VIEW_FACING)
            shown[marker.ns, marker.id] = marker
        scene = {}
        for (group, _), marker in sorted(shown.items()):
            scene.setdefault(group, []).append(marker)
        yield scene


def parts(value, axes="xyz"):
    return np.array([getattr(value, axis) for axis in axes])


def placed(pose, offset):
    return parts(pose.position) + Rotation.from_quat(parts(pose.orientation, "xyzw")).apply(offset)


def rewritten(source, target, keep=lambda topic, index: True, copies=1):
    """The same messages as another recorder might store them: in SQLite, with no custom data."""
    with (
        Reader(source / "bag") as reader,
        Writer(target, version=8, storage_plugin=StoragePlugin.SQLITE3) as writer,
    ):
        made = {
            each.id: writer.add_connection(
                each.topic, each.msgtype, msgdef=each.msgdef.data, rihs01=each.digest
            )
            for each in reader.connections
        }
        for _ in range(copies):
            counts = dict.fromkeys(made, 0)
            for connection, time, data in reader.messages():
                if keep(connection.topic, counts[connection.id]):
                    writer.write(made[connection.id], time, data)
                counts[connection.id] += 1
    return target


@pytest.mark.parametrize("run", ["cell_run", "course_run"])
def test_the_independent_mcap_reader_decodes_every_message(request, run):
    folder = request.getfixturevalue(run)
    topics = decoded(folder)
    with Reader(folder / "bag") as reader:
        assert {name: len(each) for name, each in topics.items()} == {
            name: topic.msgcount for name, topic in reader.topics.items()
        }
    assert {"/markers", "/clock", "/run_settings"} <= set(topics)


def test_replay_gives_the_live_scorecard_from_the_bag_alone(cell_run, replay, tmp_path):
    (file,) = (cell_run / "bag").glob("*.mcap")
    again = replay(shutil.copy(file, tmp_path))
    assert again.items() >= live(cell_run).items()
    assert (again["tables"], again["unfinished"], again["cut_short"]) == (2, 0, False)
    assert again["refused"] > 0
    with Image.open(again["animation"]) as animation:
        assert animation.n_frames > 20


def test_replay_of_the_course_equals_the_batch_engine(course_run, replay, capsys, tmp_path):
    again = replay(course_run)
    main(["compare", "--engine", "batch", "--runs", "2", "--shift", "0.01", "--json", "--out", str(tmp_path)])
    batch = {cell["kind"]: cell for cell in json.loads(capsys.readouterr().out)["cells"]}
    for cell, kind in zip(again["cells"], TRIALS, strict=True):
        for key in ("runs", "success", "collision", "timeout", "drift", "end_offset"):
            assert cell[key] == pytest.approx(batch[kind][key], abs=1e-6)
    with Image.open(again["animation"]) as animation:
        assert animation.n_frames > 20


@pytest.mark.parametrize("lossy", ["/absolute/joint_states", "/absolute/chunk"])
def test_a_run_with_a_lost_message_is_left_out_and_counted(course_run, replay, tmp_path, lossy):
    bag = rewritten(course_run, tmp_path / "lossy", lambda topic, index: (topic, index) != (lossy, 5))
    again = replay(bag, "--no-animate")
    assert [cell["runs"] for cell in again["cells"]] == [2, 1]
    assert again["unfinished"] == 1


def test_replay_reads_another_recorders_bag(cell_run, replay, tmp_path):
    bag = rewritten(cell_run, tmp_path / "theirs", lambda topic, _: topic in ("/cell_events", "/decisions"))
    assert replay(bag).items() >= live(cell_run).items()


@pytest.mark.parametrize("lossy", ["/cell_events", "/decisions"])
def test_a_table_with_a_lost_message_is_scored_only_up_to_it(cell_run, replay, tmp_path, lossy):
    lost = {"/cell_events": 1, "/decisions": 0}[lossy]
    bag = rewritten(cell_run, tmp_path / "lossy", lambda topic, index: (topic, index) != (lossy, lost))
    again = replay(bag, "--no-animate")
    assert again["unfinished"] == 1
    assert again["per_table"][0]["actions"] == []
    assert again["per_table"][1] == live(cell_run)["per_table"][1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"copies": 2}, "holds 2 runs"),
        ({"copies": 2, "keep": lambda topic, _: topic != "/run_settings"}, "more than one run"),
        ({"keep": lambda topic, _: topic != "/cell_events"}, "the start of any table"),
    ],
)
def test_a_bag_that_cannot_be_scored_is_refused_with_the_cause(cell_run, replay, tmp_path, change, cause):
    assert cause in replay(rewritten(cell_run, tmp_path / "bad", **change), status=2)


@given(share=st.floats(0.3, 1))
@settings(derandomize=True, max_examples=10, deadline=None)
def test_a_bag_cut_anywhere_replays_only_what_happened(cell_run, share):
    content, cut = next((cell_run / "bag").glob("*.mcap")).read_bytes(), cell_run / "cut.mcap"
    cut.write_bytes(content[: int(share * len(content))])
    tables = summary(replay_cell(open_run(cut)[0]).tables)["per_table"]
    for again, real in zip(json.loads(json.dumps(tables)), live(cell_run)["per_table"], strict=False):
        assert len(again["actions"]) <= len(real["actions"])
        for action, whole in zip(again["actions"], real["actions"], strict=False):
            assert action in (whole, whole | {"felt": None, "landed": None})


def test_a_run_killed_outright_is_scored_up_to_the_cut(cell_run, replay, tmp_path):
    graph = glasses_graph(SETTINGS, TableSource(numbers="6,14,0-999"))
    with started(graph, tmp_path / "killed", record=True) as run:
        next(run.follow())
        bag = tmp_path / "killed" / "bag"
        wait_for(lambda: "/decisions" in read_bag(bag).topics)
        wait_for(lambda: any(each.kind == "end" for _, each in read_bag(bag).messages("/decisions")))
        for child in run.children.values():
            child.kill()
    again = replay(bag, "--no-animate")
    assert again["cut_short"]
    assert again["per_table"][0] == live(cell_run)["per_table"][0]


def test_the_cells_markers_are_valid_and_where_the_bodies_are(cell_run):
    topics, table = decoded(cell_run), numbered_table(14)
    *earlier, last = scenes(topics["/markers"])
    state = topics["/cell_events"][-1]
    left = np.flatnonzero(state.on_table)
    assert {group for group in last if group.startswith("glass_")} == {f"glass_{index}" for index in left}
    for index, room in zip(left, last["room"], strict=True):
        pose = state.glasses[index]
        for (bottom, top, radius), marker in zip(
            table.glasses[index].slices, last[f"glass_{index}"][:-1], strict=True
        ):
            assert parts(marker.pose.position) == pytest.approx(placed(pose, [0, 0, (bottom + top) / 2]))
            assert parts(marker.scale) == pytest.approx([2 * radius, 2 * radius, top - bottom])
        away = np.linalg.norm(
            [parts(point, "xy") - parts(pose.position, "xy") for point in room.points], axis=1
        )
        assert away == pytest.approx(BENCHMARK.grip_room)
    assert [marker.text for marker in last["refusals"] if marker.text] == ["refused"] * len(left)
    for refusal in live(cell_run)["per_table"][1]["refusals"]:
        assert refusal["reason"] in last["caption"][0].text.replace("\n", " ")

    fingertips = [-BENCHMARK.jaw[0].length / 2, 0, 0]
    been = np.array([placed(moment.jaw, fingertips) for moment in topics["/cell_motion"]])
    predicted = np.array([each.predicted for each in topics["/decisions"] if each.kind == "push"])
    jaws, landings = ([scene[group] for scene in earlier if group in scene] for group in ("jaw", "push"))
    assert jaws
    assert landings
    for jaw in jaws:
        assert np.linalg.norm(been - parts(jaw[0].pose.position), axis=1).min() < 1e-9
    for _, ring in landings:
        centre = np.mean([parts(point, "xy") for point in ring.points[1:]], axis=0)
        assert np.linalg.norm(predicted - centre, axis=1).min() < 1e-9


def test_the_courses_markers_are_valid_and_where_the_arms_went(course_run):
    topics = decoded(course_run)
    *_, last = scenes(topics["/markers"])
    assert last["demonstrated"]
    for space, trial in TRIALS.items():
        posts = [parts(marker.pose.position, "xy") for marker in last["posts"]]
        assert posts == pytest.approx(trial.posts(trial.course))
        cups = tip(
            trial.course.links, np.array([state.position for state in topics[f"/{space}/joint_states"]])
        )
        assert parts(last[f"{space}/cup"][0].pose.position, "xy") == pytest.approx(cups[-1])
        for point in (point for piece in last[f"{space}/trail"] for point in piece.points):
            assert np.linalg.norm(cups - parts(point, "xy"), axis=1).min() < 1e-9
        assert len(last[f"{space}/chunk"][0].points) == trial.chunk
