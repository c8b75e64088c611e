"""A planner in training tries the cell, on fresh tables that neither its data nor any test uses."""

from collections.abc import Callable

import numpy as np

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.decisions import Choice, Planner
from glass_planner.loop import clear_table
from steadyhand_base.cell import CellFacts
from steadyhand_lab.training.workshop import Rows, training_number


def clear_some(new_planner: Callable[[CellFacts], Planner], tables: int, rng: np.random.Generator) -> Rows:
    """A row a table. `chance` sums its pushes' forecast chances of a topple, and `toppled` is 0 or 1."""
    rows = []
    for _ in range(tables):
        cell = SimulatedCell(numbered_table(training_number(rng)))
        clearing = clear_table(cell, new_planner(cell.facts))
        chances = [action.topple_chance or 0.0 for action in clearing.actions if isinstance(action, Choice)]
        fates = cell.fates(clearing.refusals)
        rows.append((len(chances), sum(chances), "toppled" in fates, len(fates), fates.count("racked")))
    return dict(zip(("pushes", "chance", "toppled", "glasses", "racked"), np.array(rows).T, strict=True))
