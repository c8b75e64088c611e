"""What everyone may know about the glass cell: its map, jaw, noise and budgets.

Metres, radians, seconds and newtons. z is up from the table top, the robot's base is at
(0, 0), and headings run anticlockwise from +x. Friction, masses and stems are not here,
because a planner is not told them.
"""

import hashlib
from typing import Literal, get_args

import numpy as np
from pydantic import Field

from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.settings import Settings

GlassKind = Literal["straight_glass", "tapered_glass", "stemmed_glass", "short_stemmed_glass"]
KINDS: tuple[GlassKind, ...] = get_args(GlassKind)
Span = tuple[float, float]


class JawBox(Settings):
    """One box of the jaw, centred on the push axis."""

    behind: float = Field(description="from the tip back to the box's front face")
    length: float
    width: float
    height: float


class CellFacts(Settings):
    """The defaults are the benchmark."""

    zone: tuple[Span, Span] = Field(((0.32, 0.64), (-0.44, -0.08)), description="x and y of a glass's base")
    reach: Span = Field((0.30, 0.78), description="distance of the fingertips from the robot's base")
    grip_room: float = Field(0.0762073, description="from a glass's centre to its neighbours' rims")
    jaw: tuple[JawBox, ...] = Field(
        (
            JawBox(behind=0.0, length=0.057, width=0.027, height=0.063409),
            JawBox(behind=0.034995, length=0.05941, width=0.0272, height=0.138973),
            JawBox(behind=0.072868, length=0.09335, width=0.07504, height=0.08495),
            JawBox(behind=0.166218, length=0.1, width=0.089, height=0.089),
        ),
        description="a closed Robotiq 2F-85 on its side: fingertips, fingers, body and wrist",
    )
    push_height: float = 0.075
    travel_height: float = 0.3
    retreat: float = Field(0.02, description="how far the jaw backs off before it lifts")
    lift_speed: float = 0.2
    feel_speed: float = 0.01
    push_speed: float = 0.02
    touch_force: float = Field(0.1, description="stops the descent and the feeling")
    jam_force: float = Field(20.0, description="stops the push")
    heights: tuple[Span, ...] = Field(
        ((0.065, 0.17), (0.09, 0.23), (0.165, 0.23), (0.11, 0.165)), description="for each kind of glass"
    )
    widths: tuple[Span, ...] = Field(
        ((0.045, 0.09), (0.065, 0.105), (0.06, 0.1), (0.06, 0.085)), description="of the rim, for each kind"
    )
    position_noise: float = Field(0.0005, description="standard deviation of x and y in one look")
    height_noise: float = 0.0012
    width_noise: float = 0.0025
    pushes_per_glass: int = 4
    pushes_per_table: int = 16
    looks_per_table: int = 100

    def fingerprint(self) -> dict[str, str]:
        """A digest of each fact that changes what a push does, so that a mismatch can be named."""
        physical = self.model_dump(exclude={"pushes_per_glass", "pushes_per_table", "looks_per_table"})
        return {name: hashlib.sha256(repr(fact).encode()).hexdigest()[:12] for name, fact in physical.items()}

    def room(self, xy: Floats, widest: Floats) -> Floats:
        """[..., i, j]: how far glass j's rim is outside the room that glass i needs. Infinite for i = j.

        `xy` is [..., glasses, 2] and `widest` is [..., glasses].
        """
        x, y = xy[..., 0], xy[..., 1]
        apart = np.hypot(x[..., :, None] - x[..., None, :], y[..., :, None] - y[..., None, :])
        itself = np.where(np.eye(xy.shape[-2], dtype=bool), np.inf, 0.0)
        return apart - self.grip_room - widest[..., None, :] / 2 + itself

    def inside_zone(self, xy: Floats) -> Floats:
        """[...]: distance from the nearest edge of the zone, negative outside."""
        (west, east), (south, north) = self.zone
        x, y = xy[..., 0], xy[..., 1]
        return np.minimum(np.minimum(x - west, east - x), np.minimum(y - south, north - y))

    def reaches(self, tip: Floats) -> Bools:
        """[...]: whether the fingertips may be at `tip` [..., 2]."""
        distance = np.hypot(tip[..., 0], tip[..., 1])
        return (self.reach[0] <= distance) & (distance <= self.reach[1])

    def reaches_along(self, start: Floats, forward: Floats, length: Floats) -> Bools:
        """[...]: whether they may go the whole `length` from `start` along the unit vector `forward`."""
        nearest = np.clip(-(start * forward).sum(-1), 0, length)
        stops = (start, start + nearest[..., None] * forward, start + length[..., None] * forward)
        return np.logical_and.reduce([self.reaches(stop) for stop in stops])


BENCHMARK = CellFacts()
