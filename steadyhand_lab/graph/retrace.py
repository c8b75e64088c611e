"""A run's trace, from the messages that passed between its nodes. Nothing here needs ROS."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.trial import Trial


def retrace(trial: Trial, start: float, poses: Floats, chunks: Iterable[Any]) -> tuple[Trace, bool]:
    """The trace of one run, and whether `chunks` held an answer to each of its requests.

    `poses` is (steps + 1, joints) [rad], from the time `start` [s] on. `chunks` are Chunk messages, live
    or from a bag, and those of other runs are passed over. The reference isn't sent over DDS, since it
    follows from the chunks: a tracker is taken through the run again to find it.
    """
    tracker, dt = trial.new_tracker(), trial.course.dt
    by_tick = {}
    for message in chunks:
        stamp = to_seconds(message.header.stamp) - start
        by_tick[round(stamp / dt) - tracker.law.lead] = stamp, message
    targets, began, whole = [], [], True
    for tick, pose in enumerate(poses[:-1, None]):
        asked = tracker.request(pose)
        if tick in by_tick:
            tracker.accept(as_chunk(*by_tick[tick], dt), after=trial.latency)
        elif asked:
            whole = False
        tracker.step(pose)
        targets.append(pose if tracker.timeline.target is None else tracker.timeline.target)
        began.append(tracker.began_chunk)
    return Trace(poses[:, None], np.array(targets), np.array(began)), whole


def as_chunk(stamp: float, message: Any, dt: float) -> Chunk:
    origin = np.array([message.origin])
    period = dt if np.isclose(message.rate * dt, 1, rtol=1e-9) else 1 / message.rate
    return Chunk(message.kind, np.reshape(message.values, (-1, *origin.shape)), period, stamp, origin)
