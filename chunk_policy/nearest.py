"""The nearest-frame policy: find the stored pose closest to the arm, and copy what followed it."""

from collections.abc import Callable
from functools import lru_cache

from chunk_policy.bins import binned
from chunk_policy.demonstrations import Demonstrations
from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.chunk import Chunk
from steadyhand_base.policy import Observation

_MAX_GRID_FRAMES = 20_000


class NearestFrame:
    """The look-up is exact, and Euclidean in joint angles.

    `bulk` is for thousands of runs: on two joints it loads a compiled look-up, which is slower to start.
    """

    def __init__(self, demonstrations: Demonstrations, settings: PolicySettings, bulk: bool = False) -> None:
        self._demonstrations = demonstrations
        self._settings = settings
        self._nearest = _search(demonstrations, bulk)

    def infer(self, observation: Observation) -> Chunk:
        kind = self._settings.kind
        values = self._demonstrations.following(self._nearest(observation.pose), observation.steps, kind)
        if kind == "absolute":
            values = binned(values, self._settings, self._demonstrations.extremes)
        return Chunk(kind, values, self._demonstrations.period, observation.stamp, observation.pose)

    def reset(self) -> None:
        """It keeps nothing between chunks."""


@lru_cache(maxsize=32)
def _search(demonstrations: Demonstrations, bulk: bool) -> Callable[[Floats], Ints]:
    frames = demonstrations.frames
    if bulk and frames.shape[1] == 2 and len(frames) <= _MAX_GRID_FRAMES:
        from chunk_policy.grid import FrameGrid

        return FrameGrid(frames).nearest
    from scipy.spatial import KDTree

    tree = KDTree(frames)
    return lambda poses: tree.query(poses)[1]
