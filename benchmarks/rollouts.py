"""How the default model's error grows over 1, 2 and 3 pushes, trained with rollouts and without.

python benchmarks/rollouts.py FOLDER, where FOLDER holds a finished `train planner`.

Both models are fitted on that folder's data, for the same epochs. A glass stands alone in the benchmark's
physics. Each of its three pushes is aimed at where the model thinks it is, with no look between, and is one
that the folder's finished model finds safe and useful. Both models are given the same pushes.
"""

import random
import sys
from pathlib import Path

import numpy as np

from bench_arm.cell.conditions import Floor
from bench_arm.cell.motion import IdealJaw, make_push
from bench_arm.cell.shapes import Glass, draw_glass
from bench_arm.cell.trials import radii_at_jaw
from bench_arm.cell.world import World
from glass_planner.default.doubts import exact
from glass_planner.default.features import TRAVELS, Traits
from glass_planner.default.fitting import PUSHES, ROLLOUT_SHARE, fit_default
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.geometry import direction, to_table
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK, KINDS
from steadyhand_base.pushing import Push
from steadyhand_base.storage import load_arrays
from steadyhand_lab.training.workshop import SHARD_FORMAT, joined

EPOCHS = 5
GLASSES = 200
TRIED = 200
DOUBT = 0.0005


def traits_of(glass: Glass, kind: int) -> Traits:
    truth = {
        "kind": kind,
        "radii": radii_at_jaw(glass, BENCHMARK),
        "friction": Floor().friction,
        "stray": 0.0,
    }
    truth |= glass.model_dump(include={"height", "widest", "foot"})
    return exact({name: np.array([value]) for name, value in truth.items()}, friction_doubt=0.03)


def safe_pushes(judge: PushModel, traits: Traits, rng: np.random.Generator) -> Floats:
    """[PUSHES, 3]: heading, offset and travel."""
    pushes = rng.uniform((-np.pi, -0.07, TRAVELS[0]), (np.pi, 0.07, TRAVELS[1]), (TRIED, 3))
    said = judge.predict(
        traits[np.zeros(TRIED, dtype=int)], pushes[:, 1], np.full(TRIED, DOUBT), pushes[:, 2]
    )
    useful = np.linalg.norm(said.move, axis=1).clip(max=0.02) * (said.topple < Manner().topple_limit)
    return pushes[np.argsort(-useful * rng.random(TRIED))[:PUSHES]]


def errors(model: PushModel, glass: Glass, traits: Traits, pushes: Floats) -> Floats:
    """The distance from the predicted place to the true one after each push. NaN once the glass is down."""
    world, thought, doubt = World([glass], BENCHMARK, Floor().friction), np.zeros(2), DOUBT
    misses = np.full(PUSHES, np.nan)
    for index, (heading, offset, travel) in enumerate(pushes):
        x, y = thought + to_table(np.array([-0.1, -offset]), direction(heading))
        make_push(world, IdealJaw(), Push(0, (x, y), heading, 0.3, travel))
        if not world.standing[0]:
            break
        said = model.predict(traits, np.array([offset]), np.array([doubt]), np.array([travel]))
        thought, doubt = (
            thought + to_table(said.move[0], direction(heading)),
            np.hypot(doubt, said.move_spread.mean()),
        )
        misses[index] = np.linalg.norm(thought - world.poses[0, :2])
    return misses


def main() -> None:
    folder = Path(sys.argv[1])
    judge = PushModel.load(folder / "default.safetensors")
    rows = joined([load_arrays(path, SHARD_FORMAT)[0] for path in sorted(folder.glob("*-lines/[0-9]*"))])
    rng, cases = np.random.default_rng(0), []
    for number in range(GLASSES):
        glass = draw_glass(KINDS[number % len(KINDS)], random.Random(number), BENCHMARK)
        cases.append(
            (glass, traits := traits_of(glass, number % len(KINDS)), safe_pushes(judge, traits, rng))
        )
    for name, share in (("rollouts", ROLLOUT_SHARE), ("single pushes", 0.0)):
        model = PushModel(
            fit_default(rows, judge.catalogue, 0, EPOCHS, iter, share), judge.catalogue, judge.about
        )
        misses = 1000 * np.array([errors(model, *case) for case in cases])
        median, tail = np.nanpercentile(misses, (50, 90), axis=0).round(1)
        print(f"{name}: median {median} mm, 90th percentile {tail} mm, {np.isnan(misses[:, -1]).sum()} fell")


if __name__ == "__main__":
    main()
