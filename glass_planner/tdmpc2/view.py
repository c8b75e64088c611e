"""TD-MPC2's observation and action: a table as one glass sees it, and a push on that glass.

The view faces away from the glass's tightest neighbour, with the next tightest on its left. So
a table that is turned, mirrored or renumbered looks the same, and no action has to pick a glass.
"""

from dataclasses import dataclass

import numpy as np

from glass_planner.checks import MOST_GLASSES
from glass_planner.default.features import FRICTION_PRIOR, TRAVELS
from glass_planner.default.picture import Picture
from glass_planner.geometry import direction, to_frame, widest_offset
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.cell import KINDS, CellFacts

OBSERVATIONS = 18 + 9 + 12 * (MOST_GLASSES - 1)
"""The glass itself, the zone and the arm's base, and each neighbour. All are 0 once an episode is over."""
ACTIONS = 3
"""The way that the glass is to go, the offset and the travel, each from -1 to 1."""
OFFSET_KNOTS = np.array([0, 0.15, 0.55, 1])
"""Actions that put the glass on the jaw's axis, on the fingertips' edge, just past it, and just in reach.

What a push does changes sharply at these, so they are the same action for every glass.
"""
VEERS = np.array([0.15, 0.5, 0.6, 1]), np.radians([0, 70, 35, 80])
"""Offset actions, and about how far from the jaw's heading a glass that slides then goes."""
TRAVEL_POWER = 1.4
ROOM_UNIT = 0.03
OUTWARDS = np.array([[-1.0, 0], [1, 0], [0, -1], [0, 1]])
"""Normals of the zone's edges."""
_OF_NEIGHBOURS = [6, 9, 10]
"""Columns of `_own`: the width, how easily it tips, and the waist."""


@dataclass(frozen=True)
class View:
    """A row for each table, as seen from its own target."""

    observation: Floats
    facing: Floats
    side: Floats
    """-1 where the view is mirrored, else 1."""
    offsets: Floats
    """[tables, knots]: the offset at each of `OFFSET_KNOTS` [m]."""

    def pushes(self, row: int, actions: Floats) -> Floats:
        """[n, 3]: heading, offset and travel, for `actions` [n, 3] in one view."""
        turn, across, along = actions.T
        offset = np.copysign(np.interp(np.abs(across), OFFSET_KNOTS, self.offsets[row]), across)
        travel = TRAVELS[0] + (TRAVELS[1] - TRAVELS[0]) * ((along + 1) / 2) ** TRAVEL_POWER
        heading = self.facing[row] + (np.pi * turn - _veer(across)) * self.side[row]
        return np.column_stack([heading, offset * self.side[row], travel])

    def actions(self, rows: Ints, pushes: Floats) -> Floats:
        """[n, 3]: the action that stands for each of `pushes` [n, 3] in its own view."""
        (heading, offset, travel), side, offsets = pushes.T, self.side[rows], self.offsets[rows]
        covered = (np.abs(offset)[:, None] - offsets[:, :-1]) / np.diff(offsets)
        across = np.copysign(covered.clip(0, 1) @ np.diff(OFFSET_KNOTS), offset)
        turn = ((heading + _veer(across) - self.facing[rows]) / np.pi + 1) % 2 - 1
        along = ((travel - TRAVELS[0]) / (TRAVELS[1] - TRAVELS[0])).clip(0, 1) ** (1 / TRAVEL_POWER)
        return np.column_stack([turn * side, across * side, 2 * along - 1])


def view(
    picture: Picture, xy: Floats, target: Ints, pushes_left: Ints, spare: float, facts: CellFacts
) -> View:
    """The picture's glasses at `xy` [tables, glasses, 2]. `spare` is the room that a take needs [m]."""
    tables = np.arange(len(xy))
    room = facts.room(xy, picture.traits.widest) - spare
    loosest = np.maximum(room, room.transpose(0, 2, 1))
    order = loosest[tables, target].argsort(axis=1)[:, :-1]
    here = xy[tables, target]
    away = xy[tables[:, None], order] - here[:, None]
    # A lone glass faces away from the arm's base, and a pair has that base on its left.
    first, second = np.concatenate([away, -here[:, None], -here[:, None]], axis=1).transpose(1, 0, 2)[:2]
    facing = np.arctan2(-first[:, 1], -first[:, 0])
    side = np.where(to_frame(second, direction(facing))[:, 1] < 0, -1.0, 1.0)

    def seen(vectors: Floats) -> Floats:
        return to_frame(vectors, direction(facing)[:, None]) * np.column_stack([abs(side), side])[:, None]

    own = _own(picture)
    away, theirs = seen(away), (tables[:, None], order)
    bystanders = np.where(np.arange(xy.shape[1]) == target[:, None, None], np.inf, loosest).min(axis=2)
    rooms = room[tables[:, None], target[:, None], order], room[*theirs, target[:, None]], bystanders[theirs]
    columns = (
        np.ones(order.shape),
        *np.moveaxis(away / 0.12, -1, 0),
        *np.moveaxis(away / np.linalg.norm(away, axis=-1, keepdims=True), -1, 0),
        *np.moveaxis(own[order][..., _OF_NEIGHBOURS], -1, 0),
        (picture.aim_doubt + picture.traits.stray)[order] / 0.004,
        *(2 * np.tanh(each / ROOM_UNIT) for each in rooms),
    )
    (west, east), (south, north) = facts.zone
    edges = np.array([-west, east, -south, north]) - here @ OUTWARDS.T
    nearest, reach = edges.argsort(axis=1)[:, :2], np.linalg.norm(here, axis=1, keepdims=True)
    parts = (
        own[target],
        pushes_left / 2,
        np.take_along_axis(edges, nearest, 1) / 0.04 - 1,
        seen(np.concatenate([OUTWARDS[nearest], (here / reach)[:, None]], axis=1)),
        (reach - np.mean(facts.reach)) / 0.1,
        np.stack(columns, axis=-1),
    )
    known = np.concatenate([part.reshape(len(xy), -1) for part in parts], axis=1, dtype=np.float32)
    observation = np.pad(known, ((0, 0), (0, OBSERVATIONS - known.shape[1])))
    return View(observation, facing, side, _offsets(picture, facts)[target])


def _veer(across: Floats) -> Floats:
    return np.copysign(np.interp(np.abs(across), *VEERS), across)


def _own(picture: Picture) -> Floats:
    """[glasses, 17]: what the default model is told of a glass, each scaled to a spread of about 1."""
    traits = picture.traits
    columns = (
        np.ones(len(traits.kind)),
        *(traits.kind == kind for kind in range(len(KINDS))),
        (traits.height - 0.15) / 0.04,
        (traits.widest - 0.08) / 0.012,
        (traits.foot - 0.055) / 0.012,
        (traits.foot / traits.widest - 0.75) / 0.2,
        np.log(traits.foot / traits.friction / 0.16) / 0.25,
        (traits.waist - 0.02) / 0.012,
        (traits.friction - FRICTION_PRIOR[0]) / FRICTION_PRIOR[1],
        traits.friction_doubt / 0.04,
        traits.waist_doubt / 0.004,
        traits.size_doubt / 0.002,
        picture.aim_doubt / 0.002,
        traits.stray / 0.002,
    )
    return np.column_stack(columns)


def _offsets(picture: Picture, facts: CellFacts) -> Floats:
    edge = np.full(len(picture.ids), facts.jaw[0].width / 2)
    widest = widest_offset(picture.radii[1], facts)
    return np.column_stack([0 * edge, edge, np.minimum(edge + picture.traits.waist, widest - 0.001), widest])
