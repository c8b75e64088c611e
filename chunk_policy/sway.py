"""A policy that only rocks each joint, so that a log of the arm shows its delay, lag and gain."""

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.policy import Observation

_FREQUENCIES = np.array([0.19, 0.53, 1.31])  # [Hz] It takes more than one to tell delay from lag.
_SPREAD = 0.3  # The last joint is nearly this much faster than the first, so that no two move alike.
_EASE_SECONDS = 2.0


class Sway:
    """Absolute chunks of `period` [s] a step, within `amplitude` [rad] of the first pose that it saw."""

    def __init__(self, amplitude: float, period: float) -> None:
        self._amplitude = amplitude
        self._period = period
        self._centre: Floats | None = None
        self._first: Observation | None = None

    def infer(self, observation: Observation) -> Chunk:
        first = self._first = self._first or observation
        if self._centre is None:
            self._centre = first.pose
        times = observation.stamp - first.stamp + self._period * np.arange(1, observation.steps + 1)
        paces = np.linspace(1, 1 + _SPREAD, first.pose.shape[-1], endpoint=False)
        waves = np.sin(2 * np.pi * np.einsum("t,j,f->tjf", times, paces, _FREQUENCIES)).mean(axis=-1)
        eased = np.sin(np.pi / 2 * np.minimum(times / _EASE_SECONDS, 1))[:, None, None] ** 2
        targets = first.pose + eased * (self._centre + self._amplitude * waves[:, None] - first.pose)
        return Chunk("absolute", targets, self._period, observation.stamp, observation.pose)

    def reset(self) -> None:
        """It eases in again from wherever the arm has stopped, and keeps its centre."""
        self._first = None
