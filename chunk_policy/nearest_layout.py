"""The nearest-frame policy for demonstrations on several layouts: it copies those of the nearest one."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from chunk_policy.demonstrations import Demonstrations
from chunk_policy.nearest import NearestFrame
from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation


class NearestLayout:
    """Nearest is Euclidean in the posts' coordinates. With one layout, or no posts, it is `NearestFrame`."""

    def __init__(self, demonstrations: Demonstrations, settings: PolicySettings) -> None:
        self._settings = settings
        self._layouts, self._groups = _by_layout(demonstrations)

    def infer(self, observation: Observation) -> Chunk:
        nearest = self._nearest(observation)
        values = np.empty((observation.steps, *observation.pose.shape))
        for layout in set(nearest):
            runs = nearest == layout
            copier = NearestFrame(self._groups[layout], self._settings)
            values[:, runs] = copier.infer(replace(observation, pose=observation.pose[runs])).values
        return Chunk(self._settings.kind, values, self._groups[0].period, observation.stamp, observation.pose)

    def reset(self) -> None:
        """It keeps nothing between chunks."""

    def _nearest(self, observation: Observation) -> np.ndarray:
        runs, posts = len(observation.pose), observation.posts
        if len(self._groups) == 1:
            return np.zeros(runs, dtype=int)
        if posts is None or posts.shape[-2:] != self._layouts.shape[1:]:
            raise InputError(
                f'policy "{self._settings.policy}" has layouts of {self._layouts.shape[1]} posts, '
                f"and is told of {0 if posts is None else posts.shape[-2]}."
            )
        apart = ((posts[..., None, :, :] - self._layouts) ** 2).sum(axis=(-2, -1))
        return np.broadcast_to(apart.argmin(axis=-1), runs)


@lru_cache(maxsize=8)
def _by_layout(shown: Demonstrations) -> tuple[Floats, list[Demonstrations]]:
    episodes = defaultdict(list)
    for episode in shown.episodes:
        episodes[() if episode.posts is None else tuple(episode.posts.flat)].append(episode)
    layouts = np.reshape(list(episodes), (len(episodes), -1, 2)) if len(episodes) > 1 else np.zeros((1, 0, 2))
    return layouts, [Demonstrations(group, shown.period) for group in episodes.values()]
