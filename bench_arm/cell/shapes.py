"""Glasses as solids of revolution: their profile, mass and collision shape."""

import math
import random
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from steadyhand_base.arrays import Floats
from steadyhand_base.cell import KINDS, CellFacts, GlassKind
from steadyhand_base.settings import Settings

SAMPLES = 240
DENSITY = 2500.0
SLICE_SPAN = 0.0015
LOWEST_STRAIGHT_CENTRE = 0.061

Length = Annotated[float, Field(gt=0, le=0.5)]
Level = Annotated[float, Field(ge=0, le=0.5)]
Moment = Annotated[float, Field(gt=0, le=1)]


class Glass(Settings):
    """One glass as it truly is, in metres and kilograms. Its origin is the centre of its base."""

    x: float = Field(ge=-2, le=2)
    y: float = Field(ge=-2, le=2)
    height: Length
    widest: Length
    foot: Length
    mass: float = Field(ge=0.001, le=20)
    com: Length = Field(description="height of the centre of mass")
    inertia: tuple[Moment, Moment, Moment] = Field(description="about the centre of mass")
    slices: tuple[tuple[Level, Length, Length], ...] = Field(
        min_length=1, max_length=SAMPLES, description="stacked cylinders: bottom, top and radius"
    )

    @model_validator(mode="after")
    def _is_solid(self) -> Self:
        if any(bottom >= top for bottom, top, _ in self.slices):
            raise ValueError("each of its slices needs a bottom below its top.")
        if min(bottom for bottom, _, _ in self.slices) > 0:
            raise ValueError("one of its slices has to start at 0.")
        if 2 * max(self.inertia) > sum(self.inertia):
            raise ValueError("no moment of its inertia may exceed the sum of the other two.")
        return self


class _Profile(NamedTuple):
    z: Floats
    radius: Floats
    wall: float
    floor: float


def draw_glass(kind: GlassKind, draws: random.Random, facts: CellFacts) -> Glass:
    """A random glass of this kind, standing at the origin."""
    while True:
        profile = _draw_profile(kind, draws, facts)
        mass, com, across, about_axis = _mass_properties(profile)
        if kind != "straight_glass" or com >= LOWEST_STRAIGHT_CENTRE:
            return Glass(
                x=0,
                y=0,
                height=profile.z[-1],
                widest=2 * profile.radius[-1],
                foot=2 * profile.radius[0],
                mass=mass,
                com=com,
                inertia=(across, across, about_axis),
                slices=_slices(profile),
            )


def _draw_profile(kind: GlassKind, draws: random.Random, facts: CellFacts) -> _Profile:
    height = draws.uniform(*facts.heights[KINDS.index(kind)])
    rim = draws.uniform(*facts.widths[KINDS.index(kind)])
    z = np.linspace(0, height, SAMPLES)
    up = z / height
    if kind in ("straight_glass", "tapered_glass"):
        foot = rim * (
            1 - draws.uniform(0.02, 0.10) if kind == "straight_glass" else draws.uniform(0.38, 0.58)
        )
        return _Profile(z, (foot + (rim - foot) * up) / 2, 0.0028, 0.06 * height)
    if kind == "stemmed_glass":
        stem, foot, share = (
            draws.uniform(0.006, 0.014),
            rim * draws.uniform(0.7, 0.95),
            draws.uniform(0.34, 0.52),
        )
        wall = 0.0018
    else:
        stem, foot, share, wall = draws.uniform(0.011, 0.02), rim * 0.75, 0.22, 0.0045
    plate = (foot - stem) * np.maximum(1 - up / 0.05, 0) ** 2
    bowl = (rim - stem) * np.sqrt(np.maximum(up - share, 0) / (1 - share))
    return _Profile(z, (stem + plate + bowl) / 2, wall, (share + 0.03) * height)


def _mass_properties(profile: _Profile) -> tuple[float, float, float, float]:
    """Mass, height of its centre, and the moments about that centre across and along the axis."""
    z, radius, wall, floor = profile
    inner_z = np.concatenate([[floor], z[z > floor]])
    inner_radius = np.maximum(np.interp(inner_z, z, radius) - wall, 0)
    mass, first, second, axial = (_moments(z, radius) - _moments(inner_z, inner_radius)).tolist()
    com = first / mass
    return mass, com, second + axial / 2 - mass * com**2, axial


def _moments(z: Floats, radius: Floats) -> Floats:
    """The integrals of 1, z, z² and r² over a solid's mass, by the trapezoid rule."""
    discs = DENSITY * math.pi * radius**2 * np.stack([np.ones_like(z), z, z**2, radius**2 / 2])
    return (discs[:, 1:] + discs[:, :-1]) @ np.diff(z) / 2


def _slices(profile: _Profile) -> tuple[tuple[float, float, float], ...]:
    z, radius = profile.z.tolist(), profile.radius.tolist()
    slices, first = [], 0
    low = high = radius[0]
    for i in range(1, SAMPLES):
        if max(high, radius[i]) - min(low, radius[i]) > SLICE_SPAN and i - 1 > first:
            slices.append((z[first], z[i - 1], high))
            first = i - 1
            low = high = radius[first]
        low, high = min(low, radius[i]), max(high, radius[i])
    return (*slices, (z[first], z[-1], high))
