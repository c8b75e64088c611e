"""The default planner on whole tables, with the shipped weights."""

import numpy as np
import pytest
from glasses import BadCamera, clear, pushes, table_of

from bench_arm.cell.score import outcome
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.decisions import Take
from steadyhand_lab.experiments.clearing import ClearSettings, clear_tables, summary

PAIR = table_of("straight_glass", (0, 0.44, -0.26), (2, 0.535, -0.26))


def test_it_racks_most_of_twenty_tables_and_gets_none_wrong():
    card = summary(list(clear_tables(ClearSettings(), range(20), workers=1)))
    assert card["wrong"] == 0
    assert card["racked"] >= 0.8 * card["glasses"]
    assert card["median_miss"] < 0.002


def test_one_push_parts_a_pair_and_explains_itself():
    cell = SimulatedCell(PAIR)
    clearing = clear(cell)
    (push,) = pushes(clearing)
    assert outcome(cell.fates(clearing.refusals)) == "done"
    assert push.depth == 1
    assert 0 < sum(push.vetoes.values()) < push.candidates
    assert push.landed == pytest.approx(push.predicted, abs=0.003)


@pytest.mark.parametrize("seed", [0, 1])
def test_depth_1_refuses_a_table_that_depth_2_clears(seed):
    """A, on a narrow foot, can't be moved. B is in the zone's corner, and its only way out is past A.

    So the push that opens the way brings B closer to A.
    """
    table = table_of("tapered_glass", (153, 0.582, -0.178), (95, 0.632, -0.088))
    shallow = clear(SimulatedCell(table, seed), depth=1)
    assert (shallow.actions, set(shallow.refusals)) == ([], {0, 1})

    cell = SimulatedCell(table, seed)
    deep = clear(cell, depth=2)
    assert cell.fates(deep.refusals) == ["racked", "racked"]
    assert (pushes(deep)[0].push.glass, pushes(deep)[0].depth) == (1, 2)
    before, between = (np.linalg.norm(poses[0, :2] - poses[1, :2]) for poses in cell.history[:2])
    assert between < before


def test_the_same_table_gets_the_same_pushes():
    once, again = (clear(SimulatedCell(numbered_table(5))).actions for _ in range(2))
    assert once == again


def test_a_glass_outside_the_zone_is_brought_back_before_it_is_taken():
    cell = SimulatedCell(table_of("straight_glass", (0, 0.655, -0.15)))
    clearing = clear(cell)
    assert (len(pushes(clearing)), cell.fates(clearing.refusals)) == (1, ["racked"])


def test_a_glass_with_barely_too_little_room_is_never_taken_first():
    glass = PAIR.glasses[0]
    apart = SimulatedCell(PAIR).facts.grip_room + glass.widest / 2 - 0.0002
    table = table_of("straight_glass", (0, 0.44, -0.26), (0, 0.44 + apart, -0.26))
    for seed in range(8):
        assert not isinstance(clear(SimulatedCell(table, seed)).actions[0], Take)


def test_an_arm_that_strays_too_far_gets_no_push():
    clearing = clear(BadCamera(PAIR, lambda _: {"stray": 0.01}))
    assert not clearing.actions
    assert "the arm strays by 10.0 mm" in clearing.refusals[0]


def test_a_shaky_arm_starts_further_from_the_glass():
    def gap(stray):
        first = pushes(clear(BadCamera(PAIR, lambda _: {"stray": stray})))[0]
        return first.felt.touched

    assert gap(0.003) > gap(0.0) + 0.004


def test_looks_in_any_order_give_the_same_actions():
    def reverse(look):
        return {name: np.flip(getattr(look, name), 0) for name in ("ids", "xy", "height", "widest", "foot")}

    assert clear(BadCamera(PAIR, reverse)).actions == clear(SimulatedCell(PAIR)).actions
