import json
import math
import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_arm import chance
from bench_arm.course import Course
from steadyhand_base.chunk import KINDS, Chunk
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments import batch
from steadyhand_lab.experiments.batch import prepare, run_trials, simulate
from steadyhand_lab.experiments.demonstrated import demonstrated_path, demonstrations
from steadyhand_lab.experiments.grid import expand
from steadyhand_lab.experiments.measures import OUTCOMES, score
from steadyhand_lab.experiments.results import wilson
from steadyhand_lab.experiments.trial import Trial


def rows(workers=1, **sweep):
    return [result.row() for result in run_trials(expand(sweep), workers)]


def cup(q):
    return 0.5 * np.array([math.cos(q[0]) + math.cos(q[0] + q[1]), math.sin(q[0]) + math.sin(q[0] + q[1])])


def by_hand(trial, run):
    """One run, straight from the definitions in docs/arm.md. Only its luck and demonstrations are shared."""
    episodes = demonstrations(Course()).episodes
    frames = [(episode, step) for episode in episodes for step in range(len(episode.commands))]
    stored = np.array([episode.poses[step] for episode, step in frames])
    posts = np.array([(x, 0.55 + trial.shift + trial.tilt * (x - 0.1)) for x in -0.3 + 0.2 * np.arange(5)])
    y = 0.55 + 0.01 * chance.start_jitter(trial.seed, range(run, run + 1))[0]
    elbow = math.acos(2 * y * y - 0.5)
    q, v, queue = np.array([math.atan2(y, -0.5) - elbow / 2, elbow]), 0, [0] * trial.delay
    poses, drifts, touched, finished, target = [q], [], False, False, q
    for step, (gust,) in enumerate(islice(chance.gusts(trial.seed, range(run, run + 1), 2), 235)):
        touched |= np.linalg.norm(cup(q) - posts, axis=1).min() < 0.05
        if finished := cup(q)[0] > 0.58:
            break
        if step % trial.chunk == 0:
            drifts += [math.dist(cup(q), cup(target))] if step else []
            (episode, first), target = frames[np.linalg.norm(stored - q, axis=1).argmin()], q
        at = first + step % trial.chunk
        command = episode.commands[at] if at < len(episode.commands) else np.zeros(2)
        target = target + 0.05 * command
        if trial.kind == "absolute":
            target = episode.poses[min(at + 1, len(episode.commands))]
            if trial.bins:
                width = 2 * math.pi / trial.bins
                target = (np.floor((target + math.pi) / width) + 0.5) * width - math.pi
        queue.append(command if trial.kind == "velocity" else trial.stiffness * (target - q))
        v = v + 0.05 / (trial.lag + 0.05) * (trial.gain * np.clip(queue.pop(0), -1.5, 1.5) - v)
        q = q + 0.05 * (v + trial.gust * gust)
        poses.append(q)
    outcome = "collision" if touched else "success" if finished else "timeout"
    return np.array(poses), outcome, drifts or [math.dist(cup(q), cup(target))]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"chunk": 1},
        {"chunk": 235},
        {"chunk": 8, "stiffness": 5},
        {"chunk": 64, "delay": 2, "lag": 0.05, "stiffness": 7},
        {"shift": 0.012, "tilt": -0.02, "bins": 256, "seed": 4},
    ],
    ids=str,
)
def test_the_engine_follows_the_definitions(kind, changes):
    trial, runs = Trial(kind=kind, **changes), range(98, 102)
    trace = simulate(trial, runs)
    scores = score(trial, trace)
    for index, run in enumerate(runs):
        poses, outcome, drifts = by_hand(trial, run)
        path = np.array([cup(q) for q in poses])
        np.testing.assert_allclose(trace.poses[: len(poses), index], poses, atol=1e-9)
        assert (OUTCOMES[scores.outcome[index]], scores.end[index]) == (outcome, len(poses) - 1)
        assert scores.drift_count[index] == len(drifts)
        assert scores.drift_squares[index] == pytest.approx(np.sum(np.square(drifts)), rel=2e-3)
        above = path[-1, 1] - np.interp(path[-1, 0], *demonstrated_path(Course()).mean.T)
        assert scores.end_offset[index] == pytest.approx(above, abs=1e-6)
        jerks = np.diff(path[trial.delay :], 3, axis=0) / 0.05**3
        assert scores.jerk_squares[index] == pytest.approx((jerks**2).sum(axis=1).mean(), rel=1e-3)


MIXED = {
    "runs": 130,
    "cells": [
        {"kind": list(KINDS), "chunk": [1, 16]},
        {"kind": "absolute", "tracker": "predictive", "delay": [0, 3], "latency": 4, "shift": 0.01},
        {"kind": "relative", "chunk": [16, 32, 32], "replan": 2},
        {"kind": "velocity", "seed": 1, "runs": 2700},
    ],
}


