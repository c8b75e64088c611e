"""What a planner can't judge, it leaves untouched, and says why."""

import numpy as np
import pytest
from glasses import BadCamera, clear, table_of

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from steadyhand_base.cell import BENCHMARK

LEARNED = ["default", "reference"]
TABLE = numbered_table(0)


def assert_refused(cell, planner, reason):
    clearing = clear(cell, planner=planner)
    assert clearing.actions == []
    assert len(clearing.refusals) == len(cell.table.glasses)
    assert all(reason in each for each in clearing.refusals.values()), clearing.refusals


@pytest.mark.parametrize("planner", LEARNED)
@pytest.mark.parametrize(
    "change",
    [
        {"jaw": BENCHMARK.jaw[:3]},
        {"zone": ((0.3, 0.7), (-0.5, 0.0))},
        {"widths": ((0.03, 0.12),) * 4},
        {"width_noise": 0.005},
    ],
)
def test_old_weights_refuse_a_changed_cell(planner, change):
    cell = SimulatedCell(TABLE, facts=BENCHMARK.model_copy(update=change))
    assert_refused(cell, planner, f"trained on a cell with another {next(iter(change))}")


@pytest.mark.parametrize("planner", LEARNED)
def test_more_glasses_than_the_model_knows(planner):
    places = [(i, 0.33 + 0.1 * (i % 4), -0.1 - 0.1 * (i // 4)) for i in range(7)]
    assert_refused(SimulatedCell(table_of("straight_glass", *places)), planner, "knows at most 6")


@pytest.mark.parametrize("planner", [*LEARNED, "nudge"])
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda look: {"foot": np.where(look.ids == 2, np.nan, look.foot)}, "glass 2's foot as NaN"),
        (lambda look: {"xy": look.xy * [1, np.inf]}, "glass 0's y as NaN or infinite"),
        (lambda look: {"xy": look.xy[[0, 0, 2, 3]]}, "glasses 0 and 1 overlap"),
        (lambda look: {"standing": look.ids != 1}, "glass 1 is down"),
        (lambda look: {"kind": "mug"}, "the kind 'mug'"),
        (lambda look: {"stray": float("nan")}, "stray as nan"),
    ],
)
def test_a_look_that_cannot_be_true(planner, spoil, reason):
    assert_refused(BadCamera(TABLE, spoil), planner, reason)


def test_glasses_unlike_any_that_the_model_saw():
    cell = BadCamera(TABLE, lambda look: {"foot": look.foot / 2})
    assert_refused(cell, "default", "unlike any straight_glass")


def test_a_camera_noisier_than_the_cell_admits():
    rng = np.random.default_rng(0)
    cell = BadCamera(TABLE, lambda look: {"xy": rng.normal(look.xy, 0.002)})
    assert_refused(cell, "default", "places scatter by")
