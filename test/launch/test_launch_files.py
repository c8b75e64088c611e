"""Every launch file, under launch_testing or `ros2 launch` itself."""

import csv
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from steadyhand_base.chunk import KINDS
from steadyhand_lab.graph.domains import reserved_domain

pytest.importorskip("launch_ros", reason="launch_ros comes with a full ROS 2, and not with the wheels")

from probing import alive, children, wait_for

pytestmark = pytest.mark.ros
HERE = Path(__file__).parent
ROOT = HERE.parents[1]
ROS2_LAUNCH = ["ros2", "launch", "steadyhand"]


@pytest.fixture(autouse=True)
def _own_domain(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / "log"))
    with reserved_domain() as domain:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
        yield


def launch_test(name, conductor, *arguments):
    words = [sys.executable, "-m", "launch_testing.launch_test", HERE / "experiment_checks.py", *arguments]
    subprocess.run(
        [*words, f"file:={ROOT}/launch/{name}.launch.py", f"conductor:={conductor}", "out:=out"], check=True
    )


@pytest.mark.parametrize(("name", "kinds"), [*((kind, (kind,)) for kind in KINDS), ("compare", KINDS)])
def test_an_arm_experiment_runs_with_its_arguments(name, kinds):
    launch_test(name, "course", "runs:=2", "chunk:=8", "gain:=1", f"composed:={name == 'relative'}")
    with Path("out/cells.csv").open(encoding="utf-8-sig") as cells:
        rows = [(row["kind"], row["runs"], row["chunk"]) for row in csv.DictReader(cells)]
    assert rows == [(kind, "2", "8") for kind in kinds]


def test_the_glasses_are_cleared():
    launch_test("glasses", "clearing", "planner:=nudge")


def test_a_bad_argument_is_named():
    ended = subprocess.run([*ROS2_LAUNCH, "absolute.launch.py", "seam:=glue"], capture_output=True, text=True)
    assert ended.returncode
    assert 'seam is "glue". Choose from: blend' in ended.stdout + ended.stderr


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL", "a dying node"])
def test_the_tracker_starts_and_no_node_outlives_the_launch(ending):
    words = [
        *ROS2_LAUNCH,
        "tracker.launch.py",
        f"config:={ROOT}/config/tracker.yaml",
        "simulated:=true",
        "sway:=0.1",
    ]
    with Path("said").open("w") as said, subprocess.Popen(words, stdout=said, stderr=said) as launch:
        try:
            wait_for(lambda: "ready for chunks" in Path("said").read_text())
            nodes = children(launch.pid)
            victim = launch.pid if ending.startswith("SIG") else max(nodes)
            os.kill(victim, signal.SIGTERM if ending == "SIGTERM" else signal.SIGKILL)
            wait_for(lambda: launch.poll() is not None and not any(map(alive, nodes)))
        finally:
            launch.kill()
    assert len(nodes) == 4
    assert launch.returncode or ending == "SIGTERM"
