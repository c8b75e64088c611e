"""Trains the default planner: random lines, two rounds of aimed ones, then a trial of its veto."""

from functools import partial
from pathlib import Path

from glass_planner.default.fitting import fit_default
from glass_planner.default.model import PushModel
from glass_planner.default.waists import Catalogue
from glass_planner.ensemble import threads
from steadyhand_lab.training.lines import Aim, aimed, anywhere, collect_shard
from steadyhand_lab.training.veto import with_measured_veto
from steadyhand_lab.training.workshop import Rows, Workshop, joined

ROUNDS = (("random-lines", 70, 12), ("aimed-lines", 90, 10), ("better-aimed-lines", 80, 20))
"""Each round's name, its shards, and the epochs of the fit that follows it, on all the data so far."""


def train(workshop: Workshop) -> Path:
    rounds: list[Rows] = []
    aim: Aim = anywhere
    for name, shards, epochs in ROUNDS:
        rounds.append(workshop.collect(name, partial(collect_shard, aim), shards))
        weights = workshop.folder / f"after-{name}.safetensors"
        if not weights.exists():
            _fit(workshop, joined(rounds), epochs, f"Training after {name}").save(weights)
        model = PushModel.load(weights)
        aim = partial(aimed, model)
    weights = workshop.folder / "default.safetensors"
    with_measured_veto(model, workshop).save(weights)
    return weights


def _fit(workshop: Workshop, rows: Rows, epochs: int, label: str) -> PushModel:
    catalogue = Catalogue.of(rows)
    with threads(workshop.workers):
        networks = fit_default(
            rows, catalogue, workshop.seed, workshop.scaled(epochs), workshop.epochs(label)
        )
    return PushModel(networks, catalogue, {**workshop.about, "pushes": len(rows["kind"])})
