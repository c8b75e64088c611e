import json
import os

import numpy as np
import pyarrow.parquet as pq
import pytest
from servo_logs import array, joint_state, write_bag

from bench_arm.course import Course
from chunk_policy.settings import PolicySettings
from steadyhand_base.chunk import KINDS
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from steadyhand_lab.cli.main import main
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.lessons import on_layouts, random_layouts
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.logs import export
from steadyhand_lab.logs.episodes import lesson_in
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.log import read_log

NAMES = ["pan", "lift", "elbow", "=wrist", "grip"]
FORMS = ["shown.csv", "shown"]


def reach(time):
    """Five joints. They rest for a second, move for two, pause for one, and move for two more."""
    done = np.interp(time, [1, 3, 4, 6], [0, 0.5, 0.5, 1])[..., None]
    return np.sin(done * np.array([1.0, 2.0, -3.0, 0.5, 0.0])) + np.arange(5) / 10


def taught(folder, starts=(0, 20)):
    """A bag at 100 Hz of an arm that is guided by hand, so with noise and no commands."""
    random, time = np.random.default_rng(0), np.arange(700) / 100
    messages = [
        ("/joint_states", start + at, joint_state(100 + start + at, NAMES, pose + random.normal(0, 1e-4, 5)))
        for start in starts
        for at, pose in zip(time, reach(time), strict=True)
    ]
    return write_bag(folder, messages)


def lesson(path, rate=None, **flags):
    return lesson_in(read_log(path, LogFlags(**flags)), rate)


def played(name, chunks=14):
    """Where a perfect arm goes that lists its joints the other way round."""
    policy, path = (
        make_policy(PolicySettings(policy=str(name)), Course()),
        [reach(np.zeros(1))[:, ::-1] + 0.02],
    )
    for _ in range(chunks):
        path += list(policy.infer(Observation(path[-1], 0.0, 8, joints=NAMES[::-1])).values)
    return np.concatenate(path[1:])[:, ::-1]


def assert_follows(path, within):
    shown = reach(np.linspace(0, 7, 2000))
    assert np.linalg.norm(path[:, None] - shown, axis=2).min(axis=1).max() < within
    assert path[-1] == pytest.approx(shown[-1], abs=within)


@pytest.mark.parametrize("form", FORMS)
def test_an_export_read_back_gives_the_same_results(tmp_path, form):
    assert main(["export", "--out", str(tmp_path / form)]) == 0
    names = ["nearest", str(tmp_path / form)]
    trials = [Trial(policy=name, kind=kind, chunk=4, runs=50) for name in names for kind in KINDS]
    sums = [result.sums for result in run_trials(trials)]
    assert sums[:3] == sums[3:]


@pytest.mark.parametrize("form", FORMS)
def test_an_export_read_back_trains_the_same_policy(tmp_path, form):
    assert main(["export", "--layouts", "3", "--out", str(tmp_path / form)]) == 0
    for name, source in (("a", ["--layouts", "3"]), ("b", ["--demonstrations", str(tmp_path / form)])):
        assert main(["train", "policy", *source, "--updates", "30", "--out", str(tmp_path / name)]) == 0
    first, second = (make_policy(PolicySettings(policy=str(tmp_path / name)), Course()) for name in "ab")
    seen = Observation(np.array([[1.0, 2.0]]), 0.0, 16, np.array(Course().posts))
    assert first.infer(seen).values == pytest.approx(second.infer(seen).values, abs=1e-6)


def test_each_layout_that_was_seen_is_copied_from_its_own_demonstration(tmp_path):
    export.write_csv(tmp_path / "shown.csv", on_layouts(Course(), 4, 0))
    trials = [Trial(policy=str(tmp_path / "shown.csv"), runs=20, **dict(one)) for one in random_layouts(4, 0)]
    assert min(result.row()["success"] for result in run_trials(trials)) >= 0.95


