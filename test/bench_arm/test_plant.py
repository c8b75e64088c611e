from itertools import islice

import numpy as np
import pytest

from bench_arm import chance
from bench_arm.course import Course
from bench_arm.plant import Plant, PlantSettings


def luck(seed, runs):
    return np.array(list(islice(chance.gusts(seed, runs, 2), 100))), chance.start_jitter(seed, runs)


@pytest.mark.parametrize("runs", [range(1), range(99, 101), range(137, 420)])
def test_a_runs_luck_is_the_same_in_any_batch(runs):
    for alone, among in zip(luck(3, runs), luck(3, range(500)), strict=True):
        np.testing.assert_array_equal(alone, among.take(runs, axis=min(1, among.ndim - 1)))


def test_no_two_runs_steps_joints_or_seeds_share_a_gust():
    drawn = np.concatenate([part.ravel() for seed in (0, 1, 2**40) for part in luck(seed, range(300))])
    assert len(np.unique(drawn)) == len(drawn)
    assert drawn.mean() == pytest.approx(0, abs=0.01)
    assert drawn.std() == pytest.approx(1, abs=0.01)


def test_gusts_add_up_as_a_random_walk():
    plant = Plant.at_start(PlantSettings(gust=0.08), Course(), 0, range(4000))
    start = plant.pose
    for _ in range(100):
        plant.step(np.zeros_like(start))
    np.testing.assert_allclose((plant.pose - start).std(axis=0), 0.05 * 0.08 * 10, rtol=0.04)


def test_starts_scatter_along_y_alone():
    x, y = Course().cup(Plant.at_start(PlantSettings(), Course(), 0, range(4000)).pose)
    np.testing.assert_allclose(x, -0.5, atol=1e-6)
    assert (y.mean(), y.std()) == pytest.approx((0.55, 0.01), abs=5e-4)


def test_a_joint_halts_at_its_stop():
    course = Course(joint_limits=((-0.1, 0.1), (-1, 1)))
    plant = Plant(PlantSettings(gain=1, gust=0), course, np.zeros((1, 2)), iter(()))
    for _ in range(10):
        plant.step(np.array([[1.0, -1.0]]))
    np.testing.assert_allclose(plant.pose, [[0.1, -0.5]])
