import numpy as np
import pytest

from steadyhand_base.kinematics import jacobian, pose_at, reach, tip

ARMS = [(0.5, 0.5), (0.7, 0.2), (0.4, 0.3, 0.3), (0.2,) * 7]


def test_each_angle_is_measured_from_the_link_before():
    np.testing.assert_allclose(tip((2, 1), np.array([np.pi / 2, -np.pi / 2])), [1, 2])


@pytest.mark.parametrize("links", ARMS)
def test_the_jacobian_matches_finite_differences(links):
    poses = np.random.default_rng(0).uniform(-3, 3, (20, len(links)))
    slopes = [
        (tip(links, poses + step) - tip(links, poses - step)) / 2e-6 for step in 1e-6 * np.eye(len(links))
    ]
    np.testing.assert_allclose(jacobian(links, poses), np.stack(slopes, axis=-1), atol=1e-8)


@pytest.mark.parametrize("links", ARMS)
def test_pose_at_reaches_every_point_in_reach_with_the_elbow_positive(links):
    random = np.random.default_rng(1)
    angle, distance = random.uniform(-np.pi, np.pi, 50), random.uniform(*reach(links), 50)
    points = np.stack([distance * np.cos(angle), distance * np.sin(angle)], axis=1)
    poses = pose_at(links, points)
    np.testing.assert_allclose(tip(links, poses), points, atol=1e-9)
    assert (poses[:, 1:] >= 0).all()
