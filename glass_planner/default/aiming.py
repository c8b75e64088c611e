"""Aims new training pushes where a search would go: at pushes that look safe, and move the glass."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from glass_planner.default.doubts import exact
from glass_planner.default.features import TRAVELS
from glass_planner.default.model import PushModel
from steadyhand_base.arrays import Floats

TRIED = 256
TEMPTING = 0.15
DOUBTFUL = 0.002
"""Pushes with a topple chance between these two teach the veto the most."""
FAR_ENOUGH = 0.015


def tempting_pushes(
    model: PushModel, glass: Mapping[str, Any], widest_offset: float, count: int, rng: np.random.Generator
) -> Floats:
    """[count, 2]: offsets and travels for a glass, given as one row of the training data."""
    pushes = rng.uniform((0, TRAVELS[0]), (widest_offset, TRAVELS[1]), (TRIED, 2))
    traits = exact({name: np.array([value]) for name, value in glass.items()}, friction_doubt=0.025)
    said = model.predict(
        traits[np.zeros(TRIED, dtype=int)], pushes[:, 0], np.full(TRIED, 0.0005), pushes[:, 1]
    )
    useful = np.linalg.norm(said.move, axis=1).clip(0.001, FAR_ENOUGH).astype(float) ** 1.7
    weights = useful * np.where(said.topple > TEMPTING, 0.01, np.where(said.topple > DOUBTFUL, 3, 1))
    return pushes[rng.choice(TRIED, count, replace=False, p=weights / weights.sum())]
