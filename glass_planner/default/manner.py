"""How the default planner goes about its work. Other values measure what each idea is worth."""

from dataclasses import dataclass

import numpy as np

from glass_planner.default.picture import Picture


@dataclass(frozen=True)
class Manner:
    looks: int = 0
    """Most looks a decision. 0 shares out the cell's budget."""
    depth: int = 2
    topple_limit: float = 0.006
    topple_cost: float = 50.0
    """In glasses left on the table."""
    take_sigmas: float = 2.8
    remembers: bool = True
    """Whether the belief outlives a decision."""
    feels: bool = True
    """Whether touches, forces and landings inform the belief."""
    glances: bool = True
    """Whether the jaw may meet a glass with its edge or its shoulder."""
    vetoes: bool = True
    """Whether the model may drop a push that geometry allows."""

    def take_spare(self, picture: Picture) -> float:
        """The room to spare before a glass is taken [m]: so many standard deviations of the room itself."""
        doubt = np.sqrt(2 * picture.xy_doubt.max() ** 2 + picture.traits.size_doubt.max() ** 2 / 4)
        return self.take_sigmas * float(doubt)
