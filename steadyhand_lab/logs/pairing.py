"""Works out, from the motion, what a log doesn't say: a command's joint, and its kind."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from steadyhand_base.errors import InputError
from tracker_controller.tuning.record import CommandKind, Signal

Episodes = Sequence[Signal]
_SAMPLES = 20_000
_CLEARLY = 0.1
"""How much more alike a command must be to another joint than to the one in its place."""


def likeness(positions: Episodes, commands: Episodes) -> dict[CommandKind, float]:
    """From 0 to 1: how much the commands look like the joint's position soon after, and like its speed."""
    found: dict[CommandKind, float] = {"position": 0.0, "velocity": 0.0}
    stride = 1 + sum(len(command.time) for command in commands) // _SAMPLES
    pairs = [pair for pair in zip(positions, commands, strict=True) if len(pair[0].time)]
    for later in (0.0, 0.1, 0.2, 0.4):
        rows = [
            [
                command.value[::stride],
                *(np.interp(command.time[::stride] + later + span, *position) for span in (0, 0.1)),
            ]
            for position, command in pairs
        ]
        told, before, after = np.concatenate(rows, axis=1) if rows else np.zeros((3, 0))
        for kind, motion in zip(found, (after, after - before), strict=True):
            if len(told) > 2 and told.std() > 1e-9 and motion.std() > 1e-9:
                found[kind] = max(found[kind], abs(float(np.corrcoef(told, motion)[0, 1])))
    return found


def joints_of(commands: list[Episodes], positions: dict[str, Episodes], source: str) -> list[str]:
    """The joint of each unnamed command. A controller's order is often not that of the joint states."""
    names = list(positions)
    if len(commands) > len(names):
        raise InputError(
            f"{source} has {len(commands)} values for {len(names)} joints: {', '.join(names)}. "
            "Name its values in order with --joints."
        )
    score = np.array([[max(likeness(positions[name], one).values()) for name in names] for one in commands])
    in_place = _CLEARLY * np.eye(*score.shape)
    return [names[place] for place in linear_sum_assignment(score + in_place, maximize=True)[1]]
