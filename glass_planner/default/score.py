"""How far a table is from being cleared.

A glass needs more room from a wide neighbour than from a narrow one. So taking the widest first
is the best order, and a pair that is too close even for the wider of them is locked. The cost
counts the glasses that can't be taken one after another, and the pushing that locked pairs need.
"""

import numpy as np
from scipy.special import expit

from glass_planner.default.picture import Picture
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import CellFacts

SOFTNESS = 0.0004
LOCK_COST = 0.4
PUSH_LENGTH = 0.012
"""Missing room that costs as much as one glass left [m]."""
SHADOW_SHARE = 0.25
"""Weight of the room that a glass lacks only because its wider neighbour is stuck."""
OUTSIDE_COST = 4.0
"""For a glass outside the zone, which has to come back before it is taken."""
TRAVEL_COST = 0.5
WOBBLE_COST = 0.6
"""For leaving a glass rolling, as a roll can grow into a fall."""
WORTHWHILE = 0.06
"""The least gain that a push is made for."""


def table_cost(xy: Floats, spread: Floats, picture: Picture, spare: float, facts: CellFacts) -> Floats:
    """[tables]: in glasses, were the picture's at `xy`."""
    outside = (facts.inside_zone(xy) < picture.least_inside).sum(axis=1)
    return crowding(xy, spread, picture.traits.widest, spare, facts) + OUTSIDE_COST * outside


def crowding(xy: Floats, spread: Floats, widest: Floats, spare: float, facts: CellFacts) -> Floats:
    """[tables], for glasses at `xy` [tables, glasses, 2] give or take `spread` [tables, glasses]."""
    order = np.argsort(-widest)
    narrow, wide = np.tril_indices(len(order), -1)
    one, other = order[narrow], order[wide]
    apart = np.linalg.norm(xy[:, one] - xy[:, other], axis=-1)
    soft = SOFTNESS + 0.7 * (spread[:, one] + spread[:, other])
    locked = (facts.grip_room + spare + widest[one] / 2 - apart) / soft
    shadowed = locked + (widest[other] - widest[one]) / 2 / soft
    unlocked, in_shadow = expit(-locked), expit(shadowed)
    free = np.ones(spread.shape)
    for rank in range(len(order)):
        before = narrow == rank
        free[:, rank] = unlocked[:, wide == rank].prod(axis=1)
        waits = unlocked[:, before] * free[:, :rank]
        free[:, rank] *= (1 - in_shadow[:, before] * (1 - waits)).prod(axis=1)
    missing = _softplus(locked) + SHADOW_SHARE * (1 - free[:, wide]) * (
        _softplus(shadowed) - _softplus(locked)
    )
    return (1 - free).sum(axis=1) + (LOCK_COST * (1 - unlocked) + missing * soft / PUSH_LENGTH).sum(axis=1)


def _softplus(values: Floats) -> Floats:
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))
