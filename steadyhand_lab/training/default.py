"""Trains the default planner: random lines, two rounds of aimed ones, then a trial of its veto."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from glass_planner.default.fitting import fit_default
from glass_planner.default.model import PushModel
from glass_planner.default.waists import Catalogue
from glass_planner.ensemble import threads
from steadyhand_lab.training.lines import aimed, anywhere, collect_shard
from steadyhand_lab.training.veto import with_measured_veto
from steadyhand_lab.training.workshop import Rows, Workshop, joined


class Round(NamedTuple):
    name: str
    shards: int
    epochs: int
    """Of the fit that follows it, on all the data so far."""


ROUNDS = (Round("random-lines", 70, 12), Round("aimed-lines", 90, 10), Round("better-aimed-lines", 80, 20))


def train(workshop: Workshop) -> Path:
    model = _fitted(workshop, gather(workshop), ROUNDS[-1])
    weights = workshop.folder / "default.safetensors"
    with_measured_veto(model, workshop).save(weights)
    return weights


def gather(workshop: Workshop) -> Rows:
    """The pushes of every round."""
    rounds: list[Rows] = []
    for last, this in zip((None, *ROUNDS), ROUNDS, strict=False):
        aim = partial(aimed, _fitted(workshop, joined(rounds), last)) if last else anywhere
        rounds.append(workshop.collect(this.name, partial(collect_shard, aim), this.shards))
    return joined(rounds)


def _fitted(workshop: Workshop, rows: Rows, after: Round) -> PushModel:
    weights = workshop.folder / f"after-{after.name}.safetensors"
    if not weights.exists():
        catalogue, progress = Catalogue.of(rows), workshop.epochs(f"Training after {after.name}")
        with threads(workshop.workers):
            networks = fit_default(rows, catalogue, workshop.seed, workshop.scaled(after.epochs), progress)
        PushModel(networks, catalogue, {**workshop.about, "pushes": len(rows["kind"])}).save(weights)
    return PushModel.load(weights)
