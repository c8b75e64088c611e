import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from bench_arm.course import Course
from chunk_policy.bins import binned
from chunk_policy.demonstrations import Demonstrations, Episode
from chunk_policy.grid import FrameGrid
from chunk_policy.nearest import NearestFrame
from chunk_policy.settings import PolicySettings
from steadyhand_base.policy import Observation
from steadyhand_lab.experiments.demonstrated import demonstrations


def assert_exact(frames, poses):
    distances = cdist(poses, frames)
    found = FrameGrid(frames).nearest(poses)
    np.testing.assert_allclose(distances[range(len(poses)), found], distances.min(axis=1), rtol=1e-12)


@pytest.mark.parametrize("spread", [0, 0.003, 0.05, 1, 100])
def test_the_grid_is_exact_on_near_and_far_from_the_demonstrations(spread):
    frames = demonstrations(Course()).frames
    assert_exact(frames, frames + spread * np.random.default_rng(0).standard_normal(frames.shape))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1), st.sampled_from([1e-3, 1, 1e3])
)
def test_the_grid_is_exact_with_doubled_and_lined_up_frames(points, scale):
    lattice = np.mgrid[-10:10:0.25, -10:10:0.25].reshape(2, -1).T.copy()
    assert_exact(scale * np.array(points, float), scale * lattice)


def episode(start, commands):
    commands = np.array(commands, float)
    return Episode(start + 0.1 * np.cumsum([[0, 0], *commands], axis=0), commands)


@pytest.mark.parametrize("bulk", [False, True])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("velocity", [[2, 0], [3, -1], [0, 0], [0, 0]]),
        ("relative", [[0.2, 0], [0.5, -0.1], [0.5, -0.1], [0.5, -0.1]]),
        ("absolute", [[5.3, 5], [5.6, 4.9], [5.6, 4.9], [5.6, 4.9]]),
    ],
)
def test_it_copies_what_followed_and_then_rests(kind, expected, bulk):
    moves = [[1, 0], [2, 0], [3, -1]]
    shown = Demonstrations([episode(0, [[9, 9]]), episode(5, moves), episode(-5, moves)], 0.1)
    policy = NearestFrame(shown, PolicySettings(kind=kind), bulk)
    for steps in (1, 4):
        chunk = policy.infer(Observation(np.array([[5.12, 5.01]]), 2.0, steps))
        np.testing.assert_allclose(chunk.values[:, 0], expected[:steps], atol=1e-12)
        assert (chunk.kind, chunk.stamp, chunk.period) == (kind, 2.0, 0.1)


def test_bins_round_to_their_middle():
    targets, seen = np.array([[0.1, -3.0], [1.0, 2.0]]), np.array([[0.0, -4.0], [1.0, 4.0]])
    np.testing.assert_allclose(
        binned(targets, PolicySettings(bins=4), seen), np.pi / 4 * np.array([[1, -3], [1, 3]])
    )
    own = PolicySettings(bins=4, bin_range="joint")
    np.testing.assert_allclose(binned(targets, own, seen), [[0.125, -3], [0.875, 3]])
