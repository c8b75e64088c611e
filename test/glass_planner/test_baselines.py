from dataclasses import replace

import numpy as np
import pytest
from glasses import clear, glass, pushes, table_of

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.geometry import direction, to_table
from glass_planner.reference import features

ACTIONS = np.array([[0.7, 0.01, 0.04], [-2.0, -0.02, 0.09]])
LOOK = SimulatedCell(numbered_table(1)).look()


def test_the_reference_model_sees_a_turned_table_as_the_same():
    turned = replace(LOOK, xy=to_table(LOOK.xy, direction(np.array(1.1))) + 0.2)
    expected = features.inputs(LOOK, 2, ACTIONS)
    assert expected.shape == (2, 34)
    assert features.inputs(turned, 2, ACTIONS + np.array([1.1, 0, 0])) == pytest.approx(expected, abs=1e-6)


def test_mirrored_rows_are_the_rows_of_the_mirrored_table():
    after = replace(LOOK, xy=LOOK.xy + np.random.default_rng(0).normal(0, 0.01, LOOK.xy.shape))
    look_seen, after_seen = (replace(each, xy=each.xy * [1, -1]) for each in (LOOK, after))
    mirrored = ACTIONS * [-1, -1, 1]
    inputs = features.inputs(LOOK, 0, ACTIONS) * features.MIRROR_INPUTS
    labels = features.labels(LOOK, after, 0, ACTIONS[0], False) * features.MIRROR_OUTPUTS
    assert features.inputs(look_seen, 0, mirrored) == pytest.approx(inputs, abs=1e-6)
    assert features.labels(look_seen, after_seen, 0, mirrored[0], False) == pytest.approx(labels, abs=1e-6)


def test_labels_turn_back_into_the_moves_that_made_them():
    moves = np.random.default_rng(0).normal(0, 0.01, LOOK.xy.shape)
    labels = features.labels(LOOK, replace(LOOK, xy=LOOK.xy + moves), 3, ACTIONS[0], True)
    assert features.moves(LOOK, 3, ACTIONS[:1], labels[None])[0] == pytest.approx(moves, abs=1e-6)
    assert labels[-2:].tolist() == [0, 1]


@pytest.mark.parametrize("planner", ["reference", "nudge"])
def test_a_baseline_parts_two_squat_glasses(planner):
    cell = SimulatedCell(table_of("straight_glass", (0, 0.44, -0.26), (2, 0.535, -0.26)))
    clearing = clear(cell, planner=planner)
    assert cell.fates(clearing.refusals) == ["racked", "racked"]
    assert pushes(clearing)


def test_the_nudge_refuses_glasses_that_would_tip():
    seed = next(seed for seed in range(99) if glass("tapered_glass", seed).foot < 0.03)
    cell = SimulatedCell(table_of("tapered_glass", (seed, 0.44, -0.26), (seed, 0.53, -0.26)))
    clearing = clear(cell, planner="nudge")
    assert not clearing.actions
    assert all("might topple" in reason for reason in clearing.refusals.values())
