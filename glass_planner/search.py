"""The cross-entropy method, for many independent searches at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from steadyhand_base.arrays import Floats

FEWEST_ELITES = 3


@dataclass(frozen=True)
class Schedule:
    draws: tuple[int, ...]
    """Candidates for each search, round by round. The first round is uniform."""
    elites: int
    floors: tuple[float, ...]
    """The smallest spread of each number in an action."""


def search(
    judge: Callable[[Floats], Floats],
    low: Floats,
    high: Floats,
    schedule: Schedule,
    rng: np.random.Generator,
    steer: Callable[[Floats], Floats] = lambda uniform: uniform,
) -> tuple[Floats, Floats]:
    """The cheapest action found by each search [searches, numbers], and its cost [searches].

    `low` and `high` [searches, numbers] bound the actions. An action's first number is a heading:
    it is averaged on the circle, and bounded in uniform draws alone. `judge` maps actions
    [searches, draws, numbers] to costs [searches, draws]. A cost that isn't finite is a veto, and
    a search in which all was vetoed gives an infinite cost. `steer` may move the uniform draws
    to where good actions are likelier.
    """
    low, high = low[:, None], high[:, None]
    mean, spread = np.zeros_like(low), np.zeros_like(low)
    fitted = np.zeros((len(low), 1, 1), dtype=bool)
    best, best_cost = low[:, 0].copy(), np.full(len(low), np.inf)
    for draws in schedule.draws:
        shape = (len(low), draws, low.shape[-1])
        near = mean + spread * rng.standard_normal(shape)
        near[..., 1:] = near[..., 1:].clip(low[..., 1:], high[..., 1:])
        actions = np.where(fitted, near, steer(low + (high - low) * rng.random(shape)))
        costs = judge(actions)
        costs = np.where(np.isfinite(costs), costs, np.inf)
        order = np.argsort(costs, axis=1, kind="stable")[:, : schedule.elites]
        elites, costs = np.take_along_axis(actions, order[..., None], 1), np.take_along_axis(costs, order, 1)
        better = costs[:, 0] < best_cost
        best[better], best_cost[better] = elites[better, 0], costs[better, 0]
        finite = np.isfinite(costs)[..., None]
        fitted = finite.sum(axis=1, keepdims=True) >= FEWEST_ELITES
        mean, spread = _fit(elites, finite / np.maximum(finite.sum(axis=1, keepdims=True), 1))
        spread = np.maximum(spread, schedule.floors)
    return best, best_cost


def _fit(elites: Floats, weights: Floats) -> tuple[Floats, Floats]:
    mean = (weights * elites).sum(axis=1, keepdims=True)
    mean[..., 0] = np.angle((weights[..., 0] * np.exp(1j * elites[..., 0])).sum(axis=1, keepdims=True))
    away = elites - mean
    away[..., 0] = (away[..., 0] + np.pi) % (2 * np.pi) - np.pi
    return mean, np.sqrt((weights * away**2).sum(axis=1, keepdims=True))
