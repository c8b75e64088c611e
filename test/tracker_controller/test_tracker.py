"""Chunk timing: a tracker, a perfect arm, and a policy whose answers take time."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from steadyhand_base.chunk import KINDS, Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.servo import ServoModel
from tracker_controller.laws import LAWS, LawSettings
from tracker_controller.timing import Seam, Timing
from tracker_controller.tracker import Tracker

DT, SPEED = 0.05, 0.4
OVERLAPPING = [seam for seam in get_args(Seam) if seam != "wait"]
quick = settings(max_examples=120, deadline=None, derandomize=True)


@st.composite
def timings(draw, seams=OVERLAPPING):
    latency, interval, spare = draw(st.integers(0, 8)), draw(st.integers(1, 8)), draw(st.integers(0, 8))
    return Timing(
        chunk=latency + interval + spare,
        latency=latency,
        replan=draw(st.sampled_from([0, interval])),
        seam=draw(st.sampled_from(seams)),
        fade=draw(st.sampled_from([0, 0.1, 0.3, 5])),
    )


def new_tracker(timing, law="proportional", ticks_per_step=1):
    tick = DT / ticks_per_step
    return Tracker(timing, LawSettings(tracker=law, stiffness=1 / tick).law(ServoModel(tick)), DT)


def ramp(kind, asked):
    offsets = SPEED * DT * np.arange(1, asked.steps + 1)[:, None]
    values = {"velocity": np.full_like(offsets, SPEED), "relative": offsets, "absolute": asked.pose + offsets}
    return Chunk(kind, values[kind], DT, asked.stamp, asked.pose)


@dataclass
class Followed:
    commands: np.ndarray
    requests: np.ndarray
    dropped: int


def follow(timing, kind, law="proportional", ticks_per_step=1, lateness=None):
    """`lateness` is how long each answer takes [ticks], over and over. It is the latency by default."""
    tracker, pose, commands, requests = new_tracker(timing, law, ticks_per_step), np.zeros(1), [], []
    lateness = lateness or [timing.latency * ticks_per_step]
    for tick in range(80 * ticks_per_step):
        if asked := tracker.request(pose):
            tracker.accept(ramp(kind, asked), after=lateness[len(requests) % len(lateness)])
            requests.append(tick)
        commands.append(tracker.step(pose)[0])
        pose = pose + DT / ticks_per_step * commands[-1]
    return Followed(np.array(commands), np.array(requests), tracker.dropped)


@quick
@given(timings(), st.sampled_from(KINDS), st.sampled_from(list(LAWS)), st.sampled_from([1, 2, 5]))
@example(Timing(chunk=25, latency=24), "absolute", "proportional", 1)
def test_a_ramp_keeps_its_speed_across_every_seam(timing, kind, law, ticks_per_step):
    run = follow(timing, kind, law, ticks_per_step)
    first = timing.latency * ticks_per_step
    np.testing.assert_array_equal(run.commands[:first], 0)
    np.testing.assert_allclose(run.commands[first:], SPEED)
    np.testing.assert_array_equal(np.diff(run.requests), timing.interval * ticks_per_step)
    assert run.dropped == 0


@quick
@given(timings(), st.sampled_from(KINDS), st.lists(st.integers(0, 40), min_size=1, max_size=6))
def test_however_late_the_answers_the_arm_neither_steps_back_nor_leaps(timing, kind, lateness):
    commands = follow(timing, kind, lateness=lateness).commands
    assert commands.min() >= -1e-9
    assert commands.max() == pytest.approx(SPEED)


@quick
@given(timings(["wait"]), st.sampled_from(KINDS))
def test_waiting_plays_an_interval_and_stands_still_for_the_latency(timing, kind):
    cycle = [0] * timing.latency + [SPEED] * timing.interval
    np.testing.assert_allclose(follow(timing, kind).commands, np.resize(cycle, 80), atol=1e-9)


def references(timing, levels):
    """The targets, when the n-th chunk holds the arm at the n-th level. Each level is (steps, height)."""
    tracker, targets = new_tracker(timing), []
    for tick in range(len(levels) + 40):
        for steps, height in levels[tick : tick + 1]:
            tracker.accept(
                Chunk("absolute", np.full((steps, 1), float(height)), DT, tracker.time, np.zeros(1))
            )
        tracker.step(np.zeros(1))
        targets.append(tracker.timeline.target[0])
    return np.array(targets)


@quick
@given(timings(), st.lists(st.tuples(st.integers(1, 30), st.integers(-9, 9)), min_size=1, max_size=8))
def test_a_seam_stays_between_its_chunks_and_ends_on_the_newest(timing, levels):
    targets, heights = references(timing, levels), [height for _, height in levels]
    assert min(heights) - 1e-9 <= targets.min() <= targets.max() <= max(heights) + 1e-9
    assert targets[-1] == heights[-1]


@pytest.mark.parametrize(
    ("seam", "expected"),
    [("replace", [0, 1, 1, 1, 1]), ("blend", [0, 0.25, 0.5, 0.75, 1]), ("average", [0, 0.7, 0.7, 0.7, 0.7])],
)
def test_each_seams_weights(seam, expected):
    np.testing.assert_allclose(references(Timing(seam=seam, fade=0.15), [(20, 0), (20, 1)])[:5], expected)


def test_the_ensemble_is_the_weighted_mean_of_every_chunk_that_covers_a_step():
    heights = np.random.default_rng(0).normal(size=30)
    targets = references(Timing(seam="ensemble"), [(8, height) for height in heights])
    for step in range(30):
        covering = heights[max(0, step - 7) : step + 1]
        assert targets[step] == pytest.approx(
            np.average(covering, weights=np.exp(-0.01 * np.arange(len(covering))))
        )


def test_a_chunk_too_short_for_the_latency_is_refused_with_the_length_it_needs():
    with pytest.raises(InputError, match=r"at least 28 steps: latency 24 \+ replan interval 4"):
        Timing.parse({"chunk": 16, "latency": 24, "replan": 4})
    assert Timing(chunk=16, latency=24, seam="wait").interval == 16


def test_a_chunk_taken_up_early_still_begins_at_the_next_step():
    tracker, pose = new_tracker(Timing()), np.zeros(1)
    tracker.accept(ramp("absolute", tracker.request(pose)))
    tracker.take_up()
    assert tracker.timeline.remaining == 16
    tracker.miss(2)
    began = [(tracker.step(pose), tracker.began_chunk)[1] for _ in range(2)]
    assert began == [True, False]
