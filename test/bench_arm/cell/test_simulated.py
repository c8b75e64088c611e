import numpy as np
import pytest
from glasses import glass, table_of

from bench_arm.cell import score
from bench_arm.cell.conditions import Conditions
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from bench_arm.cell.trials import Rig
from benchmarks.plain_push import PlainCell, agree, random_pushes
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.pushing import Push
from steadyhand_lab.experiments.pushes import push_outcomes

ALONE = table_of("straight_glass", (0, 0.48, -0.26))


def push_east(table, travel, gap=0.01, offset=0.0):
    first = table.glasses[0]
    return Push(0, (first.x - first.widest / 2 - gap, first.y - offset), 0.0, 0.06, travel)


def test_the_cell_agrees_with_the_plain_loop():
    fast, plain = [], []
    for table, pushes in random_pushes(range(4), 4):
        fast += push_outcomes(0.35, (table, pushes))
        plain += map(PlainCell(table).push, pushes)
    assert sum(map(agree, plain, fast)) >= 15
    assert {(each["blocked"], bool(each["toppled"])) for each in fast} >= {(True, False), (False, True)}


def test_a_squat_glass_slides_by_the_travel():
    cell = SimulatedCell(ALONE)
    felt = cell.push(push_east(ALONE, 0.04))
    assert felt.touched == pytest.approx(0.01, abs=0.003)
    assert (felt.blocked, felt.jammed, felt.pushed) == (False, False, pytest.approx(0.04))
    assert cell.world.poses[0, :2] == pytest.approx([0.52, -0.26], abs=0.0015)


def test_a_descent_onto_a_rim_is_blocked_and_moves_nothing():
    cell = SimulatedCell(ALONE)
    felt = cell.push(push_east(ALONE, 0.04, gap=-0.02))
    assert (felt.blocked, felt.touched) == (True, None)
    assert cell.world.poses[0, :2] == pytest.approx([0.48, -0.26], abs=5e-4)


def test_a_narrow_foot_topples_and_makes_the_table_wrong():
    seed = next(seed for seed in range(99) if glass("tapered_glass", seed).foot < 0.032)
    cell = SimulatedCell(table := table_of("tapered_glass", (seed, 0.48, -0.26)))
    cell.push(push_east(table, 0.06))
    assert not cell.look().standing[0]
    assert cell.fates({0: "a reason"}) == ["toppled"]


def test_looks_scatter_as_the_facts_say_round_the_biased_truth():
    cell = SimulatedCell(table := numbered_table(2), conditions=Conditions(position_bias=0.002))
    truth = np.array([(g.x + 0.002, g.y, g.height, g.widest, g.foot) for g in table.glasses])
    looks = [cell.look() for _ in range(100)]
    errors = np.array([np.column_stack([k.xy, k.height, k.widest, k.foot]) - truth for k in looks])
    noise = np.array([0.0005, 0.0005, 0.0012, 0.0025, 0.0025])
    assert errors.std(axis=(0, 1)) == pytest.approx(noise, rel=0.12)
    assert (np.abs(errors.mean(axis=(0, 1))) < noise / 6).all()
    with pytest.raises(SteadyhandError, match="100 looks are spent"):
        cell.look()


def test_the_cell_enforces_its_budget_and_reach():
    cell, in_the_air = SimulatedCell(ALONE), Push(0, (0.35, -0.1), 0.0, 0.0, 0.0)
    with pytest.raises(InputError, match="out of the arm's reach"):
        cell.push(Push(0, (0.1, 0.0), 0.0, 0.01, 0.01))
    for _ in range(4):
        assert cell.push(in_the_air).touched is None
    with pytest.raises(SteadyhandError, match="glass 0 has no push left"):
        cell.push(in_the_air)


def test_each_fate():
    places = (0, 0.40, -0.15), (1, 0.49, -0.15), (2, 0.70, -0.40), (3, 0.35, -0.40), (4, 0.5, -0.40)
    cell = SimulatedCell(table_of("straight_glass", *places))
    for taken in (0, 1, 2):
        cell.take(taken)
    fates = cell.fates({3: "too close"})
    assert fates == ["picked_without_room", "racked", "out_of_zone", "refused", "left_with_no_reason"]
    card = score.scorecard([fates, ["racked", "refused"], ["racked"]])
    assert [card[name] for name in ("wrong", "incomplete", "done", "racked", "glasses")] == [1, 1, 1, 3, 8]


@pytest.mark.parametrize("offset", [0.0, 0.025])
def test_the_training_rig_lands_a_glass_where_the_cell_does(offset):
    travels, first = [0.01, 0.03], ALONE.glasses[0]
    trials = Rig(first, BENCHMARK, 0.35).line((-first.widest / 2 - 0.01, -offset), travels, 0, None)
    for travel, trial in zip(travels, trials, strict=True):
        cell = SimulatedCell(ALONE)
        cell.push(push_east(ALONE, travel, offset=offset))
        assert trial.move == pytest.approx(cell.world.poses[0, :2] - [first.x, first.y], abs=0.002)
