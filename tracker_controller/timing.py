"""When chunks are asked for, and how one gives way to the next."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.settings import Settings

Seam = Literal["blend", "replace", "wait", "ensemble", "average"]

_ENSEMBLE_DECAY = 0.01
_AVERAGE_SHARE = 0.7


class Timing(Settings):
    """A step here is one of a chunk's, which may last many of the tracker's ticks."""

    chunk: int = Field(16, ge=1, le=20_000, description="length of a chunk [steps]")
    latency: int = Field(0, ge=0, le=1000, description="how long the policy takes to answer [steps]")
    replan: int = Field(
        0, ge=0, le=20_000, description="time between requests for a chunk [steps] (0: fit it to the chunk)"
    )
    seam: Seam = Field("blend", description="how a new chunk takes over from one that is still running")
    fade: float = Field(0.3, ge=0, le=60, description="the longest that a blend lasts [s]")

    @model_validator(mode="after")
    def _chunk_lasts(self) -> Self:
        if self.seam == "wait" and self.chunk < self.interval:
            raise ValueError(f"chunk is {self.chunk}, but replan needs {self.replan} steps of it.")
        if self.seam != "wait" and self.chunk < self.latency + self.interval:
            raise ValueError(
                f"chunk is {self.chunk}, but needs at least {self.latency + self.interval} steps: latency "
                f"{self.latency} + replan interval {self.interval}. Lengthen it, or set seam to wait."
            )
        return self

    @property
    def interval(self) -> int:
        """How many steps of each chunk are played before the next takes over.

        By default all of them. With latency, half of those that arrive in time: the rest are there to
        blend with, and to cover an answer that is later than usual.
        """
        if self.replan:
            return self.replan
        if self.seam == "wait" or not self.latency:
            return self.chunk
        return max(1, (self.chunk - self.latency) // 2)


def new_share(seam: Seam, votes: Ints, fade: int) -> Floats:
    """The new chunk's weight at each tick that the old plan also covers.

    `votes` counts the chunks already merged at each of those ticks, and `fade` is in ticks.
    """
    if seam == "blend":
        return np.minimum(1, np.arange(1, len(votes) + 1) / (min(fade, len(votes)) + 1))
    if seam == "ensemble":  # ACT's temporal ensemble: the i-th oldest chunk weighs exp(-decay * i).
        ratio = np.exp(-_ENSEMBLE_DECAY)
        return ratio**votes * (1 - ratio) / (1 - ratio ** (votes + 1))
    return np.full(len(votes), _AVERAGE_SHARE if seam == "average" else 1.0)  # LeRobot's weighted average
