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
from glass_planner.default.plans import best_plan
from glass_planner.default.question import Question, Search
from glass_planner.taking import with_room
from glass_planner.vetoes import Tally
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Budget, Look

FIRST_LOOKS = 30
LOOKS_AFTER_A_PUSH = 6
LOOKS_AFTER_A_TAKE = 2
LOOKS_KEPT = 7
"""For after each take."""
LAST_LOOKS = 20


class DefaultPlanner:
    """With another `search`, that one chooses the pushes. The looks, belief, takes and vetoes stay."""

    def __init__(
        self, model: PushModel, facts: CellFacts, seed: int, manner: Manner, search: Search = best_plan
    ) -> None:
        self._model, self._facts, self._manner, self._search = model, facts, manner, search
        self._belief = Belief(model, facts)
        self._rng = np.random.default_rng(seed)
        self._planned: tuple[Picture, Forecast] | None = None
        self._looked_again = False

    def looks_wanted(self, budget: Budget, after: Decision | None) -> int:
        spare, pushes = budget.looks_left - LOOKS_KEPT, budget.pushes_left
        if after is None:
            wanted = min(FIRST_LOOKS, spare)
        elif isinstance(after, Choice):
            wanted = min(LOOKS_AFTER_A_PUSH, round(1.4 * spare / (pushes + 1)), spare - pushes)
        elif isinstance(after, LookAgain):
            wanted = min(LAST_LOOKS, spare - 2 * pushes)
        else:
            wanted = min(LOOKS_AFTER_A_TAKE, spare - pushes)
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
        depth, tally = min(self._manner.depth, budget.pushes_left), Tally(len(ids))
        asked = Question(
            picture, self._model, self._facts, self._manner, self._rng, pushes_left, depth, tally
        )
        plan = self._search(asked) if pushes_left.any() else None
        if plan and len((foreseen := asked.forecast(plan.push)).xy):
            self._planned = picture, foreseen
            return foreseen.choice(picture, tally, plan.length)
        if not self._looked_again and not self._manner.looks and budget.looks_left > LOOKS_KEPT + 1:
            self._looked_again = True
            return LookAgain()
        return Refusal({glass: tally.reason(row) for row, glass in enumerate(ids)})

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
