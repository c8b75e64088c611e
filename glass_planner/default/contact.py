"""Where the jaw can descend, and which glasses it then meets. This is geometry, and needs no model.

Lengths run along the jaw's axis from the centre of the glass that the push aims at.
"""

from dataclasses import dataclass

import numpy as np

from glass_planner.default.belief import Picture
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


def find_contacts(pushes: Candidates, picture: Picture, facts: CellFacts, sieve: Sieve) -> Contacts:
    stray, tail = float(picture.traits.stray[0]), facts.jaw[-1].behind + facts.jaw[-1].length
    aimed = pushes.target[:, None] == np.arange(len(picture.ids))
    frame = to_frame(pushes.xy - pushes.xy[aimed][:, None], direction(pushes.actions[:, :1]))
    frame[..., 1] += pushes.actions[:, 1:2]
    blur = SIGMAS * (np.hypot(pushes.xy_doubt, picture.traits.size_doubt / 2) + stray)
    rim = picture.traits.widest / 2 + CLEAR + blur
    under_rim = frame[..., 0] + first_touch(frame[..., 1], rim[..., None].repeat(len(facts.jaw), -1), facts)
    ahead = under_rim >= under_rim[aimed][:, None] - BACK_OFF
    start = np.where(ahead, under_rim, np.inf).min(axis=1)
    gap_behind = (start - facts.retreat - tail)[:, None] - frame[..., 0] - rim
    kept = sieve.keep({"leave the jaw no way in": (ahead | (gap_behind > 0)).all(axis=1) & np.isfinite(under_rim[aimed])})
    roomy = start - np.where(ahead, np.inf, gap_behind).min(axis=1).clip(0, STAND_OFF)
    start = np.where(facts.reaches(tip_at(pushes, np.nan_to_num(roomy, posinf=0))), roomy, start)
    pushes, aimed, frame, blur, start = (each[kept] for each in (pushes, aimed, frame, blur, start))
    under_rim = np.where(ahead[kept], under_rim[kept], np.inf)

    slack = np.array([0.7, 0, -0.7])[:, None, None, None] * blur[..., None]
    radii = np.maximum(picture.radii[:, None] + slack, 0.001)
    touches = frame[..., 0] + first_touch(frame[..., 1], radii, facts)
    early, likely, late = np.where(np.isfinite(under_rim), touches, 1.0).clip(max=1.0)
    travel, first_early, first_late = pushes.actions[:, 2], early.min(axis=1), late.min(axis=1)
    end = (first_late + travel)[:, None]
    touched = aimed | (early < end)
    vague = (late - early) + (first_late - first_early)[:, None] > 2 * VAGUEST_SECOND_TOUCH
    lowest = np.minimum(start, first_early + travel - facts.retreat)
    forward = direction(pushes.actions[:, 0])
    from_xy = tip_at(pushes, lowest)
    kept = sieve.keep(
        {
            "would meet another glass first": likely[aimed] <= likely.min(axis=1),
            "might miss the glass": first_late - first_early <= VAGUEST_TOUCH,
            "are out of reach": facts.reaches_along(from_xy, forward, end[:, 0] + FEEL_BEYOND - lowest),
            "might knock a neighbour": (aimed | np.where(touched, ~vague, under_rim > end - facts.retreat)).all(1),
        }
    )
    beyond = np.maximum((likely[aimed] + travel)[:, None] - likely + (late - early) / 4 * ~aimed, 0.002)
    reach = first_late - start + FEEL_BEYOND
    return Contacts(pushes[kept], start[kept], reach[kept], frame[kept], np.where(touched, beyond, np.nan)[kept])


def tip_at(pushes: Candidates, along: Floats) -> Floats:
    """[pushes, 2]: the point on the table that is `along` each push's axis."""
    centre = pushes.xy[np.arange(len(along)), pushes.target]
    return centre + to_table(np.column_stack([along, -pushes.actions[:, 1]]), direction(pushes.actions[:, 0]))
