"""What the default model is asked and what it answers, for one glass in the frame of the jaw.

The jaw is rigid and follows its line whatever it meets. So glasses that don't touch each other
move independently, and one model of one glass serves any table.
"""

from dataclasses import dataclass, fields
from typing import Self, TypeVar

import numpy as np
from torch import Tensor

from glass_planner.geometry import direction
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.cell import BENCHMARK, KINDS

Rows = TypeVar("Rows", Floats, Tensor)

BEARINGS = direction(np.linspace(0, 2 * np.pi, 16, endpoint=False)).astype(np.float32)
"""[16, 2]: the directions in which a glass's sway is measured."""
MIRRORED_BEARINGS = -np.arange(len(BEARINGS)) % len(BEARINGS)

TRAVELS = (0.002, 0.1)
FRICTION_PRIOR = (0.35, 0.07)
"""Mean and standard deviation. The training tables are drawn from it, within `FRICTIONS`."""
FRICTIONS = (0.2, 0.52)
MOST_STRAY = 0.0045
WOBBLE_DOUBT = 0.006
"""Standard deviation of each coordinate of the base of a glass that is rolling [m]."""

INPUTS = 22
OFFSET, OFFSET_DOUBT, EDGE, SHOULDER, WAIST, WIDEST = range(6)
UNIT = 0.01
"""Metres in one unit of an output."""
TOPPLE, LEAN, FORCE, FORCE_SPREAD, WOBBLE = range(5)
MOVE, MOVE_SPREAD, SWAY = slice(5, 7), slice(7, 9), slice(9, 9 + len(BEARINGS))
OUTPUTS = SWAY.stop


@dataclass(frozen=True)
class Traits:
    """What is believed of some glasses and their table, with standard deviations. SI, a row a glass."""

    kind: Ints
    height: Floats
    widest: Floats
    foot: Floats
    size_doubt: Floats
    waist: Floats
    """Radius at the height of the fingertips, which the camera doesn't give."""
    waist_doubt: Floats
    friction: Floats
    friction_doubt: Floats
    stray: Floats

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def inputs(traits: Traits, offset: Floats, offset_doubt: Floats, travel: Floats) -> Floats:
    """[rows, INPUTS]. The glass is `offset` left of the jaw's axis. `travel` counts from the touch."""
    columns = (
        *(offset, offset_doubt, offset, offset, traits.waist, traits.widest),
        travel,
        np.sqrt(travel),
        travel / traits.foot,
        *(traits.kind == kind for kind in range(len(KINDS))),
        traits.height,
        traits.foot,
        traits.foot / traits.widest,
        np.log(traits.foot / traits.friction),
        traits.size_doubt,
        traits.waist_doubt,
        traits.friction,
        traits.friction_doubt,
        traits.stray,
    )
    return aim(np.stack(columns, axis=-1, dtype=np.float32), offset)


def aim(rows: Rows, offset: Rows) -> Rows:
    """Set the columns that depend on the offset, in place, in an array or a tensor.

    They say where on the glass the fingertips' edge and the body's shoulder fall: 0 at its
    centre and about 1 at its side. What a push does changes sharply with these.
    """
    fingertips, _, body, _ = (box.width / 2 for box in BENCHMARK.jaw)
    rows[..., OFFSET] = offset
    rows[..., EDGE] = ((offset - fingertips) / (rows[..., WAIST] + 0.002)).clip(-0.5, 1.5)
    rows[..., SHOULDER] = ((offset - body) / (rows[..., WAIST] / 2 + rows[..., WIDEST] / 4)).clip(-0.2, 1.5)
    return rows
