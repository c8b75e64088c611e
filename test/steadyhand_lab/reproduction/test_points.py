import numpy as np
import pytest

from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.grid import expand
from steadyhand_lab.experiments.results import wilson
from steadyhand_lab.experiments.theory import Theory
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.reproduction.points import Estimate, Point


@pytest.mark.parametrize(
    ("measure", "ours", "agrees"),
    [
        ("success", Estimate(0.15, wilson(300, 2000)), True),
        ("success", Estimate(0.30, wilson(600, 2000)), False),
        ("drift", Estimate.sampled(0.0216, 0.003, 2000, 200), True),
        ("drift", Estimate.sampled(0.0225, 0.003, 2000, 200), False),
        ("jerk", Estimate.exact(1.0), None),
    ],
)
def test_a_figure_agrees_only_within_sampling_error(measure, ours, agrees):
    assert Point("drift", "worn arm", "chunk", 16, measure, ours).agrees is agrees


@pytest.mark.parametrize("measure", ["drift", "end_offset", "jerk"])
def test_a_standard_error_is_the_spread_over_seeds(measure):
    results = run_trials(expand({"kind": "velocity", "runs": 100, "seed": list(range(50))}))
    claimed = np.mean([result.scatter()[measure] for result in results]) / 10
    assert claimed == pytest.approx(np.std([result.row()[measure] for result in results]), rel=0.3)


def test_the_courses_constants_are_the_published_ones():
    theory = Theory(Trial())
    assert (theory.path.lever, theory.path.stride) == pytest.approx((0.816, 0.00738), rel=2e-3)
    assert theory.clearance == pytest.approx(0.0155, abs=5e-5)
