"""Where a search begins: among the pushes that are safe for a glass and move it, whatever their heading.

For a glass that tips easily these lie on thin ridges, which uniform draws seldom hit.
"""

import numpy as np

from glass_planner.default.features import TRAVELS
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from steadyhand_base.arrays import Floats, Ints

GRID = np.array([36, 9])
"""Offsets and travels tried on each glass."""
MOVES = (0.0007, 0.015)
"""Between these lengths, a push that moves the glass further is drawn more often."""
LEAST_SHARE = 1e-9


class Menu:
    def __init__(
        self, picture: Picture, model: PushModel, widest_offset: Floats, topple_limit: float
    ) -> None:
        self._widest_offset = widest_offset
        self._cells = np.indices(GRID.tolist()).reshape(2, -1).T
        glass = np.arange(len(widest_offset)).repeat(len(self._cells))
        offset, travel = self._pushes(glass, np.tile(self._cells + 0.5, (len(widest_offset), 1)))
        said = model.predict(picture.traits[glass], offset, picture.aim_doubt[glass], travel)
        useful = (np.linalg.norm(said.move, axis=1).clip(*MOVES) / MOVES[1]) ** 1.5
        weights = useful / (1 + (said.topple / topple_limit) ** 2) + LEAST_SHARE
        below = weights.reshape(len(widest_offset), -1).cumsum(axis=1)
        self._below = (below / below[:, -1:] + np.arange(len(below))[:, None]).ravel()

    def draw(self, glass: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """An offset to the left and a travel for each of these glasses."""
        cell = np.searchsorted(self._below, glass + rng.random(glass.shape)) % len(self._cells)
        return self._pushes(glass, self._cells[cell] + rng.random((*glass.shape, 2)))

    def _pushes(self, glass: Ints, on_grid: Floats) -> tuple[Floats, Floats]:
        across, along = np.moveaxis(on_grid / GRID, -1, 0)
        return across * self._widest_offset[glass], TRAVELS[0] + (TRAVELS[1] - TRAVELS[0]) * along**1.3
