from dataclasses import replace

import numpy as np
import pytest

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.default.belief import Belief
from glass_planner.default.features import TRAVELS
from glass_planner.default.model import PushModel
from glass_planner.geometry import direction, to_table, widest_offset
from glass_planner.settings import SHIPPED
from glass_planner.tdmpc2.view import OBSERVATIONS, view
from steadyhand_base.cell import BENCHMARK

ACTIONS = np.random.default_rng(0).uniform(-1, 1, (50, 3))
NEIGHBOURS = slice(OBSERVATIONS - 60, None)


@pytest.fixture(scope="module")
def picture():
    cell = SimulatedCell(numbered_table(2))
    return Belief(PushModel.load(SHIPPED / "default.safetensors"), BENCHMARK).see([cell.look().in_order()])


def seen(picture, xy, target=1):
    return view(picture, xy[None], np.array([target]), np.array([4]), 0.002, BENCHMARK)


def test_every_action_is_one_push_of_the_default_planners_range(picture):
    views = seen(picture, picture.xy)
    assert views.actions(np.zeros(len(ACTIONS), int), views.pushes(0, ACTIONS)) == pytest.approx(ACTIONS)
    _, offsets, travels = views.pushes(0, np.array([[0, -1, -1], [0, 1, 1]])).T
    assert travels == pytest.approx(TRAVELS)
    assert np.abs(offsets) == pytest.approx(widest_offset(picture.radii[1, 1], BENCHMARK))
    assert offsets.sum() == 0


@pytest.mark.parametrize("side", [1, -1])
def test_a_turned_or_mirrored_table_looks_the_same_and_gets_its_push_turned(picture, side):
    def moved(vectors):
        return to_table(vectors * [1, side], direction(np.array(0.7)))

    before, after = seen(picture, picture.xy), seen(picture, moved(picture.xy))
    assert after.observation[0, NEIGHBOURS] == pytest.approx(before.observation[0, NEIGHBOURS], abs=1e-5)
    was, now = before.pushes(0, ACTIONS), after.pushes(0, ACTIONS)
    assert direction(now[:, 0]) == pytest.approx(moved(direction(was[:, 0])))
    assert now[:, 1:] == pytest.approx(was[:, 1:] * [side, 1])


def test_the_glasses_numbers_make_no_difference(picture):
    order = np.arange(len(picture.ids))[::-1]
    backwards = replace(picture, traits=picture.traits[order], radii=picture.radii[:, order])
    assert seen(backwards, picture.xy[order], order[1]).observation == pytest.approx(
        seen(picture, picture.xy).observation
    )
