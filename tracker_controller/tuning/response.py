"""Where a servo goes under logged commands, exactly, at any times.

With velocity commands u, the speed obeys lag·v' = gain·u(t − delay) − v.
With position commands, the position obeys the same equation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dtbtrs

from steadyhand_base.arrays import Floats
from tracker_controller.tuning.record import CommandKind, Signal


@dataclass(frozen=True)
class Guess:
    """One account of a joint."""

    delay: float
    lag: float
    gain: float
    creep: float = 0.0
    """Speed with no command, as under a load."""
    limit: float | None = None
    """Where velocity commands are clipped, if they are."""
    ramps: float = 0.0
    """How far the command moves towards its next sample: 0 if it is held, and 1 if the log missed changes."""

    @property
    def servo(self) -> Floats:
        return np.array([self.delay, self.lag, self.gain])


class Response:
    """The position, up to a constant, of a servo with unit gain and no delay."""

    def __init__(self, command: Signal, kind: CommandKind, guess: Guess) -> None:
        self._kind, self._lag, self._time = kind, guess.lag, command.time
        level = command.value if guess.limit is None else np.clip(command.value, -guess.limit, guess.limit)
        span = np.diff(command.time)
        slope = guess.ramps * np.diff(level) / span
        self._level, self._slope = level, np.append(slope, 0.0)

        # Between samples the output decays towards the command less lag·slope: a bidiagonal system.
        decay = np.exp(-span / guess.lag)
        settled = level - guess.lag * self._slope
        band = np.ones((2, len(level)), order="F")
        band[1, :-1] = -decay
        pull = np.append(level[0], settled[:-1] * (1 - decay) + slope * span)
        self._transient = dtbtrs(band, pull, uplo="L", diag="U")[0] - settled
        self._area = np.append(0.0, np.cumsum((level[:-1] + slope * span / 2) * span))

    def __call__(self, time: Floats) -> Floats:
        last = np.maximum(np.searchsorted(self._time, time, side="right") - 1, 0)
        since = np.maximum(time - self._time[last], 0.0)
        level, slope = self._level[last], self._slope[last]
        lagged = level + slope * (since - self._lag) + self._transient[last] * np.exp(-since / self._lag)
        if self._kind == "position":
            return lagged
        return self._area[last] + (level + slope * since / 2) * since - self._lag * lagged
