"""The default planner: take what surely has room, else begin the shortest plan that helps."""

from collections.abc import Sequence

import numpy as np

from glass_planner.checks import check_known
from glass_planner.decisions import Choice, Decision, LookAgain, Refusal, Take
from glass_planner.default.belief import Belief
from glass_planner.default.features import MOST_STRAY, WOBBLE_DOUBT
from glass_planner.default.forecast import Forecast
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from glass_planner.default.plans import Planning
from glass_planner.taking import with_room
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Budget, Look

FIRST_LOOKS = 30
LOOKS_AFTER_A_PUSH = 6
LOOKS_AFTER_A_TAKE = 2
LOOKS_KEPT = 7
"""For after each take."""
LAST_LOOKS = 20


class DefaultPlanner:
    def __init__(self, model: PushModel, facts: CellFacts, seed: int, manner: Manner) -> None:
        self._model, self._facts, self._manner = model, facts, manner
        self._belief = Belief(model, facts)
        self._rng = np.random.default_rng(seed)
        self._planned: tuple[Picture, Forecast] | None = None
        self._looked_again = False

    def looks_wanted(self, budget: Budget, after: Decision | None) -> int:
        spare = budget.looks_left - LOOKS_KEPT
        if after is None:
            wanted = min(FIRST_LOOKS, spare)
        elif isinstance(after, Choice):
            wanted = min(
                LOOKS_AFTER_A_PUSH, round(1.4 * spare / (budget.pushes_left + 1)), spare - budget.pushes_left
            )
        else:
            wanted = (
                min(LAST_LOOKS, spare - 2 * budget.pushes_left)
                if isinstance(after, LookAgain)
                else LOOKS_AFTER_A_TAKE
            )
            wanted = min(wanted, spare - budget.pushes_left)
        return max(1, min(wanted, self._manner.looks or wanted))

    def decide(self, looks: Sequence[Look], budget: Budget, made: Choice | None) -> Decision:
        check_known(looks[0], self._facts, self._model.about.get("cell", {}))
        picture = self._picture(looks, made)
        spare = self._manner.take_spare(picture)
        inside = self._facts.inside_zone(picture.xy) >= picture.least_inside
        needed = np.where(inside, spare, np.nan)
        if takes := with_room(picture.ids, picture.xy, picture.traits.widest, needed, self._facts):
            return _before_anything_moves(takes) if self._planned else takes
        ids, stray = picture.ids.tolist(), looks[0].stray
        if stray > MOST_STRAY:
            reason = f"the arm strays by {1000 * stray:.1f} mm, and the model knows up to {1000 * MOST_STRAY}"
            return Refusal(dict.fromkeys(ids, reason))
        pushes_left = np.array([budget.pushes_left_for(glass) for glass in ids])
        planning = Planning(picture, self._model, self._facts, self._manner, self._rng)
        if found := planning.best(pushes_left, min(self._manner.depth, budget.pushes_left)):
            choice, foreseen = found
            self._planned = picture, foreseen
            return choice
        if not self._looked_again and not self._manner.looks and budget.looks_left > LOOKS_KEPT + 1:
            self._looked_again = True
            return LookAgain()
        return Refusal({glass: planning.tally.reason(row) for row, glass in enumerate(ids)})

    def _picture(self, looks: Sequence[Look], made: Choice | None) -> Picture:
        if not self._manner.remembers:
            self._belief = Belief(self._model, self._facts)
        elif made is not None and self._planned is not None:
            before, foreseen = self._planned
            if self._manner.feels:
                self._belief.feel(before, made, foreseen)
            self._belief.expect(before, made, foreseen)
        return self._belief.see(looks, after_a_push=made is not None)


def _before_anything_moves(takes: list[Take]) -> list[Take]:
    """A pushed glass may still be rolling, and a take takes time. So only the first may be a close one."""
    first, *others = sorted(takes, key=lambda take: take.spare or 0)
    return [first, *(take for take in others if (take.spare or 0) > 6 * WOBBLE_DOUBT)]
