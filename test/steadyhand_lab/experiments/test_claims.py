"""What docs/arm.md says of the control laws, the seams and a user's own course."""

from typing import get_args

import pytest

from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.batch import prepare, run_trials
from steadyhand_lab.experiments.grid import expand
from tracker_controller.timing import Seam, Timing

LENGTHS = [1, 2, 5, 16, 64, 235]


def figures(measure="success", **sweep):
    return [result.row()[measure] for result in run_trials(expand({"kind": "absolute", **sweep}))]


@pytest.mark.parametrize(
    ("settings", "floor"),
    [
        ({"delay": [0, 1, 2, 3, 4]}, 0.98),
        ({"delay": 6}, 0.93),
        ({"delay": 3, "model_delay": [2, 4]}, 0.95),
        ({"delay": 3, "model_gain": [0.85 * 0.85, 0.85 * 1.15]}, 0.95),
        ({"delay": 2, "lag": 0.1}, 0.98),
    ],
    ids=str,
)
def test_the_predictive_law_needs_no_tuning(settings, floor):
    assert min(figures(tracker="predictive", chunk=LENGTHS, runs=600, **settings)) >= floor


def test_no_stiffness_saves_the_proportional_law_from_delay_with_short_chunks():
    assert max(figures(delay=2, chunk=1, stiffness=[2, 5, 8, 10, 12, 14, 20, 30])) == 0


def test_feedforward_at_a_low_stiffness_copes_with_long_delays():
    assert min(figures(tracker="feedforward", delay=[2, 4, 6], stiffness=3)) >= 0.98


@pytest.mark.parametrize("kind", ["relative", "absolute"])
@pytest.mark.parametrize("tracker", ["proportional", "predictive"])
def test_the_default_seam_succeeds_and_is_the_smoothest(kind, tracker):
    sweep = {"kind": kind, "tracker": tracker, "chunk": 32, "latency": 12, "seam": list(get_args(Seam))}
    success = dict(zip(sweep["seam"], figures(**sweep), strict=True))
    jerk = dict(zip(sweep["seam"], figures("jerk", gust=0, **sweep), strict=True))
    assert success[Timing().seam] >= 0.98 > 0.5 > success["wait"]
    assert min(jerk, key=jerk.get) == Timing().seam


def test_a_course_ten_times_the_size_gives_ten_times_the_drift():
    posts = [[x, 5.5] for x in (-3, -1, 1, 3, 5)]
    large = {"links": [5, 5], "start": [-5, 5.5], "posts": posts, "finish": 5.8, "jitter": 0.1}
    large |= {"post_radius": 0.15, "cup_radius": 0.35, "swing": 1, "speed": 1.5, "look_ahead": 0.6}
    sweep = {"kind": "velocity", "chunk": 4, "course": [{}, large], "runs": 1000}
    (small_drift, large_drift), success = figures("drift", **sweep), figures(**sweep)
    assert large_drift == pytest.approx(10 * small_drift, rel=0.01)
    assert success[1] == pytest.approx(success[0], abs=0.03)


@pytest.mark.parametrize(
    "sweep",
    [
        {"course": {"links": [0.4, 0.3, 0.3]}},
        {"course": {"rate": 50}, "stiffness": 50},
        {"course": {"posts": [[-0.2, 0.5], [0.2, 0.6]], "joint_limits": [[-3, 3], [0, 3]]}},
    ],
    ids=str,
)
def test_targets_beat_velocities_on_other_courses(sweep):
    velocity, absolute = figures(kind=["velocity", "absolute"], chunk=200, **sweep)
    assert absolute >= 0.98 > 0.5 > velocity


@pytest.mark.parametrize(
    ("course", "cause"),
    [
        ({"links": [0.3, 0.3]}, "out of reach"),
        ({"links": [1.0, 0.1]}, "out of reach"),
        ({"posts": [[0, 2]]}, "out of reach"),
        ({"time_limit": 5}, "time_limit of 5 s"),
        ({"speed_limit": 0.05}, "speed_limit"),
        ({"joint_limits": [[-3, 3], [1.5, 3]]}, r"joint_limits\[1\] leaves out the start"),
        ({"joint_limits": [[-3, 3], [0, 1.9]]}, r"Widen joint_limits\[1\]"),
        ({"swing": 0.04}, "Raise swing"),
    ],
    ids=str,
)
def test_a_course_that_the_expert_cannot_do_is_refused(course, cause):
    with pytest.raises(InputError, match=cause):
        prepare(expand({"kind": "absolute", "course": course}))
