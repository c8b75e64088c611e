"""Searches one push deep, and two deep where one doesn't help."""

from dataclasses import dataclass

import numpy as np

from glass_planner.decisions import Choice
from glass_planner.default.contact import Candidates, tip_at
from glass_planner.default.features import TRAVELS
from glass_planner.default.forecast import Forecast, forecast
from glass_planner.default.manner import Manner
from glass_planner.default.menu import Menu
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from glass_planner.default.score import crowding
from glass_planner.geometry import widest_offset
from glass_planner.search import Schedule, search
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Push

FLOORS = (0.03, 0.001, 0.002)
FIRST = Schedule(draws=(64, 24, 24, 16), elites=5, floors=FLOORS)
SECOND = Schedule(draws=(40, 16, 12), elites=4, floors=FLOORS)
SECTORS = 4
"""Searches round each side of each glass, as good pushes lie in separate clumps."""
OPENINGS = 16
"""First pushes that a second is sought for."""
WORTHWHILE = 0.06
GOOD_ENOUGH = 0.25
"""A single push that gains less than this, in glasses, is set against plans of two."""
TRAVEL_COST = 0.5
WOBBLE_COST = 0.6
"""For leaving a glass rolling, as a roll can grow into a fall."""
BYSTANDER_COST = 0.2
"""For each other glass that the jaw is to move, as that touch isn't felt for."""
OUTSIDE_COST = 4.0
"""For a glass outside the zone, which has to come back before it is taken."""


@dataclass(frozen=True)
class _Tables:
    """Tables to search from: [tables, glasses, ...], with the cost of getting to each."""

    xy: Floats
    spread: Floats
    pushable: Bools
    paid: Floats


class Planning:
    """One decision."""

    def __init__(
        self, picture: Picture, model: PushModel, facts: CellFacts, manner: Manner, rng: np.random.Generator
    ) -> None:
        self._picture, self._model, self._facts, self._manner, self._rng = picture, model, facts, manner, rng
        self._spare = manner.take_spare(picture)
        self._menu = Menu(picture, model, self._widest_offset(), manner.topple_limit)
        self.tally = Tally(len(picture.ids))

    def best(self, pushes_left: Ints, depth: int) -> tuple[Choice, Forecast] | None:
        """The push to make, and its forecast. None if nothing safe helps."""
        if not pushes_left.any():
            return None
        here = _Tables(
            self._picture.xy[None], np.zeros((1, len(pushes_left))), pushes_left[None] > 0, np.zeros(1)
        )
        now = float(self._crowding(here.xy, here.spread)[0])
        safe: list[Candidates] = []
        _, push, cost = self._search(here, FIRST, SECTORS, safe)
        gain, length = now - cost, 1
        if gain < GOOD_ENOUGH and depth > 1 and any(each.target.size > 0 for each in safe):
            openings = self._forecast(self._openings(safe))
            used = openings.pushes.target[:, None] == np.arange(len(pushes_left))
            then = _Tables(openings.xy, openings.spread, pushes_left > used, self._price(openings))
            if then.pushable.any():
                opening, _, cost = self._search(then, SECOND, 0, [])
                if now - cost > max(2 * gain, 0) + WORTHWHILE:
                    push, gain, length = openings.pushes[np.array([opening])], now - cost, 2
        return self._choice(push, length) if gain >= WORTHWHILE else None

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
            sieve = Sieve(self.tally, aimed)
            after = self._forecast(Candidates(aimed, actions.reshape(-1, 3), tables.xy[on], doubt[on]), sieve)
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
        after = self._forecast(Candidates(*map(np.concatenate, columns)))
        moves = (after.xy - self._picture.xy).reshape(len(after.xy), -1)
        promise = np.exp(-self._price(after) / GOOD_ENOUGH / 2) / (1 + after.spread.sum(axis=1) / 0.004)
        novelty, chosen = np.linalg.norm(moves, axis=1), []
        for _ in range(min(OPENINGS, len(moves))):
            chosen.append(int((novelty * promise).argmax()))
            novelty = np.minimum(novelty, np.linalg.norm(moves - moves[chosen[-1]], axis=1))
        return after.pushes[np.array(chosen, dtype=int)]

    def _forecast(self, pushes: Candidates, sieve: Sieve | None = None) -> Forecast:
        """Without a sieve, the pushes have passed before: they aren't counted, nor vetoed for a rounding."""
        limit = self._manner.topple_limit * (1 if sieve else 1.01)
        sieve = sieve or Sieve(Tally(len(self._picture.ids)), pushes.target)
        return forecast(pushes, self._picture, self._model, self._facts, limit, sieve)

    def _widest_offset(self) -> Floats:
        if not self._manner.glances:
            return np.full(len(self._picture.ids), self._facts.jaw[0].width / 2)
        return widest_offset(self._picture.radii[1], self._facts)

    def _price(self, after: Forecast) -> Floats:
        effort = TRAVEL_COST * after.pushes.actions[:, 2] + BYSTANDER_COST * (after.moved.sum(axis=1) - 1)
        return self._manner.topple_cost * after.topple + WOBBLE_COST * after.wobble.sum(axis=1) + effort

    def _crowding(self, xy: Floats, spread: Floats) -> Floats:
        outside = (self._facts.inside_zone(xy) < self._picture.least_inside).sum(axis=1)
        return (
            crowding(xy, spread, self._picture.traits.widest, self._spare, self._facts)
            + OUTSIDE_COST * outside
        )

    def _choice(self, push: Candidates, depth: int) -> tuple[Choice, Forecast] | None:
        after = self._forecast(push)
        if not len(after.xy):
            return None
        row, (heading, _, travel) = int(push.target[0]), push.actions[0].tolist()
        (x, y), (to_x, to_y) = tip_at(push, after.start)[0].tolist(), after.xy[0, row].tolist()
        heading = (heading + np.pi) % (2 * np.pi) - np.pi
        made = Push(int(self._picture.ids[row]), (x, y), heading, float(after.reach[0]), travel)
        tried = int(self.tally.candidates.sum())
        choice = Choice(made, (to_x, to_y), tried, self.tally.totals, float(after.topple[0]), depth)
        return choice, after
