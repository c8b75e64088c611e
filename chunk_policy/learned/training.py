"""Behaviour cloning, from demonstrations alone.

A demonstration never shows how to get back to its path. So each pose is blurred before the network sees it,
while the answer stays what followed the true pose.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import torch

from chunk_policy.demonstrations import Demonstrations
from chunk_policy.learned.model import About, Model, Recipe
from chunk_policy.learned.space import Space
from chunk_policy.lesson import Lesson
from steadyhand_base.arrays import Floats

_HORIZON = 0.8  # [s]
_HIDDEN = (128, 128, 128)
_BATCH = 256
_LEARNING_RATE = 4e-3
_BLUR = 0.1  # [s] A pose is blurred by about as far as the arm moves in this time.
_POST_BLUR = 0.01  # [m] at most


class _Examples:
    """Draws frames, blurs them, and pairs them with the way back to what followed."""

    def __init__(self, shown: Demonstrations, space: Space, horizon: int, seed: int) -> None:
        self._shown, self._space, self._horizon = shown, space, horizon
        self._random = np.random.default_rng(seed)
        layouts = [np.zeros((0, 2)) if one.posts is None else one.posts for one in shown.episodes]
        self.posts = np.repeat(layouts, [len(one.commands) for one in shown.episodes], axis=0)
        steps = np.concatenate([np.diff(space.point(one.poses), axis=0) for one in shown.episodes])
        self._blur = _BLUR * np.sqrt(2 * np.mean(steps**2)) / shown.period

    def draw(self, count: int) -> tuple[Floats, Floats]:
        random, shown = self._random, self._shown
        frames = random.integers(len(shown.frames), size=count)
        following = shown.following(frames, self._horizon, "absolute")
        path = self._space.point(np.concatenate([shown.frames[None, frames], following]))
        seen = path[0] + random.exponential(self._blur, (count, 1)) * random.normal(size=path[0].shape)
        posts = self.posts[frames]
        posts = posts + random.uniform(0, _POST_BLUR, (count, 1, 1)) * random.normal(size=posts.shape)
        return self._space.inputs(seen, posts), (path - seen).swapaxes(0, 1).reshape(count, -1)


def train(
    lesson: Lesson,
    space: Space,
    recipe: Recipe,
    watch: Callable[[range], Iterable[int]] = iter,
) -> Model:
    """`watch` is handed the updates' numbers, and passes them on."""
    shown = lesson.shown
    horizon = int(np.clip(round(_HORIZON / shown.period), 4, 64))
    examples = _Examples(shown, space, horizon, recipe.seed)
    inputs, outputs = examples.draw(8192)
    middle, spread, reach = inputs.mean(axis=0), inputs.std(axis=0), outputs.std()

    torch.manual_seed(recipe.seed)
    torch.set_num_threads(1)  # The network is too small to gain from more, and the result would vary.
    linear = [torch.nn.Linear(*size) for size in pairwise([inputs.shape[1], *_HIDDEN, outputs.shape[1]])]
    network = torch.nn.Sequential(*(part for layer in linear for part in (layer, torch.nn.SiLU())))[:-1]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, recipe.updates)
    for _ in watch(range(recipe.updates)):
        inputs, outputs = examples.draw(_BATCH)
        guess = network(torch.from_numpy((inputs - middle) / spread).float())
        loss = torch.nn.functional.smooth_l1_loss(guess, torch.from_numpy(outputs / reach).float(), beta=0.05)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()

    layers = [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in linear]
    (first, start), *hidden, (last, end) = layers
    about = About(
        joints=tuple(lesson.joints),
        links=space.links,
        posts=examples.posts.shape[1],
        period=shown.period,
        horizon=horizon,
        extremes=shown.extremes.T.tolist(),
        recipe=recipe,
        episodes=len(shown.episodes),
    )
    scaled = first / spread[:, None]
    return Model(about, [(scaled, start - middle @ scaled), *hidden, (last * reach, end * reach)])
