"""The chunk: what a policy hands to a tracker."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from steadyhand_base.arrays import Floats

Kind = Literal["velocity", "relative", "absolute"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(slots=True)
class Chunk:
    """A short plan. Step j covers the time from `stamp + j * period` to `stamp + (j + 1) * period`.

    A velocity is the joint speed during its step [rad/s]. A relative value is the offset from
    `origin` at the end of its step, and an absolute value is the pose there [rad].
    """

    kind: Kind
    values: Floats
    """(steps, ..., joints). The middle axis, if there is one, counts runs."""
    period: float
    """The length of one step [s]."""
    stamp: float
    """The time that it was planned from, on the tracker's clock [s]."""
    origin: Floats
    """The pose that it was planned from, (..., joints) [rad]."""

    def targets(self) -> Floats:
        """The pose that it means at the end of each step [rad]."""
        if self.kind == "absolute":
            return self.values
        if self.kind == "relative":
            return self.origin + self.values
        poses, pose = self.period * self.values, self.origin
        for move in poses:  # On many runs, several times as fast as cumsum down the first axis.
            pose = np.add(pose, move, out=move)
        return poses

    def speeds(self) -> Floats:
        """The speed that it means during each step [rad/s].

        An absolute chunk's first step borrows the speed of its second. The way from `origin` to the
        first target is mostly the arm's error, which is for feedback to remove.
        """
        if self.kind == "velocity":
            return self.values
        moves = np.empty_like(self.values)
        np.subtract(self.values[1:], self.values[:-1], out=moves[1:])
        if self.kind == "relative":
            moves[0] = self.values[0]
        else:
            moves[0] = moves[1] if len(moves) > 1 else self.values[0] - self.origin
        return moves / self.period
