"""Where the jaw can descend, and which glasses it then meets. This is geometry, and needs no model.

Lengths run along the jaw's axis from the centre of the glass that the push aims at.
"""

from dataclasses import dataclass

import numpy as np

from glass_planner.default.features import TRAVELS
from glass_planner.default.picture import Picture
from glass_planner.geometry import direction, first_touch, to_frame, to_table
from glass_planner.vetoes import Sieve
from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import CellFacts

CLEAR = 0.001
SIGMAS = 2.5
BACK_OFF = 0.03
"""The jaw descends up to this much further back, to get past a neighbour's rim."""
STAND_OFF = 0.01
"""Where there is room, it descends this much further back still, clear of a glass that wobbles."""
VAGUEST_TOUCH = 0.12
VAGUEST_SECOND_TOUCH = 0.008
FEEL_BEYOND = 0.003
THINNEST = 0.001
NEVER = 1.0
"""Stands for a touch that doesn't happen, where infinity would spoil the sums."""


@dataclass(frozen=True)
class Candidates:
    """Pushes, each on its own table, which may be an imagined one."""

    target: Ints
    actions: Floats
    """[pushes, 3]: heading, the target's offset to the left of the jaw's axis, and travel."""
    xy: Floats
    """[pushes, glasses, 2]"""
    xy_doubt: Floats

    def __getitem__(self, rows: Ints | Bools) -> "Candidates":
        return Candidates(self.target[rows], self.actions[rows], self.xy[rows], self.xy_doubt[rows])


@dataclass(frozen=True)
class Contacts:
    """The pushes that geometry allows."""

    pushes: Candidates
    start: Floats
    reach: Floats
    frame: Floats
    """[pushes, glasses, 2]: each glass along the jaw's axis and to its left."""
    travel: Floats
    """[pushes, glasses]: how far the jaw goes on after touching each glass. NaN if it doesn't touch it."""


@dataclass(frozen=True)
class _Descents:
    """The pushes for which the jaw can come down. The last three are [pushes, glasses]."""

    pushes: Candidates
    start: Floats
    frame: Floats
    aimed: Bools
    blur: Floats
    """How far each glass's side may be from where it is believed to be."""
    under_rim: Floats
    """Where the tip is when the jaw first gets under each rim. Infinite if it never does."""


def find_contacts(pushes: Candidates, picture: Picture, facts: CellFacts, sieve: Sieve) -> Contacts:
    down = _find_descents(pushes, picture, facts, sieve)
    pushes, aimed, travel = down.pushes, down.aimed, down.pushes.actions[:, 2]
    slack = np.array([0.7, 0, -0.7])[:, None, None, None] * down.blur[..., None]
    radii = np.maximum(picture.radii[:, None] + slack, THINNEST)
    touches = down.frame[..., 0] + first_touch(down.frame[..., 1], radii, facts)
    early, likely, late = np.where(np.isfinite(down.under_rim), touches, NEVER).clip(max=NEVER)
    first_early, first_late = early.min(axis=1), late.min(axis=1)
    end = (first_late + travel)[:, None]
    touched = aimed | (early < end)
    sharp = (late - early) + (first_late - first_early)[:, None] <= 2 * VAGUEST_SECOND_TOUCH
    lifts_clear = down.under_rim > end - facts.retreat
    lowest = np.minimum(down.start, first_early + travel - facts.retreat)
    stroke = tip_at(pushes, lowest), direction(pushes.actions[:, 0]), end[:, 0] + FEEL_BEYOND - lowest
    kept = sieve.keep(
        {
            "would meet another glass first": likely[aimed] <= likely.min(axis=1),
            "might miss the glass": first_late - first_early <= VAGUEST_TOUCH,
            "are out of reach": facts.reaches_along(*stroke),
            "might knock a neighbour": (aimed | np.where(touched, sharp, lifts_clear)).all(axis=1),
        }
    )
    beyond = (likely[aimed] + travel)[:, None] - likely + (late - early) / 4 * ~aimed
    beyond = np.where(touched, np.maximum(beyond, TRAVELS[0]), np.nan)
    reach = first_late - down.start + FEEL_BEYOND
    return Contacts(pushes[kept], down.start[kept], reach[kept], down.frame[kept], beyond[kept])


def _find_descents(pushes: Candidates, picture: Picture, facts: CellFacts, sieve: Sieve) -> _Descents:
    """Every glass has to be clear ahead of the descending jaw, beside it, or behind where it retreats to."""
    aimed = pushes.target[:, None] == np.arange(len(picture.ids))
    frame = to_frame(pushes.xy - pushes.xy[aimed][:, None], direction(pushes.actions[:, :1]))
    frame[..., 1] += pushes.actions[:, 1:2]
    blur = SIGMAS * (np.hypot(pushes.xy_doubt, picture.traits.size_doubt / 2) + picture.traits.stray)
    rim = picture.traits.widest / 2 + CLEAR + blur
    under_rim = frame[..., 0] + first_touch(frame[..., 1], rim[..., None].repeat(len(facts.jaw), -1), facts)
    ahead = under_rim >= under_rim[aimed][:, None] - BACK_OFF
    under_rim = np.where(ahead, under_rim, np.inf)
    start = under_rim.min(axis=1).clip(max=NEVER)
    tail = start - facts.retreat - facts.jaw[-1].behind - facts.jaw[-1].length
    gap_behind = np.where(ahead, np.inf, tail[:, None] - frame[..., 0] - rim).min(axis=1)
    roomy = start - gap_behind.clip(0, STAND_OFF)
    start = np.where(facts.reaches(tip_at(pushes, roomy)), roomy, start)
    kept = sieve.keep({"leave the jaw no way in": (gap_behind > 0) & np.isfinite(under_rim[aimed])})
    return _Descents(pushes[kept], start[kept], frame[kept], aimed[kept], blur[kept], under_rim[kept])


def tip_at(pushes: Candidates, along: Floats) -> Floats:
    """[pushes, 2]: the point on the table that is `along` each push's axis."""
    centre = pushes.xy[np.arange(len(along)), pushes.target]
    return centre + to_table(np.column_stack([along, -pushes.actions[:, 1]]), direction(pushes.actions[:, 0]))
