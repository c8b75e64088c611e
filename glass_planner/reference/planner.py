"""The reference planner: take what has room, else make the cheapest push that no copy fears."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from glass_planner.checks import check_known
from glass_planner.decisions import Choice, Decision, Refusal
from glass_planner.geometry import shortfall
from glass_planner.reference import features
from glass_planner.reference.model import ReferenceModel
from glass_planner.search import Schedule, search
from glass_planner.taking import with_room
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Budget, Look

SCHEDULE = Schedule(draws=(600, 300, 300, 300), elites=30, floors=(0.05, 0.002, 0.003))
SPARE = 0.003
WORTHWHILE = 0.002
TRAVEL_COST = 0.1
TOPPLE_LIMIT = 0.01
JITTERED_READINGS = 4
MOVED = 0.002
EDGE = 0.012
OVERSHOOT = 0.02


class ReferencePlanner:
    def __init__(self, model: ReferenceModel, facts: CellFacts, seed: int) -> None:
        self._model, self._facts = model, facts
        self._rng = np.random.default_rng(seed)

    def looks_wanted(self, budget: Budget, after: Decision | None) -> int:
        return 1

    def decide(self, looks: Sequence[Look], budget: Budget, made: Choice | None) -> Decision:
        look = looks[-1]
        check_known(look, self._facts, self._model.about.get("cell", {}))
        if takes := with_room(look.ids, look.xy, look.widest, SPARE, self._facts):
            return takes
        tally = Tally(len(look.ids))
        readings = [self._jitter(look) for _ in range(JITTERED_READINGS)]
        if rows := [row for row, glass in enumerate(look.ids.tolist()) if budget.pushes_left_for(glass)]:

            def judge(actions: Floats) -> Floats:
                pairs = zip(rows, actions, strict=True)
                return np.stack([self._costs(look, readings, row, each, tally) for row, each in pairs])

            low, high = np.stack([features.action_bounds(look.widest[row]) for row in rows], axis=1)
            actions, costs = search(judge, low, high, SCHEDULE, self._rng)
            best = int(costs.argmin())
            if costs[best] <= shortfall(look.xy, look.widest, self._facts) - WORTHWHILE:
                return self._choice(look, rows[best], actions[best], tally)
        return Refusal({glass: tally.reason(row) for row, glass in enumerate(look.ids.tolist())})

    def _costs(self, look: Look, readings: list[Look], row: int, actions: Floats, tally: Tally) -> Floats:
        """Skips work that can't change the elites.

        One copy screens for all. Candidates meet the jittered readings cheapest first, until enough pass.
        """
        facts, sieve = self._facts, Sieve(tally, np.full(len(actions), row))
        sieve.keep({"are out of reach": features.in_reach(look, row, actions, facts)})
        said = self._model.networks.predict(features.inputs(look, row, actions[sieve.alive]), first=1)
        sieve.keep({"might topple a glass": expit(said[0, :, features.TOPPLED]) <= TOPPLE_LIMIT})
        living = actions[sieve.alive]
        moves, topple, blocked = self._forecast(look, row, living)
        distance, after = np.linalg.norm(moves, axis=-1), look.xy + moves
        cost = np.zeros(len(actions))
        cost[sieve.alive] = (
            blocked * shortfall(look.xy, look.widest, facts)
            + (1 - blocked) * shortfall(after, look.widest, facts)
            + TRAVEL_COST * living[:, 2]
        )
        sieve.keep(
            {
                "might topple a glass": topple <= TOPPLE_LIMIT,
                "might leave the zone": ((distance <= MOVED) | (facts.inside_zone(after) >= EDGE)).all(
                    axis=1
                ),
                "are past what the model knows": distance[:, row] <= living[:, 2] + OVERSHOOT,
            }
        )
        sieve.keep(
            {"might topple a glass": self._steady(readings, row, actions[sieve.alive], cost[sieve.alive])}
        )
        return sieve.costs(cost[sieve.alive])

    def _steady(self, readings: list[Look], row: int, actions: Floats, cost: Floats) -> Bools:
        steady, order = np.ones(len(actions), dtype=bool), np.argsort(cost, kind="stable")
        for checked in range(0, len(order), SCHEDULE.elites):
            if steady[order[:checked]].sum() >= SCHEDULE.elites:
                break
            some = order[checked : checked + SCHEDULE.elites]
            for reading in readings:
                steady[some] = self._forecast(reading, row, actions[some])[1] <= TOPPLE_LIMIT
                some = some[steady[some]]
        return steady

    def _forecast(self, look: Look, row: int, actions: Floats) -> tuple[Floats, Floats, Floats]:
        """The copies' mean moves, the worst copy's topple chance, and their mean chance of a block."""
        said = self._model.networks.predict(features.inputs(look, row, actions))
        return (
            features.moves(look, row, actions, said.mean(axis=0)),
            expit(said[..., features.TOPPLED].max(axis=0)),
            expit(said[..., features.BLOCKED]).mean(axis=0),
        )

    def _jitter(self, look: Look) -> Look:
        xy, widest, foot = (
            self._rng.normal(values, spread)
            for values, spread in ((look.xy, 0.001), (look.widest, 0.003), (look.foot, 0.003))
        )
        return replace(look, xy=xy, widest=widest, foot=foot)

    def _choice(self, look: Look, row: int, action: Floats, tally: Tally) -> Choice:
        moves, topple, _ = self._forecast(look, row, action[None])
        x, y = (look.xy[row] + moves[0, row]).tolist()
        push = features.as_push(look, row, action)
        return Choice(push, (x, y), int(tally.candidates.sum()), tally.totals, float(topple[0]))
