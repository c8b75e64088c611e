"""`train tdmpc2`: train TorchRL's TD-MPC2 on the default planner's pushes."""

from functools import partial
from pathlib import Path

from pydantic import Field

from steadyhand_base.extras import require_extra
from steadyhand_lab.cli.training import TrainingOptions, run_training
from steadyhand_lab.training.workshop import Recipe


class Options(TrainingOptions):
    data: Path | None = Field(
        None, description="a folder from `train planner`, whose pushes to use (default: collect them)"
    )


def run(options: Options) -> None:
    require_extra("tdmpc2", "torchrl", "hydra")
    from steadyhand_lab.training.tdmpc2 import train

    recipe = Recipe.begun_in(options.data, "default") if options.data else options
    run_training(options, "tdmpc2", partial(train, pushes_in=options.data), data=recipe.part(Recipe))
