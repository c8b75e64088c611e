"""A planner in training tries the cell, on fresh tables that neither its data nor any test uses."""

import numpy as np

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.decisions import Choice
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.planner import DefaultPlanner
from glass_planner.default.question import Search
from glass_planner.loop import clear_table
from glass_planner.settings import SEARCH_SEED
from steadyhand_lab.training.workshop import Rows, training_number


def clear_some(
    model: PushModel, manner: Manner, search: Search, tables: int, rng: np.random.Generator
) -> Rows:
    """A row a table. `chance` sums its pushes' forecast chances of a topple, and `toppled` is 0 or 1."""
    rows = []
    for _ in range(tables):
        cell = SimulatedCell(numbered_table(training_number(rng)))
        clearing = clear_table(cell, DefaultPlanner(model, cell.facts, SEARCH_SEED, manner, search))
        chances = [action.topple_chance or 0.0 for action in clearing.actions if isinstance(action, Choice)]
        fates = cell.fates(clearing.refusals)
        rows.append((len(chances), sum(chances), "toppled" in fates, len(fates), fates.count("racked")))
    return dict(zip(("pushes", "chance", "toppled", "glasses", "racked"), np.array(rows).T, strict=True))
