"""How runs are judged. The batch engine, the ROS graph and a replayed bag all come through here."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_lab.experiments.demonstrated import demonstrated_path
from steadyhand_lab.experiments.trial import Trial

Outcome = Literal["success", "collision", "timeout"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True, eq=False)
class Trace:
    """What happened in some runs of one trial. Whatever follows a run's finish is ignored."""

    poses: Floats
    """The pose before each step and after the last, (steps + 1, runs, joints) [rad]."""
    targets: Floats
    """`tracker.timeline.target` after each step, or the pose while that is None, (steps, runs, joints)."""
    began_chunk: Bools
    """`tracker.began_chunk` after each step, (steps,)."""


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry for each run."""

    outcome: Ints
    """An index into OUTCOMES."""
    end: Ints
    """The step at which it finished, or the last."""
    drift_squares: Floats
    """The sum over its `drift_count` measurements [m²]."""
    drift_count: Ints
    end_offset: Floats
    """The cup's height above the demonstrations' mean path at the end [m]."""
    jerk_squares: Floats
    """The cup's mean squared jerk [(m/s³)²]."""


def score(trial: Trial, trace: Trace) -> Scores:
    course = trial.course
    x, y = course.cup(trace.poses)
    last, runs = len(x) - 1, np.arange(x.shape[1])
    on_mat = x[: course.steps] > course.finish
    finished = on_mat.any(axis=0)
    end = np.where(finished, on_mat.argmax(axis=0), last)
    running = np.arange(last + 1)[:, None] <= end

    touching = np.zeros(x.shape, dtype=bool)
    for post_x, post_y in trial.posts(course).tolist():
        touching |= np.square(x - post_x) + np.square(y - post_y) < course.contact**2
    touched = (touching & running)[: course.steps].any(axis=0)

    jerk = np.square(np.diff(x, 3, axis=0)) + np.square(np.diff(y, 3, axis=0))
    drift_squares, drift_count = _drift(trial, trace, x, y, end)
    return Scores(
        outcome=np.where(touched, 1, np.where(finished, 0, 2)),
        end=end,
        drift_squares=drift_squares,
        drift_count=drift_count,
        end_offset=y[end, runs] - np.interp(x[end, runs], *demonstrated_path(course).mean.T),
        jerk_squares=_total(jerk * running[3:]) / np.maximum(end - 2, 1) * course.rate**6,
    )


def _drift(trial: Trial, trace: Trace, x: Floats, y: Floats, end: Ints) -> tuple[Floats, Ints]:
    """The gap to the last target where one chunk gives way to the next, or at the end if none does."""
    course = trial.course
    lead = trial.law(trial.servo(course)).lead  # The predictive law's targets are meant for this much later.
    seams = np.flatnonzero(trace.began_chunk[: max(len(x) - 1 - lead, 0)])[1:]
    meant_x, meant_y = course.cup(trace.targets[seams - 1])
    counted = (seams + lead)[:, None] < end
    squares = _total(counted * (np.square(x[seams + lead] - meant_x) + np.square(y[seams + lead] - meant_y)))
    count = counted.sum(axis=0)
    (whole,) = np.nonzero(count == 0)
    meant_x, meant_y = course.cup(trace.targets[np.maximum(end[whole] - 1 - lead, 0), whole])
    squares[whole] = np.square(x[end[whole], whole] - meant_x) + np.square(y[end[whole], whole] - meant_y)
    return squares, np.maximum(count, 1)


def _total(values: Floats) -> Floats:
    return values.sum(axis=0, dtype=np.float64)
