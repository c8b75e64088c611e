"""Which policy plans, and what its chunks hold."""

import re
from typing import Literal

from pydantic import Field

from steadyhand_base.chunk import Kind
from steadyhand_base.settings import Settings


class PolicySettings(Settings):
    kind: Kind = Field("absolute", description="what a chunk holds")
    policy: str = Field(
        "nearest", description="nearest, learned, a file of weights or demonstrations, or module:object"
    )
    policy_timeout: float = Field(
        10.0, gt=0, le=3600, description="a module:object policy that takes longer to answer has hung [s]"
    )
    post_error: float = Field(
        0.0,
        ge=0,
        le=1,
        description="standard deviation of each post's x and y, as the policy is told them [m]",
    )
    bins: int = Field(0, ge=0, le=2**24, description="round absolute targets to this many bins (0: don't)")
    bin_range: Literal["circle", "joint"] = Field(
        "circle", description="what the bins span: ±π, or the range that each joint uses"
    )

    @property
    def is_own(self) -> bool:
        """Whether `policy` names the user's code, which may have a memory, and plans one run at a time."""
        return re.fullmatch(r"([\w.]+|.+\.py):[\w.]+", self.policy) is not None
