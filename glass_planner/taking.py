"""Which glasses can be taken now."""

import numpy as np

from glass_planner.decisions import Take
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.cell import CellFacts


def with_room(ids: Ints, xy: Floats, widest: Floats, spare: float | Floats, facts: CellFacts) -> list[Take]:
    """Those with at least `spare` [m] more room than they need."""
    room = facts.room(xy, widest).min(axis=1, initial=np.inf)
    return [
        Take(int(ids[row]), float(room[row]) if len(ids) > 1 else None)
        for row in np.flatnonzero(room >= spare)
    ]
