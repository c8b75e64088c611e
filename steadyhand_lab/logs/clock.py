"""Puts a bag's states and commands on one clock.

States have header stamps, which are precise but may be simulated time. Most commands have only the time at
which they were logged. A command is dated by the stamp of the states that were arriving just then, so that
the fitted delay is the one that a tracker sees, transport included.
"""

import numpy as np
from scipy.ndimage import median_filter

from steadyhand_base.arrays import Floats, Ints

_STEADIED_OVER = 101  # messages
_PAUSE = 60.0
"""Put in where stamps start again, as when a simulator is reset [s]."""


class Clock:
    def __init__(self, logged: Ints, stamps: Ints) -> None:
        """From a topic's log times and header stamps [ns]."""
        self._zero = logged[0]
        self._logged = (logged - self._zero) / 1e9
        steps = np.diff(stamps) / 1e9
        usable = np.count_nonzero(steps > 0) > len(steps) / 10 and stamps[1:].all()
        if usable:
            steps[steps < -max(0.5, 10 * np.median(steps))] = _PAUSE
        self.times: Floats = np.append(0.0, np.cumsum(steps)) if usable else self._logged
        """When each message was stamped [s], or logged if the stamps are empty."""
        self._behind = median_filter(self._logged - self.times, _STEADIED_OVER, mode="nearest")

    def arrivals(self) -> Ints:
        """The log times [ns], less the recorder's jitter."""
        return self._zero + np.round((self.times + self._behind) * 1e9).astype(np.int64)

    def date(self, logged: Ints) -> Floats:
        """Other messages' log times [ns], on this clock [s]."""
        since, order = (logged - self._zero) / 1e9, np.argsort(self._logged, kind="stable")
        drift = abs(self._behind[-1] - self._behind[0]) > 0.02 * np.ptp(self.times)
        if (
            drift and abs(len(logged) / len(self.times) - 1) < 0.02
        ):  # lock-step: one command answers each state
            return self.times[order][np.maximum(np.searchsorted(self._logged[order], since, "right") - 1, 0)]
        return since - np.interp(since, self._logged[order], self._behind[order])
