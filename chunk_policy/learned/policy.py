"""The learned policy: from the network's path to a chunk of any kind."""

import math

import numpy as np

from chunk_policy.bins import binned
from chunk_policy.learned.model import Model
from chunk_policy.learned.space import Space
from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation

_REJOIN = 0.2  # [s] Chunks that start from the arm's own pose reach the path in this time.


class LearnedPolicy:
    """Its chunks have steps of `period` [s], whatever the rate of the demonstrations."""

    def __init__(self, model: Model, settings: PolicySettings, period: float) -> None:
        self._model, self._settings, self._period = model, settings, period
        self._space = Space(model.about.links)
        self._extremes = np.transpose(model.about.extremes)

    def infer(self, observation: Observation) -> Chunk:
        kind, pose = self._settings.kind, observation.pose
        time = self._period * np.arange(observation.steps + 1)[:, None, None]
        path = self._space.pose(self._path(observation, time), pose)
        if not self._space.links:  # Far from its data a network may say anything.
            path = np.clip(path, *self._extremes)
        if kind == "absolute":
            values = binned(path[1:], self._settings, self._extremes)
        else:
            path += (pose - path[0]) * np.maximum(1 - time / _REJOIN, 0)
            values = path[1:] - pose if kind == "relative" else np.diff(path, axis=0) / self._period
        return Chunk(kind, values, self._period, observation.stamp, pose)

    def reset(self) -> None:
        """It keeps nothing between chunks."""

    def _path(self, observation: Observation, time: Floats) -> Floats:
        about = self._model.about
        posts = observation.posts if about.posts and observation.posts is not None else np.zeros((0, 2))
        if posts.shape[-2] != about.posts:
            raise InputError(
                f'policy "{self._settings.policy}" was trained with {about.posts} posts, '
                f"and is told of {posts.shape[-2]}."
            )
        posts = np.broadcast_to(posts, (len(observation.pose), about.posts, 2))
        at = time / about.period
        steps = max(1, math.ceil(at.max() - 1e-9))
        path = self._model.path(self._space.point(observation.pose), posts, steps)
        before = np.minimum(at.astype(int), steps - 1)
        return path[before.ravel()] + (at - before) * np.diff(path, axis=0)[before.ravel()]
