"""The shipped model, against symmetry and against the cell."""

from dataclasses import replace

import numpy as np
import pytest
from glasses import glass, table_of

from bench_arm.cell.simulated import SimulatedCell
from glass_planner.default.belief import Belief
from glass_planner.default.features import MIRRORED_BEARINGS
from glass_planner.default.model import FORMAT, PushModel
from glass_planner.settings import SHIPPED
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.errors import InputError
from steadyhand_base.pushing import Push
from steadyhand_base.storage import load_arrays, save_arrays

WEIGHTS = SHIPPED / "default.safetensors"
MODEL = PushModel.load(WEIGHTS)


def believed(kind, seed):
    cell = SimulatedCell(table_of(kind, (seed, 0.48, -0.26)))
    return cell, Belief(MODEL, BENCHMARK).see([cell.look() for _ in range(30)]).traits


def predict(traits, offsets, travel):
    same = np.ones(len(offsets))
    return MODEL.predict(
        traits[np.zeros(len(same), dtype=int)], np.array(offsets), 0.0005 * same, travel * same
    )


def test_a_mirrored_push_has_the_mirrored_outcome():
    said = predict(believed("stemmed_glass", 1)[1], [0.02, -0.02], 0.03)
    assert said.topple[0] == pytest.approx(said.topple[1], rel=1e-3)
    assert said.move[1] == pytest.approx(said.move[0] * [1, -1], abs=1e-6)
    assert said.sway[1] == pytest.approx(said.sway[0, MIRRORED_BEARINGS], abs=1e-6)


@pytest.mark.parametrize("offset", [0.0, 0.02, -0.02])
def test_a_straight_glass_lands_where_the_model_says(offset):
    cell, traits = believed("straight_glass", 0)
    cell.push(Push(0, (0.42, -0.26 - offset), 0.0, 0.06, 0.04))
    landed = cell.world.poses[0, :2] - [0.48, -0.26]
    assert predict(traits, [offset], 0.04).move[0] == pytest.approx(landed, abs=0.003)


def test_a_narrow_foot_is_feared_in_a_long_push_and_not_in_a_probe():
    seed = next(seed for seed in range(99) if glass("tapered_glass", seed).foot < 0.033)
    _, traits = believed("tapered_glass", seed)
    assert predict(traits, [0.0], 0.05).topple > 0.9
    assert predict(traits, [0.0], 0.003).topple < 0.01


def test_a_shaky_arm_widens_the_landing():
    _, traits = believed("straight_glass", 0)
    steady, shaky = (predict(replace(traits, stray=np.array([stray])), [0.0], 0.04) for stray in (0, 0.003))
    assert shaky.move_spread.sum() > 1.5 * steady.move_spread.sum()


def test_the_shipped_veto_was_measured_on_the_planners_own_pushes():
    veto = MODEL.about["veto"]
    assert veto["pushes"] > 1000
    assert veto["toppled"] / veto["pushes"] < veto["bound"] < 0.01


@pytest.mark.parametrize("name", ["weights.1", "catalogue"])
def test_damaged_weights_are_refused(tmp_path, name):
    arrays, about = load_arrays(WEIGHTS, FORMAT)
    save_arrays(tmp_path / "w", FORMAT, {**arrays, name: arrays[name] * np.nan}, about)
    with pytest.raises(InputError, match=name):
        PushModel.load(tmp_path / "w")


@pytest.mark.parametrize("edit", [{"caution": 0}, {"caution": "2"}, {"cell": 3}])
def test_a_record_that_would_loosen_or_break_a_check_is_refused(tmp_path, edit):
    arrays, about = load_arrays(WEIGHTS, FORMAT)
    save_arrays(tmp_path / "w", FORMAT, arrays, about | edit)
    with pytest.raises(InputError, match=f"w: about.{next(iter(edit))} is"):
        PushModel.load(tmp_path / "w")
