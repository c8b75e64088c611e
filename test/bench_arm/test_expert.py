import numpy as np
import pytest

from bench_arm.course import Course, Layout
from bench_arm.expert import START_OFFSETS, demonstrate, path_height

COURSE = Course()
POSTS = Layout().posts(COURSE)


def test_a_layout_tilts_about_the_middle_post():
    posts = Layout(shift=0.02, tilt=0.1).posts(COURSE)
    np.testing.assert_allclose(posts[:, 0], [-0.3, -0.1, 0.1, 0.3, 0.5])
    np.testing.assert_allclose(posts[:, 1], [0.53, 0.55, 0.57, 0.59, 0.61])


def test_the_path_weaves_through_the_posts():
    x = np.array([-0.5, -0.4, -0.3, -0.25, -0.1, 0.5, 0.55, 0.6])
    bulge = 0.1 * np.sqrt(0.5)
    expected = 0.55 + np.array([0, bulge, 0.1, bulge, -0.1, 0.1, bulge, 0])
    np.testing.assert_allclose(path_height(COURSE, POSTS, x), expected)


def test_demonstrations_are_their_commands_added_up_and_end_on_the_mat():
    runs = demonstrate(COURSE, POSTS, 0.01 * START_OFFSETS)
    assert np.mean([len(commands) for _, commands in runs]) == pytest.approx(184, abs=0.5)
    for poses, commands in runs:
        np.testing.assert_allclose(np.diff(poses, axis=0), 0.05 * commands, atol=1e-12)
        assert COURSE.finished(poses).tolist() == [False] * len(commands) + [True]


def test_a_demonstration_is_the_same_alone_and_among_other_layouts():
    layouts = np.array([Layout(shift=shift, tilt=-2 * shift).posts(COURSE) for shift in (-0.1, 0, 0.08)])
    offsets = np.array([0.01, 0, -0.02])
    for posts, offset, together in zip(layouts, offsets, demonstrate(COURSE, layouts, offsets), strict=True):
        np.testing.assert_equal(demonstrate(COURSE, posts, offset[None]), [together])
