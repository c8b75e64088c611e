"""A policy that plays a given path, such as one phase of a push, as chunks of any kind."""

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk, Kind
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.policy import Observation


class StrokePolicy:
    """As on the course, only an absolute chunk says where the path is. The other two say how it moves."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._path: Floats | None = None
        self._began: float | None = None

    def play(self, path: Floats, period: float) -> None:
        """`path` (steps + 1, runs, joints) has poses `period` apart [rad]. It starts at the next request."""
        self._path, self._period = path, period
        self.reset()

    def reset(self) -> None:
        self._began = None

    def infer(self, observation: Observation) -> Chunk:
        if self._path is None:
            raise SteadyhandError("a chunk was asked for before any stroke was set.")
        if self._began is None:
            self._began = observation.stamp
        now = round((observation.stamp - self._began) / self._period)
        poses = self._path.take(now + np.arange(observation.steps + 1), axis=0, mode="clip")
        if self._kind == "absolute":
            values = poses[1:]
        elif self._kind == "relative":
            values = poses[1:] - poses[0]
        else:
            values = np.diff(poses, axis=0) / self._period
        return Chunk(self._kind, values, self._period, observation.stamp, observation.pose)
