"""The table after a push: geometry says which glasses the jaw meets, and the model what each does."""

from dataclasses import dataclass

import numpy as np

from glass_planner.decisions import Choice
from glass_planner.default.contact import Candidates, find_contacts, tip_at
from glass_planner.default.features import BEARINGS, WOBBLE_DOUBT
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from glass_planner.geometry import direction, to_table
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Push

EDGE = 0.001
EDGE_SPREADS = 4.0
"""A moved glass lands at least this many of its spreads inside the zone."""
OPPOSITE = np.roll(np.arange(len(BEARINGS)), len(BEARINGS) // 2)


@dataclass(frozen=True)
class Forecast:
    """The pushes that passed every veto."""

    pushes: Candidates
    start: Floats
    reach: Floats
    moved: Bools
    """[pushes, glasses]"""
    topple: Floats
    xy: Floats
    """[pushes, glasses, 2], afterwards"""
    spread: Floats
    """[pushes, glasses]: the mean absolute error of a coordinate of `xy`. 0 for a glass that stays."""
    wobble: Floats
    """[pushes, glasses]: the chance that the push sets it rolling."""

    def choice(self, picture: Picture, tally: Tally, depth: int = 1) -> Choice:
        """The first of the pushes, as the cell takes it."""
        row, (heading, _, travel) = int(self.pushes.target[0]), self.pushes.actions[0].tolist()
        (x, y), (to_x, to_y) = tip_at(self.pushes, self.start)[0].tolist(), self.xy[0, row].tolist()
        heading = (heading + np.pi) % (2 * np.pi) - np.pi
        push = Push(int(picture.ids[row]), (x, y), heading, float(self.reach[0]), travel)
        tried = int(tally.candidates.sum())
        return Choice(push, (to_x, to_y), tried, tally.totals, float(self.topple[0]), depth)


def forecast(
    pushes: Candidates,
    picture: Picture,
    model: PushModel,
    facts: CellFacts,
    topple_limit: float | None,
    sieve: Sieve,
) -> Forecast:
    """With no `topple_limit` the model vetoes nothing, and only geometry drops pushes."""
    contacts = find_contacts(pushes, picture, facts, sieve)
    pushes, frame, moved = contacts.pushes, contacts.frame, np.isfinite(contacts.travel)
    push, glass = np.nonzero(moved)
    said = model.predict(
        picture.traits[glass], frame[moved][:, 1], pushes.xy_doubt[moved], contacts.travel[moved]
    )
    topple = np.bincount(push, said.topple, len(moved)).astype(float)

    xy, spread, wobble = pushes.xy.copy(), np.zeros(moved.shape), np.zeros(moved.shape)
    xy[moved] += to_table(said.move, direction(pushes.actions[push, 0]))
    spread[moved], wobble[moved] = said.move_spread.mean(axis=1), said.wobble
    leaving = (
        facts.inside_zone(xy) < EDGE + EDGE_SPREADS * (spread + WOBBLE_DOUBT * wobble) + 2 * pushes.xy_doubt
    )

    kept = sieve.keep(
        {}
        if topple_limit is None
        else {
            "might topple a glass": topple <= topple_limit,
            "might knock a neighbour": ~knocks(frame, moved, said.sway, picture.traits.widest),
            "might leave the zone": (leaving & moved).sum(axis=1) == 0,
        }
    )
    start, reach = contacts.start[kept], contacts.reach[kept]
    return Forecast(
        pushes[kept], start, reach, moved[kept], topple[kept], xy[kept], spread[kept], wobble[kept]
    )


def knocks(frame: Floats, moved: Bools, sways: Floats, widest: Floats) -> Bools:
    """[pushes]: whether two glasses could meet. `sways` is [moved glasses, bearings].

    Two glasses stay apart if, in some direction, the gap between them is more than both sway.
    """
    push, glass = np.nonzero(moved)
    sway = np.zeros((*moved.shape, len(BEARINGS)), dtype=np.float32)
    sway[moved] = sways
    apart = (frame[push] - frame[moved][:, None]).astype(np.float32) @ BEARINGS.T
    gap = (apart - sways[:, None] - sway[push][..., OPPOSITE]).max(axis=-1)
    gap -= (widest + widest[glass, None]) / 2
    gap[np.arange(len(glass)), glass] = np.inf
    return np.bincount(push, gap.min(axis=1) < 0, len(moved)) > 0
