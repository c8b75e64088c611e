import numpy as np
import pytest
from glasses import table_of

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.trials import radii_at_jaw
from glass_planner.default.belief import Belief
from glass_planner.default.model import PushModel
from glass_planner.default.score import crowding
from glass_planner.default.tracked import Tracked
from glass_planner.geometry import first_touch
from glass_planner.settings import SHIPPED
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.pushing import Push

MODEL = PushModel.load(SHIPPED / "default.safetensors")
SIZES, NOISE = np.zeros((4, 3)), BENCHMARK.position_noise


def test_looks_fuse_across_decisions():
    cell = SimulatedCell(table := table_of("tapered_glass", (3, 0.48, -0.26)))
    belief = Belief(MODEL, BENCHMARK)
    first, *_, last = (belief.see([cell.look()]) for _ in range(40))
    assert last.traits.size_doubt < first.traits.size_doubt / 4
    assert last.traits.foot == pytest.approx(table.glasses[0].foot, abs=3 * last.traits.size_doubt[0])


def test_a_touch_tells_the_width_that_the_camera_cannot_see():
    before, after = [], []
    for seed in range(8):
        cell = SimulatedCell(table := table_of("stemmed_glass", (seed, 0.48, -0.26)))
        true, tracked = table.glasses[0], Tracked()
        lookalikes = MODEL.catalogue.radii(2, np.array([true.height, true.widest, true.foot]))
        tip = float(first_touch(np.array(0.0), radii_at_jaw(true, BENCHMARK), BENCHMARK))
        felt = cell.push(Push(0, (0.42, -0.26), 0.0, 0.08, 0.0))
        for misses in (before, after):
            misses.append(
                abs(first_touch(np.array(0.0), tracked.radii(lookalikes, BENCHMARK)[3], BENCHMARK) - tip)
            )
            tracked.touches.append((0.0, felt.touched - 0.06, 0.0006))
    assert np.mean(after) < min(0.001, np.mean(before) / 2)


@pytest.mark.parametrize(("shift", "rolls"), [(0.0, False), (0.006, True)])
def test_a_glass_that_shifts_while_another_is_pushed_is_rolling(shift, rolls):
    tracked = Tracked()
    tracked.expect(np.zeros(2), spread=0.003, wobble=0.5)
    tracked.see(SIZES, np.zeros((4, 2)), NOISE, after_a_push=True)
    assert 0.05 < tracked.wobble < 0.5
    tracked.see(SIZES, np.full((4, 2), shift), NOISE, after_a_push=True)
    assert tracked.wobble > 0.9 if rolls else tracked.wobble < 0.02
    assert np.mean(tracked.places) == pytest.approx(shift)


def test_crowding_is_zero_when_the_widest_can_go_first_and_free_the_rest():
    widest, spread = np.array([0.1, 0.05]), np.zeros((3, 2))
    gaps = BENCHMARK.grip_room + np.array([0.03, 0.02, 0.01])  # The wide one needs 0.025, the other 0.05.
    xy = np.array([[(0, 0), (gap, 0)] for gap in gaps])
    in_turn, locked, tighter = crowding(xy, spread, widest, 0.0, BENCHMARK)
    assert in_turn < 0.01
    assert 2 < locked < tighter
