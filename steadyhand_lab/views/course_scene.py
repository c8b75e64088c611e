"""The course as shapes: posts, the demonstrated path, and for each arm its cup, trail and live chunk."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.kinematics import tip
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.experiments.demonstrated import demonstrated_path
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.retrace import as_chunk
from steadyhand_lab.reports.page import COLOURS, INK, SOFT
from steadyhand_lab.views.shapes import Scene, Shape, disc, dots, line, solid

OLD_TRAILS = 10
_PIECE = 20  # Steps of a trail in one shape. Only the last piece changes, so little is sent again.
_PAINT = 0.001


def arm_height(place: int) -> float:
    """Arms share the course, each in a plane of its own above the posts [m]."""
    return 0.1 + 0.025 * place


class Arm:
    """Follows one arm's JointState and Chunk messages. A gap in the stamps begins a new run."""

    def __init__(self, trial: Trial, place: int) -> None:
        self.trial, self.colour, self._place = trial, COLOURS[trial.kind], place
        self._posts = trial.posts(trial.course)
        self._time = -math.inf
        self._trail: list[Floats] = []
        self._touches: list[Floats] = []
        self._old: deque[Shape] = deque(maxlen=OLD_TRAILS)
        self._plan: Floats | None = None

    def moved(self, state: Any) -> None:
        course, time = self.trial.course, to_seconds(state.header.stamp)
        if abs(time - self._time - course.dt) > course.dt / 2:
            if len(self._trail) > 1:
                self._old.append(line(self.colour, 0.002, self._trail, _PAINT, alpha=0.3))
            self._trail, self._touches = [], []
        self._time, cup = time, tip(course.links, np.array(state.position))
        self._trail.append(cup)
        if course.touches(self._posts, cup).any():
            self._touches.append(cup)

    def planned(self, chunk: Any) -> None:
        if not chunk.failure:
            course = self.trial.course
            self._plan = tip(course.links, as_chunk(0.0, chunk, course.dt).targets()[:, 0])

    def shapes(self, name: str) -> Scene:
        if not self._trail:
            return {}
        trail, z = self._trail, _PAINT * (2 + self._place)
        pieces = [trail[first : first + _PIECE + 1] for first in range(0, len(trail) - 1, _PIECE)]
        radius, height = self.trial.course.cup_radius, arm_height(self._place)
        return {
            f"{name}/earlier_runs": list(self._old),
            f"{name}/trail": [line(self.colour, 0.005, piece, z) for piece in pieces],
            f"{name}/touches": [dots(COLOURS["collision"], 0.016, self._touches, z)] if self._touches else [],
            f"{name}/chunk": [] if self._plan is None else [dots(self.colour, 0.006, self._plan, z)],
            f"{name}/cup": [disc(self.colour, trail[-1].tolist(), radius, z, height, alpha=0.35)],
        }


class CourseScene:
    def __init__(self, trials: Mapping[str, Trial]) -> None:
        self.arms = {name: Arm(trial, place) for place, (name, trial) in enumerate(trials.items())}
        trial = next(iter(trials.values()))
        course, posts = trial.course, trial.posts(trial.course).tolist()
        path = demonstrated_path(course).mean
        mat = (course.finish + 0.03, path[-1, 1], 0)
        self._fixed = {
            "mat": [solid("cube", COLOURS["success"], (0.06, 3 * course.swing, _PAINT), mat, alpha=0.3)],
            "demonstrated": [dots(INK, 0.003, path[::3], _PAINT)],
            "posts": [disc(SOFT, post, course.post_radius, 0, 0.08) for post in posts],
        }

    def shapes(self) -> Scene:
        return self._fixed | {
            group: shapes for name, arm in self.arms.items() for group, shapes in arm.shapes(name).items()
        }
