"""Moments from the clearing of a table, in which recorded glasses stand in for the table's own."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glass_planner.default.contact import THINNEST
from glass_planner.default.doubts import blurred, waist_priors
from glass_planner.default.picture import Picture
from glass_planner.default.waists import Catalogue
from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import BENCHMARK as FACTS

SCENES = 48
"""On one table."""
ALIKE = 15
"""A stand-in is within so many places of the glass, in order of width."""
KEPT_SHARE = 0.1
"""Of the glasses that could be taken without a push."""
SHIFTED_SHARE = 0.35
SHIFT = 0.018
"""So many glasses stand about this far from the table's own places, as if pushed before [m]."""
CLEAR = 0.002
XY_DOUBT = 0.00045
ROLLING_SHARE = 0.3
WAIST_SIGMAS = np.array([1.75, 0, -1.75])


@dataclass(frozen=True)
class Scenes:
    glasses: Ints
    """Their numbers in the cast."""
    picture: Picture
    xy: Floats
    """[scenes, glasses, 2]"""
    target: Ints
    pushes_left: Ints


class Cast:
    """The recorded glasses. `rows` has each one's pushes together."""

    def __init__(self, rows: Mapping[str, np.ndarray]) -> None:
        order = np.lexsort([rows["glass"], rows["widest"]])
        self.rows = rows = {name: column[order] for name, column in rows.items()}
        self._first = np.flatnonzero(np.diff(rows["glass"], prepend=-1))
        self._count = np.diff(self._first, append=len(order))
        self._glasses = {name: column[self._first] for name, column in rows.items()}
        self._waists = waist_priors(self._glasses, Catalogue.of(rows))

    def any_push(self, glasses: Ints, rng: np.random.Generator) -> Ints:
        """For each glass, the row of one of its pushes."""
        return self._first[glasses] + rng.integers(self._count[glasses])

    def scenes(self, kind: int, xy: Floats, widest: Floats, rng: np.random.Generator) -> Scenes:
        left = _stuck(xy, widest) | (rng.random(len(xy)) < KEPT_SHARE)
        alike = np.flatnonzero(self._glasses["kind"] == kind)
        place = np.searchsorted(self._glasses["widest"][alike], widest[left])
        glasses = alike[rng.integers((place - ALIKE).clip(0), (place + ALIKE).clip(max=len(alike)))]
        picture = self._picture(glasses, xy[left], rng)
        target, pushes = (rng.integers(most, size=SCENES) for most in (len(glasses), FACTS.pushes_per_glass))
        return Scenes(glasses, picture, _shifted(picture, rng), target, pushes + 1)

    def _picture(self, glasses: Ints, xy: Floats, rng: np.random.Generator) -> Picture:
        """As a belief would have them."""
        truth = {name: column[glasses] for name, column in self._glasses.items()}
        traits, _, doubt = blurred(truth, self._waists[glasses], rng)
        radii = truth["radii"][None].repeat(len(WAIST_SIGMAS), 0)
        radii[..., 0] = (traits.waist + WAIST_SIGMAS[:, None] * traits.waist_doubt).clip(min=THINNEST)
        same, rolling = np.full(len(glasses), XY_DOUBT), rng.random(len(glasses)) < ROLLING_SHARE
        return Picture(np.arange(len(glasses)), traits, xy, same, doubt * rolling, 0 * same, radii)


def _stuck(xy: Floats, widest: Floats) -> Bools:
    """The glasses that are left when all that have room have been taken, or all if that leaves none."""
    crowds, stuck = FACTS.room(xy, widest) < CLEAR, np.ones(len(xy), bool)
    for _ in xy:
        stuck &= (crowds & stuck).any(axis=1)
    return stuck if stuck.any() else ~stuck


def _shifted(picture: Picture, rng: np.random.Generator) -> Floats:
    """Places in the zone at which no two glasses touch, or else the table's own."""
    shape, widest = (SCENES, len(picture.xy)), picture.traits.widest
    xy = picture.xy + rng.normal(0, SHIFT, (*shape, 2)) * (rng.random((*shape, 1)) < SHIFTED_SHARE)
    gap = FACTS.room(xy, widest) + FACTS.grip_room - widest[:, None] / 2
    fine = (gap.min(axis=(1, 2)) > CLEAR) & (FACTS.inside_zone(xy).min(axis=1) > 0)
    return np.where(fine[:, None, None], xy, picture.xy)