def test_a_cell_is_the_same_alone_and_among_others():
    assert rows(**MIXED) == [run_trials([trial])[0].row() for trial in expand(MIXED)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.fixed_dictionaries(
        {
            "kind": st.sampled_from(KINDS),
            "tracker": st.sampled_from(["proportional", "predictive"]),
            "seam": st.sampled_from(["blend", "replace"]),
            "fade": st.sampled_from([0, 0.05, 0.3]),
            "replan": st.integers(1, 5),
            "latency": st.integers(0, 9),
            "delay": st.integers(0, 2),
        }
    )
)
def test_leaving_out_the_steps_that_are_never_played_changes_no_run(cell):
    trial = Trial(chunk=40, **cell)
    assert trial.shortened().chunk < trial.chunk
    whole, short = (simulate(each, range(2)) for each in (trial, trial.shortened()))
    np.testing.assert_equal(vars(short), vars(whole))


def test_workers_change_nothing(monkeypatch):
    monkeypatch.setattr(batch, "_WORTH_WORKERS", 0)
    assert rows(2, **MIXED) == rows(1, **MIXED)


def test_the_size_of_a_batch_changes_only_rounding(monkeypatch):
    sweep = {
        "runs": 60,
        "cells": [{"kind": "velocity"}, {"kind": "absolute", "policy": "learned", "post_error": 0.02}],
    }
    whole = rows(**sweep)
    monkeypatch.setattr(batch, "_BATCH_RUNS", 23)
    for cut, row in zip(rows(**sweep), whole, strict=True):
        assert [cut[key] for key in OUTCOMES] == [row[key] for key in OUTCOMES]
        assert cut["drift"] == pytest.approx(row["drift"], rel=1e-3)


def test_memory_does_not_grow_with_runs():
    def peak(runs):
        tracemalloc.start()
        rows(kind="absolute", runs=runs)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    prepare([Trial()])
    assert peak(30_000) < 1.2 * peak(7500)


def test_too_much_work_is_refused_before_any_is_done():
    for sweep in ({"runs": 10**8, "chunk": [1, 2]}, {"runs": 10**4, "chunk": 20_000, "replan": 1}):
        with pytest.raises(InputError, match="past the limit"):
            prepare(expand({"kind": "absolute", **sweep}))


def test_a_diverging_tracker_is_marked():
    below, above = rows(kind="absolute", chunk=64, delay=2, stiffness=[10, 15])
    assert (below["unstable"], above["unstable"]) == (False, True)
    assert below["success"] > 0.9 > 0.1 > above["success"]


@pytest.mark.parametrize("lag", [0, 0.1])
def test_relative_chunks_are_marked_just_when_a_tiny_gust_grows(lag):
    sweep = {"kind": "relative", "chunk": [2, 3, 5], "delay": [0, 2, 5], "stiffness": [25, 70]}
    marks = []
    for trial in expand({**sweep, "lag": lag, "gust": 1e-9}):
        plant, tracker, commands = trial.new_plant(range(1)), trial.new_tracker(), []
        for _ in range(600):
            if asked := tracker.request(plant.pose):
                tracker.accept(
                    Chunk("relative", np.zeros((trial.chunk, 1, 2)), 0.05, asked.stamp, asked.pose)
                )
            commands.append(tracker.step(plant.pose))
            plant.step(commands[-1])
        assert trial.unstable == (np.abs(commands).max() > 1e-6)
        marks.append((trial.unstable, trial.model_copy(update={"kind": "absolute"}).unstable))
    assert {(True, True), (False, True)} <= set(marks)


_EXTREMES = {
    "chunk": [1, 300],
    "stiffness": [0, 10_000],
    "gain": [0.01, 10],
    "gust": [0, 10],
    "delay": [1, 200],
    "lag": [1e-300, 10],
    "smoothing": [0, 10],
    "model_gain": [0.01, 10],
    "model_delay": [0, 200],
    "model_lag": [0, 10],
    "latency": [3, 1000],
    "bins": [1, 2**24],
    "shift": [-10, 10],
    "tracker": ["feedforward", "predictive"],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.fixed_dictionaries(
        {"kind": st.sampled_from(KINDS)},
        optional={key: st.sampled_from(ends) for key, ends in _EXTREMES.items()},
    )
)
def test_no_setting_gives_nan(cell):
    (row,) = rows(runs=3, seam="wait", **cell)
    json.dumps(row, allow_nan=False)
    assert sum(row[outcome] for outcome in OUTCOMES) == pytest.approx(1)


@pytest.mark.parametrize(("hits", "runs"), [(0, 20), (7, 20), (200, 200), (3, 5000)])
def test_the_interval_is_scipys_wilson(hits, runs):
    from scipy.stats import binomtest

    assert wilson(hits, runs) == pytest.approx(binomtest(hits, runs).proportion_ci(method="wilson"), abs=1e-6)
