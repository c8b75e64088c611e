import math

import numpy as np
import pytest
from scipy.signal import lfilter

from tracker_controller import formulas

PATH = {"dt": 0.05, "lever": 0.816, "stride": 0.00738}
WORN, NEW = {"gain": 0.85, "gust": 0.08, **PATH}, {"gain": 1, "gust": 0.05, **PATH}


def test_the_published_examples():
    assert formulas.velocity_drift(16, **WORN) == pytest.approx(0.0220, abs=5e-5)
    assert formulas.velocity_drift(40, **WORN) == pytest.approx(0.0489, abs=5e-5)
    assert [round(formulas.longest_velocity_chunk(0.0155, **arm)) for arm in (WORN, NEW)] == [10, 58]
    assert formulas.tracked_spread(20, 0.85, 0.08, 0.05, 0.816) == pytest.approx(0.0033, abs=5e-5)
    assert [round(formulas.shortest_chunk(stiffness, 0.85, 0.05)) for stiffness in (5, 10, 15)] == [17, 6, 3]
    assert formulas.target_resolution(0.0155, 0.816) == pytest.approx(0.019, abs=5e-5)
    assert formulas.rounding_error(256) == pytest.approx(0.0123, abs=5e-5)


@pytest.mark.parametrize("arm", [WORN, NEW, WORN | {"gust": 0}, WORN | {"gain": 1.3}])
def test_the_longest_chunk_spends_the_clearance(arm):
    assert formulas.velocity_drift(formulas.longest_velocity_chunk(0.02, **arm), **arm) == pytest.approx(0.02)


@pytest.mark.parametrize("stiffness", [4, 20, 36])
def test_tracked_spread_is_that_of_the_simulated_loop(stiffness):
    gusts = 0.05 * 0.08 * np.random.default_rng(0).standard_normal(200_000)
    errors = lfilter([1], [1, stiffness * 0.05 - 1], gusts)
    assert formulas.tracked_spread(stiffness, 1, 0.08, 0.05, 1) == pytest.approx(errors.std(), rel=0.02)


@pytest.mark.parametrize("delay", range(8))
def test_without_lag_the_ceiling_is_the_closed_form(delay):
    closed = 2 * math.sin(math.pi / (4 * delay + 2))
    assert formulas.stiffness_ceiling(delay, 0.85, 0.05) == pytest.approx(closed / (0.05 * 0.85))


def test_the_edges_are_numbers():
    assert formulas.longest_velocity_chunk(0.01, **NEW | {"gust": 0}) == math.inf
    assert formulas.longest_velocity_chunk(-0.01, **WORN) == 0
    assert formulas.tracked_spread(40, 1, 0.08, 0.05, 1) == math.inf
    assert formulas.shortest_chunk(0, 1, 0.05) == math.inf
    assert formulas.shortest_chunk(30, 1, 0.05) == 0
    assert formulas.target_resolution(-0.01, 0.8) == 0
