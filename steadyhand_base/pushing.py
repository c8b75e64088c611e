"""What passes between a planner and a cell: looks, pushes and what the jaw felt."""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import CellFacts, GlassKind
from steadyhand_base.errors import InputError, SteadyhandError

MAX_STROKE = 1.0


@dataclass(frozen=True)
class Look:
    """One noisy reading of every glass on the table. Arrays have a row a glass, in metres."""

    kind: GlassKind
    ids: Ints
    standing: Bools
    xy: Floats
    height: Floats
    widest: Floats
    foot: Floats
    stray: float = 0.0
    """How far the arm that carries the jaw strays from its targets, root mean square. 0 for an ideal jaw."""

    def in_order(self) -> "Look":
        """The same look, with its rows sorted by id."""
        rows = np.argsort(self.ids)
        columns = ("ids", "standing", "xy", "height", "widest", "foot")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})


@dataclass(frozen=True)
class Push:
    """Descend at `start`, feel forward for up to `reach`, then go on by `travel` from the touch."""

    glass: int
    start: tuple[float, float]
    heading: float
    reach: float
    travel: float

    @property
    def forward(self) -> Floats:
        return np.array([np.cos(self.heading), np.sin(self.heading)])

    def check(self) -> None:
        """Refuse numbers that no jaw could follow."""
        if not all(abs(value) <= MAX_STROKE for value in self.start):
            raise InputError(f"start is {self.start}. Both numbers should be within ±{MAX_STROKE} m.")
        if not math.isfinite(self.heading):
            raise InputError(f"heading is {self.heading}. It should be a finite angle in radians.")
        for name, value in (("reach", self.reach), ("travel", self.travel)):
            if not 0 <= value <= MAX_STROKE:
                raise InputError(f"{name} is {value}. It should be from 0 to {MAX_STROKE} m.")


@dataclass(frozen=True)
class Felt:
    """What the jaw's force sensor told of a push."""

    blocked: bool = False
    touched: float | None = None
    """Distance from the start to the touch, or None if there was none."""
    jammed: bool = False
    peak_force: float = 0.0
    pushed: float = 0.0


class Budget:
    """Looks and pushes spent on one table. The cell enforces it, and a planner keeps its own count."""

    def __init__(self, facts: CellFacts) -> None:
        self.facts = facts
        self.looks = 0
        self.pushes: Counter[int] = Counter()

    @property
    def looks_left(self) -> int:
        return self.facts.looks_per_table - self.looks

    @property
    def pushes_left(self) -> int:
        return self.facts.pushes_per_table - self.pushes.total()

    def pushes_left_for(self, glass: int) -> int:
        return min(self.pushes_left, self.facts.pushes_per_glass - self.pushes[glass])

    def spend_look(self) -> None:
        if self.looks_left <= 0:
            raise SteadyhandError(f"the table's {self.facts.looks_per_table} looks are spent.")
        self.looks += 1

    def spend_push(self, glass: int) -> None:
        if self.pushes_left_for(glass) <= 0:
            raise SteadyhandError(
                f"glass {glass} has no push left: the budget is {self.facts.pushes_per_glass} a glass"
                f" and {self.facts.pushes_per_table} a table."
            )
        self.pushes[glass] += 1


class Cell(Protocol):
    """All that a planner can reach. A call past a budget raises `SteadyhandError`."""

    @property
    def facts(self) -> CellFacts: ...

    def look(self) -> Look: ...

    def push(self, push: Push) -> Felt: ...

    def take(self, glass: int) -> None: ...


class Jaw(Protocol):
    """Carries the jaw across the table. The lift and the wrist are ideal."""

    @property
    def stray(self) -> float:
        """Root mean square distance between the jaw and its target [m]."""
        ...

    def follow(self, xy: Floats, targets: Floats, dt: float) -> Generator[Floats, None, None]:
        """Yield where the jaw really goes [steps, 2], piece by piece, for `targets` [steps, 2] `dt` apart.

        It starts at rest at `xy` [2]. The pieces have one row a target in all. Closing stops the jaw.
        """
        ...
