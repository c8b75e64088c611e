import math

import numpy as np
import pytest
from glasses import glass, table_of
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_arm.cell.tables import numbered_table
from steadyhand_base.cell import BENCHMARK, KINDS


def layout(table):
    return np.array([(g.x, g.y) for g in table.glasses]), np.array([g.widest for g in table.glasses])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(number=st.integers(0, 2**62))
def test_every_table_is_crowded_inside_the_zone_and_untouching(number):
    table = numbered_table(number)
    xy, widest = layout(table)
    assert (table.kind, len(xy)) == (KINDS[number % 4], 4 + number % 3)
    assert (BENCHMARK.inside_zone(xy) >= 0).all()
    room = BENCHMARK.room(xy, widest)
    assert room.min() < 0
    assert (room + BENCHMARK.grip_room - widest[:, None] / 2).min() >= 0.005 - 1e-12


def test_the_public_test_has_its_published_counts():
    rooms = np.concatenate([BENCHMARK.room(*layout(numbered_table(n))).min(1) for n in range(10000, 10050)])
    assert (len(rooms), (rooms < 0).sum()) == (251, 203)


@pytest.mark.parametrize("seed", range(4))
def test_a_tapered_glass_weighs_what_its_two_cones_do(seed):
    made = glass("tapered_glass", seed)

    def cone(low, high, height):
        return math.pi * height * (low**2 + low * high + high**2) / 3

    foot, rim = made.foot / 2, made.widest / 2
    cavity = cone(foot + 0.06 * (rim - foot) - 0.0028, rim - 0.0028, 0.94 * made.height)
    assert made.mass == pytest.approx(2500 * (cone(foot, rim, made.height) - cavity), rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_slices_stack_from_the_foot_to_the_rim(kind):
    made = glass(kind, 5)
    bottom, top, radius = np.transpose(made.slices)
    assert [*bottom, made.height] == [0, *top]
    assert radius[-1] == pytest.approx(made.widest / 2)
    assert radius[0] == pytest.approx(made.foot / 2, abs=0.0015)


def test_overlapping_glasses_make_no_table():
    with pytest.raises(ValueError, match="glasses 0 and 1 of table 1 overlap"):
        table_of("straight_glass", (0, 0.48, -0.26), (1, 0.5, -0.26))
