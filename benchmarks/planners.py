"""Scores planners, ablations and hard conditions on the same tables, as the rows of docs/planner.md.

python benchmarks/planners.py GROUP... [--numbers 10000-10049] [--weights FILE] [--workers N]
"""

import argparse
from functools import partial
from pathlib import Path

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.planner import DefaultPlanner
from glass_planner.default.plans import best_plan
from glass_planner.default.question import Search
from glass_planner.loop import clear_table
from glass_planner.settings import SEARCH_SEED, SHIPPED
from steadyhand_base.cell import KINDS
from steadyhand_lab.experiments.clearing import Cleared, ClearSettings, clear_one, summary
from steadyhand_lab.table_files import PUBLIC_TEST, parse_numbers
from steadyhand_lab.workers import spread

GROUPS: dict[str, dict[str, dict | Manner]] = {
    "default": {"default": {}},
    "baselines": {"reference": {"planner": "reference"}, "nudge": {"planner": "nudge"}},
    "ablations": {
        "one look a decision": {"looks": 1},
        "one look, and no memory": Manner(looks=1, remembers=False),
        "nothing learnt from touch": Manner(feels=False),
        "one push deep": {"depth": 1},
        "no glancing pushes": Manner(glances=False),
        "no topple veto or cost": Manner(topple_limit=1.0, topple_cost=0.0),
        "takes with no margin": Manner(take_sigmas=0.0),
    },
    "conditions": {
        "camera: places 2 mm off": {"position_bias": 0.002},
        "camera: widths 2 mm over": {"width_bias": 0.002},
        "camera: widths 2 mm under": {"width_bias": -0.002},
        "friction 0.25": {"friction": 0.25},
        "friction 0.45": {"friction": 0.45},
    },
    "gusts": {
        f"{jaw}, gust {gust}": {"jaw": jaw, "gust": gust}
        for jaw in ("absolute", "relative", "velocity")
        for gust in (0, 0.02, 0.05, 0.08)
    },
}
COLUMNS = ("glasses", "racked", "toppled", "done", "wrong", "pushes")
MORE = ("share racked", "median miss [mm]", "thinking a push [ms]", "racked of each kind")
HEADER = f"| | {' | '.join(COLUMNS + MORE)} |"


def clear_in_manner(model: PushModel, manner: Manner, number: int, search: Search = best_plan) -> Cleared:
    cell = SimulatedCell(numbered_table(number))
    clearing = clear_table(cell, DefaultPlanner(model, cell.facts, SEARCH_SEED, manner, search))
    return Cleared(cell.table, clearing, cell.fates(clearing.refusals), cell.history)


def row(name: str, tables: list[Cleared]) -> str:
    card = summary(tables)
    miss = f"{1000 * card['median_miss']:.1f}" if card["pushes"] else ""
    share, thinking = f"{card['racked'] / card['glasses']:.1%}", round(1000 * card["seconds_per_push"])
    kinds = [sum(each.fates.count("racked") for each in tables if each.table.kind == kind) for kind in KINDS]
    cells = (name, *(card[column] for column in COLUMNS), share, miss, thinking, kinds)
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS)
    parser.add_argument("--numbers", default=PUBLIC_TEST)
    parser.add_argument("--weights", type=Path, default=SHIPPED / "default.safetensors")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    print(HEADER)
    for group in options.groups:
        for name, how in GROUPS[group].items():
            if isinstance(how, Manner):
                clear = partial(clear_in_manner, PushModel.load(options.weights), how)
            else:
                weights = None if "planner" in how else options.weights
                clear = partial(clear_one, ClearSettings(weights=weights, **how))
            print(row(name, list(spread(clear, parse_numbers(options.numbers), options.workers))), flush=True)


if __name__ == "__main__":
    main()
