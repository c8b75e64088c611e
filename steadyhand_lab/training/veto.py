"""Measures how often a finished planner's own choices topple a glass, and tightens its veto if need be.

The trial runs in the benchmark's cell, on fresh tables that neither training nor any test uses.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import beta

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.decisions import Choice
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.planner import DefaultPlanner
from glass_planner.loop import clear_table
from glass_planner.settings import SEARCH_SEED
from steadyhand_base.errors import SteadyhandError
from steadyhand_lab.training.workshop import Rows, Workshop, training_number

SHARDS = 40
TABLES_A_SHARD = 10
MOST_TOPPLED = 0.005
"""The share of tables with a glass down that passes."""
CAUTIONS = (1, 2, 4, 16, 256)


def upper_bound(events: int, trials: int) -> float:
    """The exact one-sided 95 % bound on a rate (Clopper and Pearson)."""
    return float(beta.ppf(0.95, events + 1, trials - events)) if events < trials else 1.0


def with_measured_veto(model: PushModel, workshop: Workshop) -> PushModel:
    """The model at the least caution that passes, with that trial's counts under `about["veto"]`."""
    for caution in CAUTIONS:
        model = replace(model, about={**model.about, "caution": caution})
        tables = workshop.collect(f"veto-trial-{caution}", partial(_clear_some, model), SHARDS)
        pushes, toppled = int(tables["pushes"].sum()), int(tables["toppled"].sum())
        if tables["toppled"].mean() <= MOST_TOPPLED:
            counts = {"tables": len(tables["pushes"]), "pushes": pushes, "toppled": toppled}
            counts |= {name: int(tables[name].sum()) for name in ("glasses", "racked")}
            veto = {
                **counts,
                "expected": float(tables["chance"].sum()),
                "bound": upper_bound(toppled, pushes),
            }
            return replace(model, about={**model.about, "veto": veto})
    raise SteadyhandError("the model topples glasses however tight its veto is. Train with a larger --scale.")


def _clear_some(model: PushModel, rng: np.random.Generator) -> Rows:
    rows = []
    for _ in range(TABLES_A_SHARD):
        cell = SimulatedCell(numbered_table(training_number(rng)))
        clearing = clear_table(cell, DefaultPlanner(model, cell.facts, SEARCH_SEED, Manner()))
        chances = [action.topple_chance or 0.0 for action in clearing.actions if isinstance(action, Choice)]
        fates = cell.fates(clearing.refusals)
        rows.append((len(chances), sum(chances), "toppled" in fates, len(fates), fates.count("racked")))
    return dict(zip(("pushes", "chance", "toppled", "glasses", "racked"), np.array(rows).T, strict=True))
