"""What a planner decides, and how each decision explains itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from steadyhand_base.pushing import Budget, Felt, Look, Push

Point = tuple[float, float]


@dataclass(frozen=True)
class Take:
    glass: int
    spare: float | None
    """Room believed to be left over [m]. None for the last glass."""


@dataclass(frozen=True)
class Choice:
    """A push, and the search behind it."""

    push: Push
    predicted: Point
    """Where the pushed glass should land."""
    candidates: int
    vetoes: Mapping[str, int]
    """How many candidates fell to each veto. Each counts once, under the first that it met."""
    topple_chance: float | None = None
    depth: int = 1
    """Pushes in the plan that this one begins."""
    felt: Felt | None = None
    landed: Point | None = None
    """Where the next looks found the glass. This and `felt` are None until the push is made."""


@dataclass(frozen=True)
class Refusal:
    reasons: Mapping[int, str]
    """Why each glass is left."""


@dataclass(frozen=True)
class LookAgain:
    """More looks may settle the matter."""


Action = Take | Choice
Decision = Sequence[Take] | Choice | Refusal | LookAgain


@dataclass
class Clearing:
    """All that a planner did on one table."""

    actions: list[Action] = field(default_factory=list)
    refusals: dict[int, str] = field(default_factory=dict)
    looks: int = 0
    thinking: float = 0.0
    """Seconds spent in the planner, without those spent waiting for the cell."""


class Planner(Protocol):
    """The mind for one table. It raises `Unsure` to leave the whole table."""

    def looks_wanted(self, budget: Budget, after: Decision | None) -> int: ...

    def decide(self, looks: Sequence[Look], budget: Budget, made: Choice | None) -> Decision:
        """`made` is the push since the last looks, if there was one, with what was felt."""
        ...


class Unsure(Exception):
    """The table is outside what the planner can judge. The message is the reason for every glass."""
