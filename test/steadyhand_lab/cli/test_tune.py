import json
import shutil
from pathlib import Path

import pytest
from servo_logs import Joint, arm_messages, csv_text, write_bag, write_lerobot

from steadyhand_lab.cli.main import main

ARM = [
    Joint("pan", rate=50, seconds=30, stiffness=3, gust=0.003),
    Joint("<b>[lift]", rate=50, seconds=30, delay=0.12, lag=0.05, gain=1.1, seed=1),
]


@pytest.fixture
def tune(tmp_path, capsys):
    def run(log, *flags):
        status = main(["tune", str(log), "--out", str(tmp_path / "out"), *flags])
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in flags else out) if status == 0 else (status, err)

    return run


def assert_found(result, joints):
    assert [row["name"] for row in result["joints"]] == [joint.name for joint in joints]
    for row, joint in zip(result["joints"], joints, strict=True):
        assert joint.matches(row["delay"], row["lag"], row["gain"])


def test_a_csv_gives_fits_advice_and_files(tmp_path, tune):
    (tmp_path / "log.csv").write_text(csv_text(ARM))
    result = tune(tmp_path / "log.csv", "--json")
    assert_found(result, ARM)
    assert {"kind", "tracker", "stiffness", "chunk", "replan"} <= set(result["advice"])
    assert set(result["files"]) == {"tracker", "joint_trajectory_controller", "report"}
    page = Path(result["files"]["report"]).read_text()
    assert "<svg" in page
    assert "&lt;b&gt;[lift]" in page
    assert "<b>[lift]" in tune(tmp_path / "log.csv")


def test_a_folder_a_bare_mcap_and_a_db3_are_read_alike(tmp_path, tune):
    folder = write_bag(tmp_path / "bag", arm_messages(ARM))
    bare = shutil.copy(folder / "bag.mcap", tmp_path / "bare.mcap")
    database = write_bag(tmp_path / "sql", arm_messages(ARM), "SQLITE3") / "sql.db3"
    first, *others = (tune(log, "--json") for log in (folder, bare, database))
    assert_found(first, ARM)
    assert [other["joints"] for other in others] == [first["joints"]] * 2


def test_a_lerobot_data_set_in_degrees(tmp_path, tune):
    joints = [Joint("wrist", "position", gain=1.0, rate=25, motion="sines")]
    result = tune(write_lerobot(tmp_path / "set", joints, "v2.1", ["wrist.pos"], 10, scale=57.3), "--json")
    assert_found(result, joints)
    assert result["advice"]["output"] == "position"
    assert "radians" in result["notes"][0]


def test_an_arm_that_never_moves_is_refused(tmp_path, tune):
    still = [Joint(kind="position", motion="none", noise=0, seconds=5)]
    status, error = tune(write_lerobot(tmp_path / "set", still))
    assert status == 2
    assert "Not enough motion" in error
    assert not (tmp_path / "out").exists()


def test_what_the_log_cannot_tell_is_null_and_sets_nothing(tmp_path, tune):
    (tmp_path / "log.csv").write_text(csv_text([Joint(motion="sine", rate=50)]))
    result = tune(tmp_path / "log.csv", "--json")
    assert (result["joints"][0]["delay"], result["advice"], list(result["files"])) == (None, {}, ["report"])
    assert "can't tell" in result["joints"][0]["notes"][0]
