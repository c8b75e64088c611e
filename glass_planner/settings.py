"""Which planner to use, and the one place that makes it."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from glass_planner.decisions import Planner
from steadyhand_base.cell import CellFacts
from steadyhand_base.extras import require_extra
from steadyhand_base.settings import Settings

SHIPPED = Path(__file__).parent / "weights"
SEARCH_SEED = 0
"""Every table is searched with the same draws, so a planner needs nothing that names its table."""
_UNUSED = {
    "default": (),
    "tdmpc2": ("depth",),
    "reference": ("looks", "depth"),
    "nudge": ("weights", "looks", "depth"),
}


class PlannerSettings(Settings):
    planner: Literal["default", "reference", "nudge", "tdmpc2"] = Field("default", description="who decides")
    weights: Path | None = Field(None, description="a file from `train` (default: the shipped one)")
    looks: int = Field(
        0, ge=0, le=100, description="most looks a decision for the default planner; 0 shares out the budget"
    )
    depth: int = Field(2, ge=1, le=2, description="most pushes that the default planner thinks ahead")

    @model_validator(mode="after")
    def _fits_the_planner(self) -> Self:
        for key in self.changed(*_UNUSED[self.planner]):
            raise ValueError(f"{key} is set, but the {self.planner} planner has no use for it. Leave it out.")
        return self


@functools.lru_cache(maxsize=4)
def planner_factory(planner: PlannerSettings) -> Callable[[CellFacts], Planner]:
    """Load the weights once. Each call of the result gives a fresh planner for one table."""
    weights = planner.weights or SHIPPED / f"{planner.planner}.safetensors"
    if planner.planner == "nudge":
        from glass_planner.nudge import NudgePlanner

        return NudgePlanner
    if planner.planner == "reference":
        from glass_planner.reference.model import ReferenceModel
        from glass_planner.reference.planner import ReferencePlanner

        return functools.partial(ReferencePlanner, ReferenceModel.load(weights), seed=SEARCH_SEED)
    from glass_planner.default.manner import Manner
    from glass_planner.default.model import PushModel
    from glass_planner.default.planner import DefaultPlanner

    manner = Manner(looks=planner.looks, depth=planner.depth)
    make = functools.partial(DefaultPlanner, seed=SEARCH_SEED, manner=manner)
    if planner.planner == "default":
        return functools.partial(make, PushModel.load(weights))
    require_extra("tdmpc2", "torchrl", "hydra")
    from glass_planner.tdmpc2.agent import Agent
    from glass_planner.tdmpc2.imagining import imagined_plan

    search = functools.partial(imagined_plan, Agent.load(weights))
    return functools.partial(make, PushModel.load(SHIPPED / "default.safetensors"), search=search)
