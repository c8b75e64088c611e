"""Trains the reference planner: random pushes, then pushes chosen by the model that they gave."""

from functools import partial
from pathlib import Path

import numpy as np

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.ensemble import threads
from glass_planner.reference.model import EPOCHS, ReferenceModel, fit_reference
from glass_planner.reference.planner import ReferencePlanner
from glass_planner.reference.practice import practise
from steadyhand_lab.training.workshop import Rows, Workshop, joined, training_number

SHARDS = 77
PUSHES_A_SHARD = 100


def train(workshop: Workshop) -> Path:
    rounds: list[Rows] = []
    model = None
    for name, file in (("random pushes", "first.safetensors"), ("planned pushes", "reference.safetensors")):
        rounds.append(workshop.collect(name.replace(" ", "-"), partial(_shard, model), SHARDS))
        weights = workshop.folder / file
        if not weights.exists():
            pushes = joined(rounds)
            with threads(workshop.workers):
                epochs = workshop.epochs(f"Training after {name}")
                networks = fit_reference(pushes, workshop.seed, workshop.scaled(EPOCHS), epochs)
            ReferenceModel(networks, {**workshop.about, "pushes": len(pushes["inputs"])}).save(weights)
        model = ReferenceModel.load(weights)
    return weights


def _shard(model: ReferenceModel | None, rng: np.random.Generator) -> Rows:
    rows: list[tuple[np.ndarray, np.ndarray]] = []
    while len(rows) < PUSHES_A_SHARD:
        cell = SimulatedCell(numbered_table(number := training_number(rng)))
        rows += practise(cell, ReferencePlanner(model, cell.facts, number) if model else None, rng)
    inputs, outputs = map(np.stack, zip(*rows[:PUSHES_A_SHARD], strict=True))
    return {"inputs": inputs, "outputs": outputs}
