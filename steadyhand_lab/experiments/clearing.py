"""Clears tables on the batch engine, and keeps the score for either engine."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator

from bench_arm.cell.conditions import Conditions
from bench_arm.cell.score import Fate, outcome, scorecard
from bench_arm.cell.tables import Table
from glass_planner.decisions import Action, Choice, Clearing
from glass_planner.loop import clear_table
from glass_planner.settings import PlannerSettings, planner_factory
from steadyhand_base.arrays import Floats
from steadyhand_lab.experiments.jaws import JawSettings, carried_jaw
from steadyhand_lab.table_files import as_table
from steadyhand_lab.workers import spread

SHOWCASE = 10
"""The table that the demonstration and the launch file clear."""
TABLES_A_WORKER = 8
"""Fewer than this don't repay starting a process."""
Poses = Annotated[
    Floats,
    PlainValidator(lambda rows: np.reshape(rows, (-1, 7))),
    PlainSerializer(lambda poses: poses.tolist()),
]


class ClearSettings(JawSettings, Conditions, PlannerSettings):
    seed: int = Field(0, ge=0, lt=2**32, description="for the camera's noise and the arm's gusts")


@dataclass(frozen=True)
class Cleared:
    """One table: what the planner did, and what truly came of it."""

    table: Table
    clearing: Clearing
    fates: Sequence[Fate]
    history: Sequence[Poses]
    """True poses [glasses, 7] at the start, then after each of the clearing's actions."""

    @property
    def misses(self) -> list[float]:
        """For each push, the distance from the predicted landing to the real one [m]."""
        return [
            math.dist(action.predicted, poses[action.push.glass, :2])
            for action, poses in zip(self.clearing.actions, self.history[1:], strict=True)
            if isinstance(action, Choice)
        ]

    def row(self) -> dict[str, Any]:
        return {
            "table": self.table.table,
            "outcome": outcome(self.fates),
            "fates": list(self.fates),
            "actions": [_action_row(action) for action in self.clearing.actions],
            "refusals": [{"glass": glass, "reason": why} for glass, why in self.clearing.refusals.items()],
        }


def clear_one(settings: ClearSettings, source: Table | int) -> Cleared:
    from bench_arm.cell.simulated import SimulatedCell

    table = as_table(source)
    cell = SimulatedCell(table, settings.seed, settings, carried_jaw(settings, settings.seed, table.table))
    clearing = clear_table(cell, planner_factory(settings)(cell.facts))
    return Cleared(cell.table, clearing, cell.fates(clearing.refusals), cell.history)


def clear_tables(
    settings: ClearSettings, sources: Sequence[Table | int], workers: int, scheduler: str | None = None
) -> Iterator[Cleared]:
    workers = min(workers, len(sources) // TABLES_A_WORKER)
    return spread(partial(clear_one, settings), sources, workers, scheduler)


def summary(tables: Sequence[Cleared]) -> dict[str, Any]:
    """The scorecard, as `clear --json` prints it."""
    misses = [miss for table in tables for miss in table.misses]
    thinking = sum(table.clearing.thinking for table in tables)
    return {
        **scorecard([table.fates for table in tables]),
        "pushes": len(misses),
        "looks": sum(table.clearing.looks for table in tables),
        "median_miss": statistics.median(misses) if misses else None,
        "seconds_per_push": thinking / len(misses) if misses else 0.0,
        "seconds_per_table": thinking / len(tables),
        "per_table": [table.row() for table in tables],
    }


def _action_row(action: Action) -> dict[str, Any]:
    row = asdict(action)
    return (
        {"action": "push", **row.pop("push"), **row}
        if isinstance(action, Choice)
        else {"action": "take", **row}
    )
