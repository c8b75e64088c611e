"""The geometric nudge: a baseline with no model, which assumes that a glass slides straight ahead."""

from collections.abc import Sequence

import numpy as np

from glass_planner.decisions import Choice, Decision, Refusal
from glass_planner.geometry import direction, jaw_clearance, shortfall, to_frame
from glass_planner.reference import features
from glass_planner.taking import with_room
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Budget, Look

HEADINGS = np.linspace(-np.pi, np.pi, 72, endpoint=False)
TRAVELS = np.linspace(0.01, 0.1, 46)
CLEAR = 0.008
TAKE_SPARE = 0.003
PUSH_SPARE = 0.01
WORTHWHILE = 0.002
PROBE = 0.005
FRICTIONS = (0.2, 0.5)
"""A glass that tips at the first is refused. One that tips at the second is probed first."""


class NudgePlanner:
    def __init__(self, facts: CellFacts) -> None:
        self._facts = facts
        self._slides: dict[int, bool] = {}
        self._probed_at: Floats | None = None

    def looks_wanted(self, budget: Budget, after: Decision | None) -> int:
        return 1

    def decide(self, looks: Sequence[Look], budget: Budget, made: Choice | None) -> Decision:
        look, ids = looks[-1], looks[-1].ids.tolist()
        if (
            made
            and made.felt
            and made.felt.touched is not None
            and made.landed
            and self._probed_at is not None
        ):
            self._slides[made.push.glass] = bool(
                (made.landed - self._probed_at) @ made.push.forward > PROBE / 2
            )
        self._probed_at = None
        if takes := with_room(look.ids, look.xy, look.widest, TAKE_SPARE, self._facts):
            return takes
        tally = Tally(len(ids))
        actions = np.array([(heading, 0, travel) for heading in HEADINGS for travel in TRAVELS])
        costs = np.full((len(ids), len(actions)), np.inf)
        for row, glass in enumerate(ids):
            if budget.pushes_left_for(glass):
                costs[row] = self._costs(look, row, actions, tally)
        row, best = map(int, np.unravel_index(costs.argmin(), costs.shape))
        if costs[row, best] > shortfall(look.xy, look.widest, self._facts) - WORTHWHILE:
            return Refusal({glass: tally.reason(row) for row, glass in enumerate(ids)})
        action = actions[best]
        if ids[row] not in self._slides and self._tips(look, row, FRICTIONS[1]):
            action[2], self._probed_at = PROBE, look.xy[row]
        x, y = (look.xy[row] + action[2] * direction(action[0])).tolist()
        return Choice(features.as_push(look, row, action), (x, y), int(tally.candidates.sum()), tally.totals)

    def _tips(self, look: Look, row: int, friction: float) -> bool:
        """The textbook rule, for a push at the top of the fingertips."""
        return look.foot[row] / 2 <= friction * (self._facts.push_height + self._facts.jaw[0].height / 2)

    def _costs(self, look: Look, row: int, actions: Floats, tally: Tally) -> Floats:
        """Negative for a push that gives the glass room, the shortest lowest. Else the shortfall after."""
        facts, sieve = self._facts, Sieve(tally, np.full(len(actions), row))
        forward, travel = direction(actions[:, 0]), actions[:, 2:]
        radius, others = look.widest[row] / 2, np.arange(len(look.ids)) != row
        along, left = to_frame(look.xy[others] - look.xy[row], forward[:, None]).transpose(2, 0, 1)
        needed = look.widest[others] / 2 + CLEAR
        first, last = -radius - features.STAND_OFF, travel - radius
        after = look.xy + ~others[:, None] * (travel * forward)[:, None]
        steady = self._slides.get(int(look.ids[row]), not self._tips(look, row, FRICTIONS[0]))
        kept = sieve.keep(
            {
                "might topple a glass": np.full(len(actions), steady),
                "are out of reach": features.in_reach(look, row, actions, facts),
                "leave the jaw no way in": (jaw_clearance(along, left, first, last, facts) >= needed).all(
                    axis=1
                ),
                "might knock a neighbour": (
                    (along <= 0) | (np.hypot(along - along.clip(0, travel), left) >= radius + needed)
                ).all(axis=1),
                "might leave the zone": facts.inside_zone(after[:, row]) >= CLEAR,
            }
        )
        frees = facts.room(after[kept], look.widest)[:, row].min(axis=1) >= PUSH_SPARE
        return sieve.costs(np.where(frees, travel[kept, 0] - 1, shortfall(after[kept], look.widest, facts)))
