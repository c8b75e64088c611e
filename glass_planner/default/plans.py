"""Searches one push deep, and two deep where one doesn't help."""

from dataclasses import dataclass

import numpy as np

from glass_planner.default.contact import Candidates
from glass_planner.default.features import TRAVELS
from glass_planner.default.forecast import Forecast
from glass_planner.default.menu import Menu
from glass_planner.default.question import Plan, Question
from glass_planner.default.score import TRAVEL_COST, WOBBLE_COST, WORTHWHILE, table_cost
from glass_planner.geometry import widest_offset
from glass_planner.search import Schedule, search
from glass_planner.vetoes import Sieve
from steadyhand_base.arrays import Bools, Floats, Ints

FLOORS = (0.03, 0.001, 0.002)
FIRST = Schedule(draws=(64, 24, 24, 16), elites=5, floors=FLOORS)
SECOND = Schedule(draws=(40, 16, 12), elites=4, floors=FLOORS)
SECTORS = 4
"""Searches round each side of each glass, as good pushes lie in separate clumps."""
OPENINGS = 16
"""First pushes that a second is sought for."""
GOOD_ENOUGH = 0.25
"""A single push that gains less than this, in glasses, is set against plans of two."""
BYSTANDER_COST = 0.2
"""For each other glass that the jaw is to move, as that touch isn't felt for."""


@dataclass(frozen=True)
class _Tables:
    """Tables to search from: [tables, glasses, ...], with the cost of getting to each."""

    xy: Floats
    spread: Floats
    pushable: Bools
    paid: Floats


def best_plan(question: Question) -> Plan | None:
    return _Planning(question).best(question.pushes_left, question.depth)


class _Planning:
    def __init__(self, question: Question) -> None:
        self._question, self._picture, self._manner = question, question.picture, question.manner
        self._facts, self._rng = question.facts, question.rng
        self._spare = self._manner.take_spare(self._picture)
        self._menu = Menu(self._picture, question.model, self._widest_offset(), self._manner.topple_limit)

    def best(self, pushes_left: Ints, depth: int) -> Plan | None:
        here = _Tables(
            self._picture.xy[None], np.zeros((1, len(pushes_left))), pushes_left[None] > 0, np.zeros(1)
        )
        now = float(self._crowding(here.xy, here.spread)[0])
        safe: list[Candidates] = []
        _, push, cost = self._search(here, FIRST, SECTORS, safe)
        gain, length = now - cost, 1
        if gain < GOOD_ENOUGH and depth > 1 and any(each.target.size > 0 for each in safe):
            openings = self._question.forecast(self._openings(safe))
            used = openings.pushes.target[:, None] == np.arange(len(pushes_left))
            then = _Tables(openings.xy, openings.spread, pushes_left > used, self._price(openings))
            if then.pushable.any():
                opening, _, cost = self._search(then, SECOND, 0, [])
                if now - cost > max(2 * gain, 0) + WORTHWHILE:
                    push, gain, length = openings.pushes[np.array([opening])], now - cost, 2
        return Plan(push, length) if gain >= WORTHWHILE else None

    def _search(
        self, tables: _Tables, schedule: Schedule, sectors: int, safe: list[Candidates]
    ) -> tuple[int, Candidates, float]:
        """The best push on any of the tables: that table, the push, and the whole plan's cost.

        With no sectors, one search covers both sides of a glass. Pushes that pass go into `safe`.
        """
        arcs, sides = np.arange(max(sectors, 1)), [(-1, 0), (0, 1)] if sectors else [(-1, 1)]
        searches = [
            (*place, arc, *side) for place in np.argwhere(tables.pushable) for arc in arcs for side in sides
        ]
        table, target, arc, *side = np.array(searches).T
        widest = self._widest_offset()[target]
        low, high = (
            np.column_stack(
                [(arc + end) * 2 * np.pi / len(arcs), side[end] * widest, np.full(len(arc), TRAVELS[end])]
            )
            for end in (0, 1)
        )
        doubt = np.hypot(self._picture.aim_doubt, tables.spread)

        def judge(actions: Floats) -> Floats:
            on, aimed = table.repeat(actions.shape[1]), target.repeat(actions.shape[1])
            sieve = Sieve(self._question.tally, aimed)
            pushes = Candidates(aimed, actions.reshape(-1, 3), tables.xy[on], doubt[on])
            after = self._question.forecast(pushes, sieve)
            safe.append(after.pushes)
            on = on[sieve.alive]
            left = self._crowding(after.xy, np.hypot(after.spread, tables.spread[on]))
            return sieve.costs(tables.paid[on] + self._price(after) + left).reshape(actions.shape[:2])

        def steer(uniform: Floats) -> Floats:
            offset, travel = self._menu.draw(target[:, None].repeat(uniform.shape[1], axis=1), self._rng)
            return np.stack([uniform[..., 0], np.copysign(offset, uniform[..., 1]), travel], axis=-1)

        actions, costs = search(judge, low, high, schedule, self._rng, steer)
        best = costs.argmin(axis=0, keepdims=True)
        push = Candidates(target[best], actions[best], tables.xy[table[best]], doubt[table[best]])
        return int(table[best[0]]), push, float(costs.min())

    def _openings(self, safe: list[Candidates]) -> Candidates:
        """Safe first pushes that leave the most different tables, by farthest-point sampling."""
        columns = ([getattr(each, name) for each in safe] for name in ("target", "actions", "xy", "xy_doubt"))
        after = self._question.forecast(Candidates(*map(np.concatenate, columns)))
        moves = (after.xy - self._picture.xy).reshape(len(after.xy), -1)
        promise = np.exp(-self._price(after) / GOOD_ENOUGH / 2) / (1 + after.spread.sum(axis=1) / 0.004)
        novelty, chosen = np.linalg.norm(moves, axis=1), []
        for _ in range(min(OPENINGS, len(moves))):
            chosen.append(int((novelty * promise).argmax()))
            novelty = np.minimum(novelty, np.linalg.norm(moves - moves[chosen[-1]], axis=1))
        return after.pushes[np.array(chosen, dtype=int)]

    def _widest_offset(self) -> Floats:
        if not self._manner.glances:
            return np.full(len(self._picture.ids), self._facts.jaw[0].width / 2)
        return widest_offset(self._picture.radii[1], self._facts)

    def _price(self, after: Forecast) -> Floats:
        effort = TRAVEL_COST * after.pushes.actions[:, 2] + BYSTANDER_COST * (after.moved.sum(axis=1) - 1)
        return self._manner.topple_cost * after.topple + WOBBLE_COST * after.wobble.sum(axis=1) + effort

    def _crowding(self, xy: Floats, spread: Floats) -> Floats:
        return table_cost(xy, spread, self._picture, self._spare, self._facts)
