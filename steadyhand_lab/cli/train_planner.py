"""`train planner`: collect pushes and train a planner's model. The same command resumes a stopped run."""

import importlib
import time
from pathlib import Path
from typing import Literal

from pydantic import Field

from steadyhand_lab.cli.output import CommonOptions, progress, show


class Options(CommonOptions):
    planner: Literal["default", "reference"] = Field("default", description="whose model to train")
    seed: int = Field(0, ge=0, lt=2**32, description="for the data and the starting weights")
    scale: float = Field(1.0, gt=0, le=20, description="share of the full data and epochs")
    out: Path | None = Field(
        None, description="folder for data and weights (default: runs/train-PLANNER-SEED)"
    )


def run(options: Options) -> None:
    from steadyhand_lab.training.workshop import Workshop

    began = time.perf_counter()
    folder = options.out or Path("runs") / f"train-{options.planner}-{options.seed}"
    workshop = Workshop(folder, options.planner, options.seed, options.scale, options.workers, progress)
    workshop.open()
    weights = importlib.import_module(f"steadyhand_lab.training.{options.planner}").train(workshop)
    show(
        options,
        {"weights": str(weights), "seconds": time.perf_counter() - began},
        f"Weights: {weights}",
        f"Try them with: clear --planner {options.planner} --weights {weights}",
    )
