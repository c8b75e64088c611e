"""What a policy is asked, and how it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk


@dataclass(slots=True)
class Observation:
    """A request for a chunk. The tracker fills in the first three fields, and its driver the rest."""

    pose: Floats
    """The pose to plan from, (runs, joints) [rad]. Under the predictive law it is a prediction."""
    stamp: float
    """When the arm has that pose, on the tracker's clock [s]."""
    steps: int
    """How many steps the chunk should hold."""
    posts: Floats | None = None
    """Where the posts are said to stand [m]: (posts, 2) for all the runs, or (runs, posts, 2)."""
    extras: Mapping[str, Any] | None = None
    """The latest message of other topics, by name."""
    joints: Sequence[str] | None = None
    """The joints' names, in the pose's order, if they have any."""


class Policy(Protocol):
    def infer(self, observation: Observation) -> Chunk:
        """A chunk of shape (steps, runs, joints), with the observation's stamp and pose as its own."""

    def reset(self) -> None:
        """Forget the last episode."""
