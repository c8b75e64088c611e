"""The arm's nodes, in separate processes and composed, against the batch engine."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from commands import STEADYHAND
from steadyhand.action import RunCourse

from steadyhand_base.chunk import KINDS
from steadyhand_lab.cli.main import main
from steadyhand_lab.experiments.measures import score
from steadyhand_lab.experiments.simulation import drive
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph, by_namespace, load_traces, run_arms
from steadyhand_lab.graph.supervisor import started


@contextmanager
def busy_cores():
    """Each loop has a session of its own, as each node has, so that the scheduler weighs them alike."""
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            loop = ["setpriv", "--pdeathsig", "KILL", sys.executable, "-c", "while True: pass"]
            stack.callback(stack.enter_context(subprocess.Popen(loop, start_new_session=True)).kill)
        yield


def assert_as_in_batch(trials, traces):
    for trial, runs in zip(trials, traces, strict=True):
        (batch,) = drive(trial.new_plant(range(trial.runs)), [trial])
        expected = score(trial, batch)
        assert len(runs) == trial.runs
        for index, trace in enumerate(runs):
            end, scores = expected.end[index], score(trial, trace)
            assert (scores.outcome[0], scores.end[0]) == (expected.outcome[index], end)
            assert trace.poses[: end + 1, 0] == pytest.approx(batch.poses[: end + 1, index], abs=1e-6)
            assert scores.drift_squares[0] == pytest.approx(expected.drift_squares[index], rel=1e-4)


def test_each_kind_with_delay_and_under_load_moves_as_in_the_batch_engine(tmp_path):
    trials = [Trial(kind=kind, runs=3, seed=11, delay=2, stiffness=6, chunk=8) for kind in KINDS]
    graph = arm_graph("test", by_namespace(trials))
    with started(graph, tmp_path) as run:
        lines = run.follow()
        next(lines)  # Only the later runs are under load, which spares the start-up.
        with busy_cores():
            list(lines)
    assert_as_in_batch(trials, load_traces(tmp_path))


def test_laws_latency_and_seams_in_composed_arms_move_as_in_the_batch_engine(tmp_path):
    settings = [
        {"tracker": "predictive", "delay": 3, "lag": 0.1, "model_delay": 2, "latency": 3},
        {"tracker": "feedforward", "kind": "relative", "stiffness": 5, "latency": 2, "seam": "wait"},
        {"tracker": "predictive", "delay": 4, "chunk": 1},
        {"kind": "velocity", "latency": 2, "replan": 2, "seam": "ensemble", "course": {"rate": 30.0}},
    ]
    trials = [Trial.parse(each | {"runs": 2, "seed": 3}) for each in settings]
    assert_as_in_batch(trials, run_arms(trials, tmp_path, composed=True))


def test_two_comparisons_at_once_keep_to_themselves(tmp_path, capsys):
    commands = [
        ["compare", "--composed", "--json", "--runs", "3", "--seed", seed, "--out", str(tmp_path / seed)]
        for seed in "12"
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    children = [subprocess.Popen([*STEADYHAND, *words], **pipes) for words in commands]
    printed = [child.communicate() for child in children]
    assert [child.returncode for child in children] == [0, 0], printed
    assert len({said.partition("ROS_DOMAIN_ID=")[2].split()[0] for _, said in printed}) == 2
    for words, (answer, _) in zip(commands, printed, strict=True):
        assert main([*words, "--engine", "batch"]) == 0
        in_batch = json.loads(capsys.readouterr().out)["cells"]
        for cell, expected in zip(json.loads(answer)["cells"], in_batch, strict=True):
            for key in ("success", "collision", "timeout", "drift", "end_offset"):
                assert cell[key] == pytest.approx(expected[key], abs=1e-6)


def test_a_run_can_be_cancelled_and_the_next_is_as_if_it_had_not_been(probe):
    trial = Trial(runs=1)
    graph = arm_graph("test", {"arm": trial}, pace=1.0)
    probe, steps = probe(*(process for process in graph.processes if not process.leads)), []
    slow = probe.send_goal(RunCourse, "arm/run_course", RunCourse.Goal(run=5), steps)
    probe.until(lambda: steps and steps[-1].step > 2)
    assert "under way" in probe.achieve(RunCourse, "arm/run_course", RunCourse.Goal()).result.message
    slow.cancel_goal_async()
    assert probe.result(slow.get_result_async()).status == GoalStatus.STATUS_CANCELED

    assert probe.set_parameter("arm/plant", "pace", 0).successful
    poses = np.reshape(probe.achieve(RunCourse, "arm/run_course", RunCourse.Goal()).result.positions, (-1, 2))
    (batch,) = drive(trial.new_plant(range(1)), [trial])
    assert poses == pytest.approx(batch.poses[: len(poses), 0], abs=1e-6)
