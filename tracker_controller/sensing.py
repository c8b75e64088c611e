"""The arm's pose, from joint states in any order, from any number of drivers."""

import math
from collections.abc import Sequence

import numpy as np

from steadyhand_base.arrays import Floats
from tracker_controller.limits import Limits


class Senses:
    def __init__(self, limits: Limits) -> None:
        self.pose: Floats = np.full(len(limits.names), np.nan)
        """[rad]. It has no jump where a driver wraps a continuous joint, and is a new array each time."""
        self.turns: float | Floats = 0.0
        """`pose` less the driver's own angles [rad]."""
        self._limits = limits
        self._places = {name: place for place, name in enumerate(limits.names)}
        self._wraps = bool(limits.continuous.any())
        self._angles = [math.nan] * len(limits.names)
        self._seen = [-math.inf] * len(limits.names)

    def read(self, names: Sequence[str], positions: Sequence[float], now: float) -> None:
        """Take in a joint state. Other joints and positions that aren't finite are passed over."""
        if len(names) != len(positions):
            return
        for name, position in zip(names, positions, strict=True):
            if (place := self._places.get(name)) is not None and math.isfinite(position):
                self._angles[place], self._seen[place] = position, now
        pose = np.array(self._angles)
        if self._wraps:
            self.turns = self._limits.turns(self.pose - pose)
            self.turns[np.isnan(self.turns)] = 0
            pose += self.turns
        self.pose = pose

    def silent(self, since: float) -> list[str]:
        """The joints that have had no position since then."""
        if min(self._seen) >= since:
            return []
        return [name for name, seen in zip(self._places, self._seen, strict=True) if seen < since]
