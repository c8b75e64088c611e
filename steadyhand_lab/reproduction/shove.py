"""Loop gain, measured as on a robot: shove the arm, and see how much of the shove is left."""

import itertools
from collections.abc import Iterator

import numpy as np

from bench_arm.plant import Plant
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.kinematics import tip
from steadyhand_lab.experiments.simulation import drive
from steadyhand_lab.experiments.trial import Trial

SHOVE = 0.012  # [rad]
_MOMENTS = 16 * np.arange(1, 10) + 8  # The middle of a chunk of 16, all along the course.


def shove_left(trial: Trial, steps: int) -> Floats:
    """The cup's distance from the same run unshoved, as a share of the shove, (steps + 1, runs).

    Each run is shoved once. The shove is its only gust.
    """
    course = trial.course
    start = trial.new_plant(range(trial.runs)).pose
    moments = np.resize(_MOMENTS, trial.runs)
    cups = []
    for size in (0.0, SHOVE):
        settings = trial.model_copy(update={"gust": size / course.dt})
        (trace,) = drive(Plant(settings, course, start, _once(moments)), [trial])
        cups.append(
            tip(course.links, trace.poses[moments + np.arange(steps + 1)[:, None], range(trial.runs)])
        )
    apart = np.linalg.norm(cups[1] - cups[0], axis=-1)
    return apart / apart[0]


def _once(moments: Ints) -> Iterator[Floats]:
    return ((moments == step)[:, None].astype(float) for step in itertools.count(1))
