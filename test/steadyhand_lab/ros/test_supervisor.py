"""However a run ends, it says why, leaves its bag readable, and leaves no process."""

import os
import signal
import subprocess

import pytest
from commands import STEADYHAND
from probing import alive, children, wait_for
from rosbags.rosbag2 import Reader

from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.supervisor import run_graph, started


@pytest.fixture
def comparison(request, tmp_path):
    """A long `compare` whose arms are moving, and its nodes' command lines by process id."""
    words = [*STEADYHAND, "compare", "--runs", "5000", "--out", str(tmp_path)]
    words += getattr(request, "param", ["--composed"])  # which has fewer processes to start
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as command:
        try:
            wait_for(lambda: any(file.stat().st_size > 100_000 for file in tmp_path.glob("bag/*.mcap")))
            yield command, children(command.pid)
        finally:
            command.kill()


def assert_ended_well(nodes, folder, count=5):
    assert len(nodes) == count
    assert not any(map(alive, nodes))
    with Reader(folder / "bag") as bag:
        assert sum(1 for _ in bag.messages()) == bag.message_count > 100


@pytest.mark.parametrize(("number", "cause"), [(signal.SIGINT, "Ctrl-C"), (signal.SIGTERM, "SIGTERM")])
def test_a_signal_ends_the_run(comparison, tmp_path, number, cause):
    command, nodes = comparison
    os.killpg(command.pid, number)
    assert command.communicate()[1].splitlines()[1:] == [f"error: stopped by {cause}."]
    assert command.returncode == 1
    assert_ended_well(nodes, tmp_path)


@pytest.mark.parametrize("comparison", [[]], indirect=True, ids=["separate"])
def test_a_node_that_dies_ends_the_run_and_is_named(comparison, tmp_path):
    command, nodes = comparison
    os.kill(
        next(pid for pid, line in nodes.items() if "tracker_node" in line and "/relative" in line),
        signal.SIGKILL,
    )
    assert "error: the relative/tracker node was killed by SIGKILL." in command.communicate()[1]
    assert command.returncode == 1
    assert_ended_well(nodes, tmp_path, count=11)


def test_no_node_outlives_a_command_that_is_killed(comparison, tmp_path):
    command, nodes = comparison
    command.kill()
    wait_for(lambda: not any(map(alive, nodes)))
    assert_ended_well(nodes, tmp_path)


def test_a_node_that_does_not_answer_is_killed(probe):
    probe = probe(Process("plant_node"))
    assert probe.set_parameter("plant", "pace", 1).successful
    plant = probe.run.children["plant"]
    plant.send_signal(signal.SIGSTOP)
    probe.run.stop()
    assert plant.returncode == -signal.SIGKILL


def test_a_bad_parameter_is_bad_input_that_names_the_node_and_the_key(tmp_path):
    with started(Graph("test", (Process("plant_node", {"gian": 1.0}, "left"),)), tmp_path) as run:
        run.children["left/plant"].wait()
        with pytest.raises(InputError, match=r'left/plant: "gian" is not a key. Choose from: gain'):
            run.check()


def test_what_dds_logs_goes_to_the_log_and_is_no_progress(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", str(tmp_path / "absent.xml"))
    graph = arm_graph("test", {"arm": Trial(runs=1)}, composed=True)
    assert list(run_graph(graph, tmp_path, record=False)) == ["run 1 of 1 is over"]
    assert "XMLPARSER" in (tmp_path / "logs" / "course.log").read_text()
