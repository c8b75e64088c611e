"""Collects the default model's data: random glasses, each pushed along a few lines on the rig."""

import random
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from bench_arm.cell.shapes import draw_glass
from bench_arm.cell.trials import Rig, radii_at_jaw
from glass_planner.default.aiming import tempting_pushes
from glass_planner.default.features import BEARINGS, FRICTION_PRIOR, FRICTIONS, MOST_STRAY, TRAVELS
from glass_planner.default.model import PushModel
from glass_planner.geometry import first_touch, widest_offset
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK, KINDS
from steadyhand_lab.training.workshop import Rows, training_number

GLASSES_A_SHARD = 40
LINES = 3
STOPS = 5
KIND_SHARES = (0.13, 0.27, 0.35, 0.25)
"""Straight glasses nearly always slide, so they need the least data."""
SHAKY_SHARE = 0.3
Aim = Callable[[dict, np.random.Generator], list[tuple[float, Floats]]]
"""From a glass's true columns to its lines: an offset and rising travels for each."""


def anywhere(glass: dict, rng: np.random.Generator) -> list[tuple[float, Floats]]:
    """Lines over all that the jaw can touch, with more short travels than long ones."""
    shortest, longest = TRAVELS
    return [
        (
            rng.uniform(0, _widest_offset(glass)),
            shortest + (longest - shortest) * np.sort(rng.random(STOPS)) ** 1.4,
        )
        for _ in range(LINES)
    ]


def aimed(model: PushModel, glass: dict, rng: np.random.Generator) -> list[tuple[float, Floats]]:
    """Lines that a planner with this model might choose, with travels round its choice."""
    return [
        (offset, np.sort(travel * rng.uniform(0.5, 1.25, STOPS)).clip(*TRAVELS))
        for offset, travel in tempting_pushes(model, glass, _widest_offset(glass), LINES, rng)
    ]


def _widest_offset(glass: dict) -> float:
    return float(widest_offset(glass["radii"], BENCHMARK))


def collect_shard(aim: Aim, rng: np.random.Generator) -> Rows:
    columns = defaultdict(list)
    for _ in range(GLASSES_A_SHARD):
        kind, number = int(rng.choice(len(KINDS), p=KIND_SHARES)), training_number(rng)
        glass = draw_glass(KINDS[kind], random.Random(number), BENCHMARK)
        friction = 0.0
        while not FRICTIONS[0] <= friction <= FRICTIONS[1]:
            friction = rng.normal(*FRICTION_PRIOR)
        stray = rng.uniform(0, MOST_STRAY) if rng.random() < SHAKY_SHARE else 0.0
        truth = {
            "glass": number,
            "kind": kind,
            **glass.model_dump(include={"height", "widest", "foot"}),
            "radii": radii_at_jaw(glass, BENCHMARK),
            "friction": friction,
            "stray": stray,
        }
        rig = Rig(glass, BENCHMARK, friction)
        outline = np.full(len(BENCHMARK.jaw), glass.widest / 2 + 0.002 + 2.5 * stray)
        for offset, travels in aim(truth, rng):
            start = float(first_touch(np.array(offset), outline, BENCHMARK)), -offset
            for travel, trial in zip(travels, rig.line(start, travels.tolist(), stray, rng), strict=False):
                outcome = {
                    "lean": trial.lean,
                    "move": trial.move,
                    "wobble": trial.wobble,
                    "force": trial.peak_force,
                }
                sway = (trial.axis @ BEARINGS.T).max(axis=0)
                for name, value in {
                    **truth,
                    "offset": offset,
                    "travel": travel,
                    **outcome,
                    "sway": sway,
                }.items():
                    columns[name].append(value)
    whole = ("glass", "kind")
    return {
        name: np.array(values, np.int64 if name in whole else np.float32) for name, values in columns.items()
    }
