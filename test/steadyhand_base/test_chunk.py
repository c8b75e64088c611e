import numpy as np
import pytest

from steadyhand_base.chunk import Chunk

ORIGIN = np.array([1.0, -2.0])
SPEEDS = np.array([[1.0, 0.0], [1.0, 0.0], [3.0, -2.0]])
OFFSETS = np.array([[0.1, 0.0], [0.2, 0.0], [0.5, -0.2]])


@pytest.mark.parametrize(
    ("kind", "values"), [("velocity", SPEEDS), ("relative", OFFSETS), ("absolute", ORIGIN + OFFSETS)]
)
def test_the_three_kinds_can_mean_one_motion(kind, values):
    chunk = Chunk(kind, values.copy(), 0.1, 0.0, ORIGIN.copy())
    np.testing.assert_allclose(chunk.targets(), ORIGIN + OFFSETS)
    np.testing.assert_allclose(chunk.speeds(), SPEEDS)
    np.testing.assert_array_equal(chunk.values, values)
    np.testing.assert_array_equal(chunk.origin, ORIGIN)


def test_the_arms_error_is_no_part_of_an_absolute_chunks_speed():
    chunk = Chunk("absolute", ORIGIN + OFFSETS, 0.1, 0.0, ORIGIN + 0.5)
    np.testing.assert_allclose(chunk.speeds(), SPEEDS)
