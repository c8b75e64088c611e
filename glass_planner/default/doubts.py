"""Blurs the training data's true glasses as a belief would, and says by how much.

The networks are given each standard deviation. So their topple chance already allows for what
the planner doesn't know, and a search can't find safety in a lucky reading.
"""

from collections.abc import Mapping

import numpy as np

from glass_planner.default.features import FRICTION_PRIOR, Traits
from glass_planner.default.waists import Catalogue
from steadyhand_base.arrays import Floats

SIZE_DOUBTS = (0.0003, 0.003)
OFFSET_DOUBTS = (0.0003, 0.006)
TOUCH_DOUBTS = (0.0005, 0.004)
FRICTION_DOUBTS = (0.01, 0.08)
THINNEST_WAIST = 0.003
UNTOUCHED_SHARE = 0.5
UNKNOWN_FRICTION_SHARE = 0.2


def waist_priors(rows: Mapping[str, np.ndarray], catalogue: Catalogue) -> Floats:
    """[rows, 2]: mean and standard deviation of each glass's waist before it is touched."""
    _, first, back = np.unique(rows["glass"], return_index=True, return_inverse=True)
    sizes = np.column_stack([rows[name][first] for name in ("height", "widest", "foot")])
    waists = [
        catalogue.radii(kind, size)[:, 0] for kind, size in zip(rows["kind"][first], sizes, strict=True)
    ]
    return np.array([(each.mean(), each.std()) for each in waists])[back]


def exact(rows: Mapping[str, np.ndarray], friction_doubt: float) -> Traits:
    """The true glasses, as seen by a belief with little doubt."""
    same = np.ones(len(rows["kind"]))
    return Traits(
        **{name: rows[name] for name in ("kind", "height", "widest", "foot", "friction", "stray")},
        size_doubt=0.0005 * same,
        waist=rows["radii"][:, 0],
        waist_doubt=0.0005 * same,
        friction_doubt=friction_doubt * same,
    )


def blurred(
    rows: Mapping[str, np.ndarray], waists: Floats, rng: np.random.Generator
) -> tuple[Traits, Floats, Floats]:
    """Believed traits, offsets, and the offsets' doubts."""
    count = len(rows["kind"])

    def doubt(span: tuple[float, float], skew: float = 1.0) -> Floats:
        return span[0] * (span[1] / span[0]) ** (rng.random(count) ** skew)

    def posterior(
        true: Floats, mean: Floats | float, spread: Floats | float, noise: Floats, unseen: float
    ) -> tuple:
        trust = spread**2 / (spread**2 + noise**2) * (rng.random(count) >= unseen)
        return mean + trust * (rng.normal(true, noise) - mean), spread * np.sqrt(1 - trust)

    size_doubt, offset_doubt = doubt(SIZE_DOUBTS, 2), doubt(OFFSET_DOUBTS, 2.5)
    height, widest, foot = (
        rng.normal(rows[name], share * size_doubt)
        for name, share in (("height", 0.5), ("widest", 1), ("foot", 1))
    )
    waist, waist_doubt = posterior(
        rows["radii"][:, 0], waists[:, 0], waists[:, 1], doubt(TOUCH_DOUBTS), UNTOUCHED_SHARE
    )
    friction, friction_doubt = posterior(
        rows["friction"], *FRICTION_PRIOR, doubt(FRICTION_DOUBTS), UNKNOWN_FRICTION_SHARE
    )
    waist = waist.clip(min=THINNEST_WAIST) * widest / rows["widest"]
    traits = Traits(
        rows["kind"],
        height,
        widest,
        foot,
        size_doubt,
        waist,
        waist_doubt,
        friction,
        friction_doubt,
        rows["stray"],
    )
    return traits, rng.normal(rows["offset"], offset_doubt), offset_doubt
