"""`train planner`: collect pushes and train a planner's model."""

import importlib
from typing import Literal

from pydantic import Field

from steadyhand_lab.cli.training import TrainingOptions, run_training


class Options(TrainingOptions):
    planner: Literal["default", "reference"] = Field("default", description="whose model to train")


def run(options: Options) -> None:
    training = importlib.import_module(f"steadyhand_lab.training.{options.planner}")
    run_training(options, options.planner, training.train)
