"""The push's own frame, and the jaw's outline in it.

`along` runs the way that the jaw moves and `left` across it. Metres and radians.
"""

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.cell import CellFacts


def direction(heading: Floats) -> Floats:
    """[..., 2]: the unit vector of each heading."""
    return np.stack([np.cos(heading), np.sin(heading)], axis=-1)


def to_frame(vector: Floats, forward: Floats) -> Floats:
    """[..., 2]: a vector on the table as (along, left)."""
    x, y, cos, sin = vector[..., 0], vector[..., 1], forward[..., 0], forward[..., 1]
    return np.stack([x * cos + y * sin, y * cos - x * sin], axis=-1)


def to_table(vector: Floats, forward: Floats) -> Floats:
    """The inverse of `to_frame`."""
    return to_frame(vector, forward * np.array([1, -1], dtype=forward.dtype))


def first_touch(left: Floats, radii: Floats, facts: CellFacts) -> Floats:
    """How far past a glass's centre the tip is when the advancing jaw meets it. Infinite if it never does.

    The glass is `left` [...] of the jaw's axis, and `radii` [..., boxes] wide where each box passes.
    """
    touch: Floats | float = np.inf
    for index, box in enumerate(facts.jaw):
        chord = radii[..., index] ** 2 - np.maximum(np.abs(left) - box.width / 2, 0) ** 2
        touch = np.minimum(touch, np.where(chord > 0, box.behind - np.sqrt(np.abs(chord)), np.inf))
    return np.asarray(touch)


def widest_offset(radii: Floats, facts: CellFacts) -> Floats:
    """[...]: how far from the jaw's axis a glass of these `radii` [..., boxes] can be, and still be met."""
    return (radii + [box.width / 2 for box in facts.jaw]).max(axis=-1)


def jaw_clearance(along: Floats, left: Floats, first: Floats, last: Floats, facts: CellFacts) -> Floats:
    """Distance from a point to the ground that the jaw covers as its tip goes from `first` to `last`."""
    nearest = np.inf
    for box in facts.jaw:
        ahead = np.maximum(np.maximum(along - last + box.behind, first - box.behind - box.length - along), 0)
        nearest = np.minimum(nearest, ahead**2 + np.maximum(np.abs(left) - box.width / 2, 0) ** 2)
    return np.sqrt(nearest)


def shortfall(xy: Floats, widest: Floats, facts: CellFacts) -> Floats:
    """[...]: the room still missing, summed over ordered pairs of glasses."""
    return np.maximum(-facts.room(xy, widest), 0).sum(axis=(-2, -1))
