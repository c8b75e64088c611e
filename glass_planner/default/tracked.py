"""The evidence about one glass: its looks, its touches, and whether it is still rolling.

A glass that leaned can roll on the edge of its foot for a minute. No time passes between looks,
so that shows only as an odd landing, a blocked descent, or a shift during a later move.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logit

from glass_planner.default.evidence import likelihood, moments, quantiles
from glass_planner.default.features import WOBBLE_DOUBT
from glass_planner.geometry import first_touch
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import CellFacts

SHIFTED = 3.7
"""Standard deviations between old and new looks that show a glass to have moved."""
STILL_BY_LUCK = 0.05
"""The chance that a rolling glass is seen again where it was before a push."""
QUANTILES = np.array([0.96, 0.5, 0.04])


@dataclass
class Tracked:
    sizes: list[Floats] = field(default_factory=list)
    """Height, widest and foot, from every look."""
    places: list[Floats] = field(default_factory=list)
    """From the looks since it last moved."""
    touches: list[tuple[float, float, float]] = field(default_factory=list)
    """Its offset from the jaw's axis, how far past its centre the tip was, and the doubt of that."""
    pushed: bool = False
    wobble_odds: float = -np.inf
    """Log odds that it is rolling."""
    _due: tuple[Floats, float] | None = None

    @property
    def wobble(self) -> float:
        return float(expit(self.wobble_odds))

    def expect(self, xy: Floats, spread: float, wobble: float) -> None:
        """It has been pushed, and should be at `xy`."""
        self.pushed, self.wobble_odds, self._due = True, float(logit(wobble)), (xy, spread)
        self.places.clear()

    def suspect(self) -> None:
        """It isn't where it was thought to be."""
        self.wobble_odds = 3.0
        self.places.clear()

    def see(self, sizes: Floats, places: Floats, noise: float, after_a_push: bool) -> None:
        here = places.mean(axis=0)
        if self._due is not None:
            miss, spread = here - self._due[0], self._due[1] + noise
            self.wobble_odds += (
                likelihood(miss, np.hypot(spread, WOBBLE_DOUBT)) - likelihood(miss, spread)
            ).sum()
            self._due = None
        elif self.places:
            shift = np.linalg.norm(np.mean(self.places, axis=0) - here)
            if shift <= SHIFTED * noise * np.sqrt(1 / len(self.places) + 1 / len(places)):
                self.wobble_odds += np.log(STILL_BY_LUCK) * after_a_push
            elif self.pushed:
                self.suspect()
            else:
                self.places.clear()
        self.sizes.extend(sizes)
        self.places.extend(places)

    def radii(self, lookalikes: Floats, facts: CellFacts) -> Floats:
        """[5, boxes]: the mean, the standard deviation, and the three `QUANTILES`, given its touches."""
        weights = np.zeros(len(lookalikes))
        for offset, tip, doubt in self.touches:
            weights += likelihood(
                np.minimum(first_touch(np.array(offset), lookalikes, facts), 1) - tip, doubt
            )
        return np.vstack([*moments(lookalikes, weights), quantiles(lookalikes, weights, QUANTILES)])
