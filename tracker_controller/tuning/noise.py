"""Ways to weigh a misfit, chiefly by what its own past does not foretell.

Under feedback the command carries the joint's noise, and plain least squares finds the controller in place
of the joint. What the past can't foretell has not reached the command yet, so a fit on that is unbiased.
The forecast is a weighted sum of memories of several lengths: it covers encoder noise, gusts and loads.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.signal import butter, lfilter, sosfilt

from steadyhand_base.arrays import Floats

KEPT = np.array([0.0, 0.5, 0.8, 0.94, 0.985, 1.0])
"""How much of itself each memory keeps from one sample to the next."""


def memories(steps: Floats) -> Floats:
    """(memories, ...): fading sums of the steps before each one, along the last axis."""
    return np.stack([lfilter([0.0, 1.0], [1.0, -kept], steps) for kept in KEPT])


@dataclass(frozen=True)
class Weighting:
    """A filter on steps of position. With no forecast it compares step with step, as suits gusts alone."""

    forecast: Floats = field(default_factory=lambda: np.zeros(len(KEPT)))
    """The weight of each memory."""
    low_pass: Floats | None = None

    def __call__(self, steps: Floats) -> Floats:
        left = lfilter(*self._filter, steps)
        return left if self.low_pass is None else sosfilt(self.low_pass, left)

    @cached_property
    def _filter(self) -> tuple[Floats, Floats]:
        """A step less its forecast, over a common denominator: one pass costs what each memory would."""
        above = below = np.ones(1)
        for kept, weight in zip(KEPT, self.forecast, strict=True):
            if weight:
                above = np.convolve(above, [1.0, -kept]) - np.convolve(below, [0.0, weight])
                below = np.convolve(below, [1.0, -kept])
        return above, below

    def within_band_of(self, steps: Floats) -> "Weighting":
        """Also leave out what is much faster than this motion, such as a command's sampling errors."""
        weighed = self(steps)
        power = np.cumsum((np.abs(np.fft.rfft(weighed * np.hanning(steps.shape[-1]))) ** 2).sum(axis=0))
        cut = 3 * (1 + np.searchsorted(power, 0.9 * power[-1])) / len(power)
        return replace(self, low_pass=butter(3, cut, output="sos")) if cut < 0.8 else self


def by_path(period: float) -> Weighting:
    """Compares paths over about the last half second, which is what a tracker cares for."""
    forecast = np.zeros(len(KEPT))
    nearest = np.argmin(np.abs(np.log((1 - KEPT[:-1]) * 0.5 / period)))
    forecast[nearest] = -KEPT[nearest]
    return Weighting(forecast)
