"""How wide a glass is where the jaw meets it, judged by the training glasses that look most like it."""

from collections.abc import Mapping

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.cell import KINDS

LOOKALIKES = 48
KEPT_A_KIND = 1500
UNLIKENESS = np.array([1 / 0.01, 1 / 0.04, 1 / 0.15])
"""Weights of the height, the rim's width, and the foot's share of that width."""


class Catalogue:
    """`shapes` is [glasses, 4 + boxes]: kind, height, widest, foot, and the radius at each box of the jaw."""

    def __init__(self, shapes: Floats) -> None:
        self.shapes = shapes
        self._kinds = [shapes[shapes[:, 0] == kind, 1:] for kind in range(len(KINDS))]

    @classmethod
    def of(cls, rows: Mapping[str, np.ndarray]) -> "Catalogue":
        _, first = np.unique(rows["glass"], return_index=True)
        kept = np.concatenate(
            [first[rows["kind"][first] == kind][:KEPT_A_KIND] for kind in range(len(KINDS))]
        )
        columns = [rows[name][kept] for name in ("kind", "height", "widest", "foot", "radii")]
        return cls(np.column_stack(columns).astype(np.float32))

    def radii(self, kind: int, size: Floats) -> Floats:
        """[lookalikes, boxes]: radii that a glass of this height, widest and foot may have."""
        known = self._kinds[kind]
        unlike = (((_proportions(known) - _proportions(size)) * UNLIKENESS) ** 2).sum(axis=1)
        nearest = known[np.argsort(unlike, kind="stable")[:LOOKALIKES]]
        return nearest[:, 3:] / nearest[:, 1:2] * size[1]

    def knows(self, kind: int, size: Floats, slack: float) -> bool:
        """Whether the height, widest and foot are within `slack` [m] of the range that was trained on."""
        known = _proportions(self._kinds[kind])
        low, high = known.min(axis=0), known.max(axis=0)
        low[2], high[2] = low[2] * size[1], high[2] * size[1]
        return bool(((low - slack <= size) & (size <= high + slack)).all())


def _proportions(sizes: Floats) -> Floats:
    return np.stack([sizes[..., 0], sizes[..., 1], sizes[..., 2] / sizes[..., 1]], axis=-1)
