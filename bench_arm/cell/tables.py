"""Crowded tables of glasses, each made from its number alone."""

import itertools
import math
import random
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from bench_arm.cell.shapes import Glass, draw_glass
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK, KINDS, CellFacts, GlassKind
from steadyhand_base.settings import Settings

TEST_NUMBERS = range(10_000, 100_000)
"""Nothing is trained or tuned on these."""
MAX_GLASSES = 40
TOUCHING = 1e-4
GAP = 0.005
TRIES = 300
CROWDING = 0.6


class Table(Settings):
    table: int = Field(ge=0, lt=2**63, description="its number")
    kind: GlassKind
    glasses: tuple[Glass, ...] = Field(max_length=MAX_GLASSES)

    @property
    def widest(self) -> Floats:
        """[glasses]: each one's largest diameter [m]."""
        return np.array([glass.widest for glass in self.glasses])

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, values: object) -> object:
        if isinstance(values, dict) and isinstance(values.get("kind"), str):
            return {**values, "kind": values["kind"].strip().lower()}
        return values

    @model_validator(mode="after")
    def _apart(self) -> Self:
        for (i, one), (j, other) in itertools.combinations(enumerate(self.glasses), 2):
            apart = math.hypot(one.x - other.x, one.y - other.y)
            if apart < _radius(one) + _radius(other) and any(
                a[2] + b[2] > apart + TOUCHING and a[0] < b[1] and b[0] < a[1]
                for a, b in itertools.product(one.slices, other.slices)
            ):
                raise ValueError(f"glasses {i} and {j} of table {self.table} overlap. Move them apart.")
        return self


def _radius(glass: Glass) -> float:
    return max(radius for _, _, radius in glass.slices)


def numbered_table(number: int, facts: CellFacts = BENCHMARK) -> Table:
    """Four to six glasses of one kind, at least one of them without room."""
    draws = random.Random(number)
    kind = KINDS[number % 4]
    while True:
        placed: list[Glass] = []
        for glass in [draw_glass(kind, draws, facts) for _ in range(4 + number % 3)]:
            if (spot := _find_spot(glass, placed, draws, facts)) is None:
                break
            placed.append(glass.model_copy(update={"x": spot[0], "y": spot[1]}))
        else:
            xy, widest = np.array([(g.x, g.y) for g in placed]), np.array([g.widest for g in placed])
            if facts.room(xy, widest).min() < 0:
                return Table.model_construct(table=number, kind=kind, glasses=tuple(placed))


def _find_spot(
    glass: Glass, placed: list[Glass], draws: random.Random, facts: CellFacts
) -> tuple[float, float] | None:
    def closest(other: Glass) -> float:
        return (glass.widest + other.widest) / 2 + GAP

    for _ in range(TRIES):
        if placed and draws.random() < CROWDING:
            near = draws.choice(placed)
            distance = draws.uniform(closest(near), facts.grip_room + max(glass.widest, near.widest) / 2)
            bearing = draws.uniform(-math.pi, math.pi)
            spot = near.x + distance * math.cos(bearing), near.y + distance * math.sin(bearing)
        else:
            spot = draws.uniform(*facts.zone[0]), draws.uniform(*facts.zone[1])
        clear = all(math.dist(spot, (other.x, other.y)) >= closest(other) for other in placed)
        if clear and facts.inside_zone(np.array(spot)) >= 0:
            return spot
    return None
