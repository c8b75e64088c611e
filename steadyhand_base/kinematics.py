"""A planar arm with its base at the origin. Each angle is measured from the link before it."""

from collections.abc import Sequence

import numpy as np

from steadyhand_base.arrays import Floats


def tip_xy(links: Sequence[float], pose: Floats) -> tuple[Floats, Floats]:
    """The tip's x and y [m] for poses (..., joints) [rad], in the poses' own precision."""
    heading = pose[..., 0].copy()
    x, y = links[0] * np.cos(heading), links[0] * np.sin(heading)
    for joint in range(1, len(links)):
        heading += pose[..., joint]
        x += links[joint] * np.cos(heading)
        y += links[joint] * np.sin(heading)
    return x, y


def tip(links: Sequence[float], pose: Floats) -> Floats:
    """The tip as a point, (..., 2) [m]."""
    return np.stack(tip_xy(links, pose), axis=-1)


def jacobian(links: Sequence[float], pose: Floats) -> Floats:
    """How the tip moves with each joint, (..., 2, joints) [m/rad]."""
    heading = np.cumsum(pose, axis=-1)
    swing = np.stack([-np.sin(heading), np.cos(heading)], axis=-2) * np.asarray(links)
    return np.cumsum(swing[..., ::-1], axis=-1)[..., ::-1]


def reach(links: Sequence[float]) -> tuple[float, float]:
    """The nearest and the farthest distance from the base at which `pose_at` can put the tip [m]."""
    upper, fore = _halves(links)
    return abs(upper - fore), upper + fore


def pose_at(links: Sequence[float], point: Floats) -> Floats:
    """The pose (..., joints) with the tip at `point` (..., 2), or as near to it as the arm reaches.

    Only the base and the middle joint turn, and the middle one's angle is positive.
    """
    upper, fore = _halves(links)
    x, y = point[..., 0], point[..., 1]
    elbow = np.arccos(np.clip((x * x + y * y - upper**2 - fore**2) / (2 * upper * fore), -1, 1))
    pose = np.zeros((*point.shape[:-1], len(links)))
    pose[..., 0] = np.arctan2(y, x) - np.arctan2(fore * np.sin(elbow), upper + fore * np.cos(elbow))
    pose[..., len(links) // 2] = elbow
    return pose


def _halves(links: Sequence[float]) -> tuple[float, float]:
    middle = len(links) // 2
    return sum(links[:middle]), sum(links[middle:])
