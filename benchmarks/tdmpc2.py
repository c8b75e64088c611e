"""Scores TD-MPC2 against random pushes and the default planner, as the rows of docs/planner.md.

python benchmarks/tdmpc2.py [WEIGHTS...] [--numbers 10000-10049] [--curve PICTURE] [--workers N]
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.planners import HEADER, clear_in_manner, row
from glass_planner.default.features import TRAVELS
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.plans import best_plan
from glass_planner.default.question import Plan, Question, Search
from glass_planner.geometry import widest_offset
from glass_planner.settings import SHIPPED
from glass_planner.tdmpc2.agent import Agent
from glass_planner.tdmpc2.imagining import imagined_plan
from glass_planner.vetoes import Sieve
from steadyhand_lab.reports import page
from steadyhand_lab.table_files import PUBLIC_TEST, parse_numbers
from steadyhand_lab.workers import spread

MANNERS = {"bare": Manner(vetoes=False), "vetoed": Manner()}
DRAWS = 3072


def random_plan(question: Question) -> Plan | None:
    """Uniform over the glasses, and over the default's range of pushes: the first of `DRAWS` to pass."""
    target = question.rng.choice(np.flatnonzero(question.pushes_left), DRAWS)
    pushes = question.rng.uniform((-np.pi, -1, TRAVELS[0]), (np.pi, 1, TRAVELS[1]), (DRAWS, 3))
    pushes[:, 1] *= widest_offset(question.picture.radii[1], question.facts)[target]
    passed = question.forecast(question.candidates(target, pushes), Sieve(question.tally, target)).pushes
    return Plan(passed[np.array([0])]) if len(passed.target) else None


def redrawn_plan(question: Question) -> Plan | None:
    """Shows how much two runs differ by luck alone."""
    return best_plan(replace(question, rng=question.rng.spawn(1)[0]))


def either_plan(agent: Agent, question: Question) -> Plan | None:
    return best_plan(question) or imagined_plan(agent, question)


def draw_curves(agents: Sequence[Agent], path: Path) -> None:
    with page.canvas(8.5, 3.2) as figure:
        racked, toppled = figure.subplots(1, 2, sharex=True)
        for axes, share, whole in ((racked, "racked", "glasses"), (toppled, "toppled", "tables")):
            for name, colour in zip(
                MANNERS, (page.COLOURS["velocity"], page.COLOURS["absolute"]), strict=True
            ):
                for agent in agents:
                    curve = agent.about["curve"]
                    shares = [100 * point[name][share] / point[name][whole] for point in curve]
                    label = name if agent is agents[0] else None
                    axes.plot(
                        [point["updates"] for point in curve], shares, "o-", ms=3, c=colour, label=label
                    )
            axes.set(xscale="log", xlabel="updates")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.grid(axis="y")
        racked.set(title="Glasses racked [%]", ylim=(0, 100))
        toppled.set(title="Tables with a glass toppled [%]")
        racked.legend(loc="lower right")
        figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", nargs="*", type=Path, default=[SHIPPED / "tdmpc2.safetensors"])
    parser.add_argument("--numbers", default=PUBLIC_TEST)
    parser.add_argument("--curve", type=Path, help="where to draw the learning curves")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    agents, model = list(map(Agent.load, options.weights)), PushModel.load(SHIPPED / "default.safetensors")
    if options.curve:
        draw_curves(agents, options.curve)
    rivals: dict[str, Search] = {"random pushes": random_plan}
    rivals |= {f"TD-MPC2, seed {agent.about['seed']}": partial(imagined_plan, agent) for agent in agents}
    rows = {
        "default": (Manner(), best_plan),
        "default, with other draws": (Manner(), redrawn_plan),
        "default, then TD-MPC2 where it finds no push": (Manner(), partial(either_plan, agents[0])),
        **{f"{name}, {how}": (MANNERS[how], rivals[name]) for how in MANNERS for name in rivals},
    }
    print(HEADER, "tables with more racked than the default, and fewer |")
    racked = {}
    for name, (manner, search) in rows.items():
        clear = partial(clear_in_manner, model, manner, search=search)
        tables = list(spread(clear, parse_numbers(options.numbers), options.workers))
        racked[name] = np.array([table.fates.count("racked") for table in tables])
        ahead = racked[name] - racked["default"]
        print(row(name, tables), f"{(ahead > 0).sum()}, {(ahead < 0).sum()} |", flush=True)


if __name__ == "__main__":
    main()
