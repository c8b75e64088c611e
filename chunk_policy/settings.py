"""Which policy plans, and what its chunks hold."""

from typing import Literal

from pydantic import Field

from steadyhand_base.chunk import Kind
from steadyhand_base.settings import Settings


class PolicySettings(Settings):
    kind: Kind = Field("absolute", description="what a chunk holds")
    policy: str = Field("nearest", description="nearest, a file, or module:object")
    bins: int = Field(0, ge=0, le=2**24, description="round absolute targets to this many bins (0: don't)")
    bin_range: Literal["circle", "joint"] = Field(
        "circle", description="what the bins span: ±π, or the range that each joint uses"
    )
