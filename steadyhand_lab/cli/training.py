"""What the commands that train a glass planner share. The same command resumes a stopped run."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field

from steadyhand_lab.cli.output import ClusterOptions, show
from steadyhand_lab.progress import progress
from steadyhand_lab.training.workshop import Recipe, Workshop


class TrainingOptions(ClusterOptions, Recipe):
    out: Path | None = Field(
        None, description="folder for data and weights (default: runs/train-PLANNER-SEED)"
    )


def run_training(
    options: TrainingOptions, planner: str, train: Callable[[Workshop], Path], **more: Any
) -> None:
    began = time.perf_counter()
    folder = options.out or Path("runs") / f"train-{planner}-{options.seed}"
    workshop = Workshop(
        folder, planner, options.seed, options.scale, options.workers, progress, options.scheduler, more
    )
    workshop.open()
    weights = train(workshop)
    show(
        options,
        {"weights": str(weights), "seconds": time.perf_counter() - began},
        f"Weights: {weights}",
        f"Try them with: clear --planner {planner} --weights {weights}",
    )
