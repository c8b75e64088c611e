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
    """Drift is the cup's gap to the last target where one chunk gives way to the next, or at the end of
    a run in which none does. Jerk counts from the first command to act, since a start from rest is no seam.
    """
    from steadyhand_lab.experiments.referee import judge

    course = trial.course
    links, posts, poses, targets = (
        np.ascontiguousarray(each, np.float32)
        for each in (course.links, trial.posts(course), trace.poses, trace.targets)
    )
    lead = trial.law(trial.servo(course)).lead  # The predictive law's targets are meant for this much later.
    seams = np.flatnonzero(trace.began_chunk[: max(len(targets) - lead, 0)])[1:]
    meant_at = np.full(len(poses), -1)
    meant_at[seams + lead] = seams - 1
    still = trial.latency + trial.delay
    end, finished, gap, drift, jerk = judge(
        links, posts, np.float32(course.finish), poses, targets, meant_at, course.steps, still
    )

    runs = np.arange(len(end))
    x, y = course.cup(poses[end, runs])
    meant_x, meant_y = course.cup(targets[np.maximum(end - 1 - lead, 0), runs])
    drift_count = np.searchsorted(seams + lead, end)
    return Scores(
        outcome=np.where(gap < course.contact**2, 1, np.where(finished, 0, 2)),
        end=end,
        drift_squares=np.where(drift_count, drift, (x - meant_x) ** 2 + (y - meant_y) ** 2).astype(float),
        drift_count=np.maximum(drift_count, 1),
        end_offset=y - np.interp(x, *demonstrated_path(course).mean.T),
        jerk_squares=jerk.astype(float) / np.maximum(end - still - 2, 1) * course.rate**6,
    )
