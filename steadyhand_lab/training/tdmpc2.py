"""Trains TD-MPC2 on the default planner's pushes, in stages, and tries it in the cell after each."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bench_arm.cell.tables import numbered_table
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.ensemble import threads
from glass_planner.settings import SHIPPED
from glass_planner.tdmpc2.agent import Agent
from glass_planner.tdmpc2.fitting import BATCH, fit
from glass_planner.tdmpc2.imagining import imagined_plan
from glass_planner.tdmpc2.replay import Replay
from glass_planner.tdmpc2.scenes import SCENES
from steadyhand_base.cell import KINDS
from steadyhand_lab.training.default import gather
from steadyhand_lab.training.trials import clear_some
from steadyhand_lab.training.workshop import Rows, Workshop, joined, training_number
from steadyhand_lab.workers import spread

UPDATES = 40_000
RATE = 3e-3
WARM_UP = 50
"""Updates over which the rate rises in each stage, as its optimiser starts afresh."""
STAGES = (0.02, 0.08, 0.25, 0.55, 1.0)
"""Shares of the updates after which the weights are stored and tried, and new steps are replayed."""
REUSE = 8
"""How often a replayed step is learnt from."""
TABLES_A_TASK = 500
TRIAL_SHARDS = 6
TABLES_A_SHARD = 4


def train(workshop: Workshop, pushes_in: Path | None) -> Path:
    """`pushes_in` is the folder of a default planner's training, whose recipe is `workshop.more["data"]`."""
    folder = pushes_in or workshop.folder / "default"
    source = replace(workshop, folder=folder, planner="default", more={}, **workshop.more["data"])
    source.open()
    model = PushModel.load(SHIPPED / "default.safetensors")
    replay = Replay(gather(source), model)
    ends = sorted({workshop.scaled(round(share * UPDATES)) for share in STAGES})
    curve, before = [], None
    for start, end in zip((0, *ends), ends, strict=False):
        weights = workshop.folder / f"after-{end}-updates.safetensors"
        if not weights.exists():
            _stage(workshop, replay, before, range(start, end), ends[-1]).save(weights)
        agent, before = Agent.load(weights), weights
        curve.append({"updates": end, **_trial(workshop, model, agent, end)})
    weights = workshop.folder / "tdmpc2.safetensors"
    replace(agent, about={**agent.about, "curve": curve}).save(weights)
    return weights


def _stage(workshop: Workshop, replay: Replay, before: Path | None, updates: range, total: int) -> Agent:
    """A stage depends only on the stored weights before it, so a resumed run ends as an unbroken one does."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tables = math.ceil(len(updates) * BATCH / REUSE / SCENES)
    seeds = [[workshop.seed, updates.start, task] for task in range(math.ceil(tables / TABLES_A_TASK))]
    play = partial(_replay, replay, tables // len(seeds), Agent.load(before) if before else None)
    with threads(1):  # More threads gain little on networks this small, and stall on a busy machine.
        played = spread(play, seeds, workshop.workers, workshop.scheduler)
        steps = joined(list(workshop.progress(played, "Replaying pushes on tables", len(seeds))))
        torch.manual_seed(workshop.seed * total + updates.start)
        agent = Agent.load(before, device) if before else Agent.new({}, device)
        rates = (
            RATE * min((update - updates.start + 1) / WARM_UP, (1 + np.cos(np.pi * update / total)) / 2)
            for update in workshop.epochs(f"Training to {updates.stop:,} updates")(updates)
        )
        fit(agent, steps, rates)
    return replace(agent, about={**workshop.about, "device": device, "batch": BATCH})


def _replay(replay: Replay, tables: int, agent: Agent | None, seed: list[int]) -> Rows:
    rng, parts = np.random.default_rng(seed), []
    for _ in range(tables):
        table = numbered_table(training_number(rng))
        glasses = np.array([(glass.x, glass.y, glass.widest) for glass in table.glasses])
        parts.append(replay.steps(KINDS.index(table.kind), glasses[:, :2], glasses[:, 2], agent, rng))
    return joined(parts)


def _trial(workshop: Workshop, model: PushModel, agent: Agent, updates: int) -> dict[str, Any]:
    """The counts on the same fresh tables at every stage, with the default's vetoes and without."""
    counts = {}
    for name, manner in (("bare", Manner(vetoes=False)), ("vetoed", Manner())):
        clear = partial(clear_some, model, manner, partial(imagined_plan, agent), TABLES_A_SHARD)
        tables = workshop.collect(f"{name}-trial-{updates}", clear, TRIAL_SHARDS, luck="trial")
        counts[name] = {key: int(tables[key].sum()) for key in ("glasses", "racked", "toppled", "pushes")}
        counts[name]["tables"] = len(tables["pushes"])
    return counts
