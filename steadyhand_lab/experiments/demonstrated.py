"""The bench's own demonstrations, and the path that they trace."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bench_arm.course import Course, Layout
from bench_arm.expert import START_OFFSETS, demonstrate
from chunk_policy.demonstrations import Demonstrations, Episode
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.kinematics import jacobian, tip


@lru_cache(maxsize=32)
def demonstrations(course: Course) -> Demonstrations:
    """The expert's 20 runs, recorded before any shift or tilt."""
    posts = Layout().posts(course)
    runs = demonstrate(course, posts, course.jitter * START_OFFSETS)
    shown = Demonstrations([Episode(poses, commands, posts) for poses, commands in runs], course.dt)
    _require_clear(course, shown, posts)
    return shown


def _require_clear(course: Course, shown: Demonstrations, posts: Floats) -> None:
    cups = tip(course.links, shown.poses)
    for index, post in enumerate(posts):
        if np.linalg.norm(cups - post, axis=1).min() < course.contact:
            stops = np.array(course.joint_limits or np.nan).T
            stopped = np.flatnonzero((shown.extremes == stops).any(axis=0))
            cure = f"Widen joint_limits[{stopped[0]}]" if len(stopped) else "Raise swing, or lower look_ahead"
            raise InputError(f"course: the expert itself touches posts[{index}]. {cure}.")


@dataclass(frozen=True, eq=False)
class DemonstratedPath:
    cups: Floats
    """Every position of the cup in every demonstration, (points, 2) [m]."""
    mean: Floats
    """The mean height at evenly spaced x, (points, 2) [m]."""
    lever: float
    """How far the cup moves for a radian of error in each joint, added in quadrature [m/rad]."""
    stride: float
    """How far the cup moves in a step [m]."""
    steps: float
    """The mean length of a demonstration."""

    def clearance(self, posts: Floats, contact: float) -> float:
        """The closest that any demonstration comes to touching a post [m]."""
        return float(min(np.linalg.norm(self.cups - post, axis=1).min() for post in posts) - contact)


@lru_cache(maxsize=32)
def demonstrated_path(course: Course) -> DemonstratedPath:
    shown = demonstrations(course)
    paths = [tip(course.links, episode.poses) for episode in shown.episodes]
    x = np.linspace(course.start[0], max(path[-1, 0] for path in paths), 400)
    return DemonstratedPath(
        cups=np.concatenate(paths),
        mean=np.stack([x, np.mean([np.interp(x, *path.T) for path in paths], axis=0)], axis=1),
        lever=float(np.linalg.norm(jacobian(course.links, shown.frames), axis=(1, 2)).mean()),
        stride=float(
            np.linalg.norm(np.concatenate([np.diff(path, axis=0) for path in paths]), axis=1).mean()
        ),
        steps=len(shown.frames) / len(paths),
    )
