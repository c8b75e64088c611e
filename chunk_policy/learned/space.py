"""The coordinates in which the network sees the arm and draws its path."""

from dataclasses import dataclass

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.kinematics import pose_at, tip


@dataclass(frozen=True)
class Space:
    """With `links`, points are positions of the tip [m], and the network sees only the posts from there.

    That is why a few layouts are enough: to the network, a shifted layout is one that it has seen.
    Without `links`, points are poses [rad], and any posts are seen beside them.
    """

    links: tuple[float, ...] = ()

    def point(self, pose: Floats) -> Floats:
        return tip(self.links, pose) if self.links else pose

    def pose(self, point: Floats, near: Floats) -> Floats:
        """The pose with the arm at `point`, within half a turn of `near`."""
        if not self.links:
            return point
        pose = pose_at(self.links, point)
        return pose - 2 * np.pi * np.round((pose - near) / (2 * np.pi))

    def inputs(self, point: Floats, posts: Floats) -> Floats:
        """(runs, inputs), from points (runs, coordinates) and posts (runs, posts, 2)."""
        if self.links:
            return (posts - point[:, None]).reshape(len(point), -1)
        return np.concatenate([point, posts.reshape(len(point), -1)], axis=1)
