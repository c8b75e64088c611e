"""Measures how often a finished planner's own choices topple a glass, and tightens its veto if need be."""

from dataclasses import replace
from functools import partial

from scipy.stats import beta

from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.plans import best_plan
from steadyhand_base.errors import SteadyhandError
from steadyhand_lab.training.trials import clear_some
from steadyhand_lab.training.workshop import Workshop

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
        clear = partial(clear_some, model, Manner(), best_plan, TABLES_A_SHARD)
        tables = workshop.collect(f"veto-trial-{caution}", clear, SHARDS)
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
