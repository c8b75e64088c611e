"""Turns a log into demonstrations: evenly stepped episodes, without the time spent standing still."""

from collections.abc import Iterator

import numpy as np

from chunk_policy.demonstrations import Demonstrations, Episode
from chunk_policy.lesson import Lesson
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_lab.logs.log import Log
from tracker_controller.tuning.record import Signal
from tracker_controller.tuning.windows import usual_period

MAX_NUMBERS = 50_000_000
FASTEST = 30.0
"""Unless a rate is asked for, a faster log is thinned to this [Hz]."""
_HOLE = 1.0  # [s] with no joint states ends an episode
_LEAST_TRAVEL = 0.01  # [rad]
_STILL = 0.03  # of the log's brisk speed
_STILL_OVER = 0.2  # [s]


def lesson_in(log: Log, rate: float | None = None) -> Lesson:
    """The joints that have commands, or all if none has, at `rate` [Hz].

    Logged velocity commands are kept. Otherwise a step's command is the speed that the joint had in it.
    """
    joints = list(log.commands or log.positions)
    logged = usual_period([signal.time for signal in log.positions[joints[0]]])
    if not logged > 0:
        raise InputError(f"{log.path} has too few samples to be a demonstration.")
    period = 1 / (rate or float(np.clip(round(1 / logged), 1, FASTEST)))
    spans = list(_spans(log, joints, max(_HOLE, 3 * logged)))
    if sum(end - start for _, start, end in spans) / period * len(joints) > MAX_NUMBERS:
        raise InputError(f"{log.path} comes to more than the limit of {MAX_NUMBERS:,} joint angles.")
    episodes = [
        _episode(log, joints, number, start + period * np.arange(steps + 1))
        for number, start, end in spans
        if (steps := int((end - start) / period + 1e-6))
    ]
    episodes = [episode for episode in episodes if np.ptp(episode.poses, axis=0).max() > _LEAST_TRAVEL]
    if not episodes:
        raise InputError(f"{log.path}: Not enough motion. It holds no demonstration, as the arm never moves.")
    return Lesson(joints, Demonstrations(_moving(episodes, period), period))


def _spans(log: Log, joints: list[str], hole: float) -> Iterator[tuple[int, float, float]]:
    """The episode, start and end of each stretch in which all the joints are logged."""
    for number, signals in enumerate(zip(*(log.positions[name] for name in joints), strict=True)):
        if all(len(signal.time) for signal in signals):
            first, last = max(each.time[0] for each in signals), min(each.time[-1] for each in signals)
            time = signals[0].time
            for part in np.split(time, 1 + np.flatnonzero(np.diff(time) > hole)):
                if (start := max(first, part[0])) < (end := min(last, part[-1])):
                    yield number, start, end


def _episode(log: Log, joints: list[str], number: int, time: Floats) -> Episode:
    poses = np.stack([_at(time, log.positions[name][number]) for name in joints], axis=1)
    commands = np.diff(poses, axis=0) / np.diff(time)[:, None]
    for place, name in enumerate(joints):
        if log.kinds.get(name) == "velocity" and len((sent := log.commands[name][number]).time):
            commands[:, place] = _mean_between(time, sent)
    posts = None if log.posts is None else log.posts[number]
    if posts is not None and not np.isfinite(posts).all():
        raise InputError(f"{log.path}: the first row of episode {number} lacks a post's position.")
    return Episode(poses, commands, posts)


def _on(time: Floats, signal: Signal) -> bool:
    """Such a signal is taken as it is, so that an export reads back to the last digit."""
    return len(time) == len(signal.time) and np.allclose(time, signal.time, rtol=0, atol=1e-6)


def _at(time: Floats, signal: Signal) -> Floats:
    return signal.value if _on(time, signal) else np.interp(time, *signal)


def _mean_between(time: Floats, sent: Signal) -> Floats:
    """The mean in each step of commands that hold until the next."""
    if _on(time, sent):
        return sent.value[:-1]
    edges = np.append(sent.time, max(time[-1], sent.time[-1]) + 1)
    travel = np.append(0.0, np.cumsum(sent.value * np.diff(edges)))
    return np.diff(np.interp(time, edges, travel)) / np.diff(time)


def _moving(episodes: list[Episode], period: float) -> list[Episode]:
    """A policy that sees only the pose can't count time, so it would stay in a pause for ever."""
    reach, moves = max(1, round(_STILL_OVER / period / 2)), []
    for episode in episodes:
        padded = np.pad(episode.poses, ((reach - 1, reach - 1), (0, 0)), mode="edge")
        moves.append(np.linalg.norm(padded[2 * reach - 1 :] - padded[: 1 - 2 * reach], axis=1))
    least = _STILL * np.quantile(np.concatenate(moves), 0.99)
    return [
        Episode(episode.poses[np.append(kept, kept[-1] + 1)], episode.commands[kept], episode.posts)
        for episode, move in zip(episodes, moves, strict=True)
        if len(kept := np.flatnonzero(move > least))
    ]
