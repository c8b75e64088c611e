"""What the default planner asks of a search, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glass_planner.default.contact import Candidates
from glass_planner.default.forecast import Forecast, forecast
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.cell import CellFacts


@dataclass(frozen=True)
class Question:
    """Which push now?"""

    picture: Picture
    model: PushModel
    facts: CellFacts
    manner: Manner
    rng: np.random.Generator
    pushes_left: Ints
    """For each glass. At least one has some."""
    depth: int
    """Most pushes in a plan."""
    tally: Tally

    def candidates(self, target: Ints, actions: Floats) -> Candidates:
        """Pushes on the table as it is believed to stand."""
        xy, doubt = self.picture.xy[None], self.picture.aim_doubt[None]
        return Candidates(target, actions, xy.repeat(len(target), 0), doubt.repeat(len(target), 0))

    def forecast(self, pushes: Candidates, sieve: Sieve | None = None) -> Forecast:
        """Without a sieve, the pushes have passed before: they aren't counted, nor vetoed for a rounding."""
        limit = self.manner.topple_limit * (1 if sieve else 1.01) if self.manner.vetoes else None
        sieve = sieve or Sieve(Tally(len(self.picture.ids)), pushes.target)
        return forecast(pushes, self.picture, self.model, self.facts, limit, sieve)


@dataclass(frozen=True)
class Plan:
    push: Candidates
    """The first, alone."""
    length: int = 1


Search = Callable[[Question], Plan | None]
"""Gives None if nothing helps. The planner puts any other answer through the vetoes once more."""