def test_a_bag_of_five_joints_feeds_both_policies(tmp_path):
    bag = taught(tmp_path / "bag")
    assert_follows(played(bag), 0.003)
    flags = ["--demonstrations", str(bag), "--updates", "1000", "--out", str(tmp_path / "weights")]
    assert main(["train", "policy", *flags]) == 0
    assert_follows(played(tmp_path / "weights"), 0.03)


def test_holes_end_episodes_and_pauses_are_left_out(tmp_path):
    shown = lesson(taught(tmp_path / "bag")).shown
    assert shown.period == 1 / 30
    assert [len(episode.commands) / 30 for episode in shown.episodes] == pytest.approx([4, 4], abs=0.4)


def test_a_folder_of_logs_is_their_episodes(tmp_path):
    for name in ("first", "second", "third"):
        taught(tmp_path / name, [0])
    assert len(lesson(tmp_path).shown.episodes) == 3
    (tmp_path / "zz.csv").write_text("time,other.position\n0,0\n0.1,1\n")
    with pytest.raises(InputError, match=r"zz\.csv has other joints"):
        lesson(tmp_path)


def test_faster_velocity_commands_are_averaged_over_each_step(tmp_path):
    messages = [
        row
        for step in range(200)
        for row in (
            ("/joint_states", step / 100, joint_state(5 + step / 100, ["a"], [step / 100])),
            ("/velocity_controller/commands", step / 100, array([3.0 * (step % 2)])),
        )
    ]
    (episode,) = lesson(write_bag(tmp_path / "bag", messages), 10).shown.episodes
    assert episode.commands == pytest.approx(1.5)


@pytest.mark.parametrize("form", FORMS)
def test_a_log_converts_with_its_names(tmp_path, form):
    bag = taught(tmp_path / "bag")
    assert main(["export", "--demonstrations", str(bag), "--out", str(tmp_path / form)]) == 0
    again = lesson(tmp_path / form)
    assert list(again.joints) == NAMES
    assert again.shown.poses == pytest.approx(lesson(bag).shown.poses)
    assert form == "shown" or ",=" not in (tmp_path / form).read_text()


def test_a_data_sets_index_agrees_with_its_frames(tmp_path):
    export.write_lerobot(tmp_path, on_layouts(Course(), 3, 0), "weave")
    info = json.loads((tmp_path / "meta/info.json").read_text())
    frames = pq.read_table(tmp_path / info["data_path"].format(chunk_index=0, file_index=0)).to_pandas()
    assert (set(frames), len(frames)) == (set(info["features"]), info["total_frames"])
    for episode in pq.read_table(tmp_path / "meta/episodes/chunk-000/file-000.parquet").to_pylist():
        own = frames[frames["episode_index"] == episode["episode_index"]]
        assert list(own["index"]) == list(range(episode["dataset_from_index"], episode["dataset_to_index"]))
        assert episode["stats/action/mean"] == pytest.approx(np.mean(list(own["action"]), axis=0))


def test_an_export_that_fails_leaves_nothing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export.pq, "write_table", full)
    assert main(["export", "--out", str(tmp_path / "shown")]) == 1
    assert not any(tmp_path.iterdir())


def test_an_export_takes_the_place_of_no_pipe_or_device(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    assert main(["export", "--out", str(pipe)]) == 2
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["0,1"], "too few samples"), ([f"{step / 10},{step % 2 / 1000}" for step in range(50)], "never moves")],
)
def test_a_log_with_no_motion_is_no_demonstration(tmp_path, rows, cause):
    (tmp_path / "log.csv").write_text("\n".join(["time,a.position", *rows]))
    with pytest.raises(InputError, match=cause):
        lesson(tmp_path / "log.csv")


@pytest.mark.parametrize("flags", [["--layouts", "2", "--demonstrations", "x"], ["--rate", "30"]])
def test_flags_that_would_be_ignored_are_refused(tmp_path, flags):
    assert main(["export", *flags, "--out", str(tmp_path)]) == 2
