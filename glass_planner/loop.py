"""The loop that every planner shares: look, decide, make one move, and look again."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glass_planner.checks import check_apart, check_looks
from glass_planner.decisions import Action, Choice, Clearing, Decision, LookAgain, Planner, Refusal, Unsure
from steadyhand_base.pushing import Budget, Cell, Look


def clear_table(
    cell: Cell,
    planner: Planner,
    tell: Callable[[Action], None] = lambda _: None,
    budget: Budget | None = None,
) -> Clearing:
    """Rack what can be racked, and give a reason for the rest.

    `tell` hears of each take, and of each push twice: when it is chosen, and once it has landed.
    `budget` is for a table that has already cost some looks or pushes.
    """
    clearing, budget = Clearing(), budget or Budget(cell.facts)
    decision: Decision | None = None
    made: Choice | None = None
    left: list[int] = []
    while not isinstance(decision, Refusal):
        looks = _look(cell, budget, planner.looks_wanted(budget, decision))
        clearing.looks = budget.looks
        if made is not None:
            made = replace(made, landed=_find(made.push.glass, looks))
            clearing.actions.append(made)
            tell(made)
        left = looks[0].ids.tolist() if looks else left
        if not left:
            return clearing
        began = time.perf_counter()
        try:
            if not looks:
                raise Unsure("the table's looks are spent")
            check_looks(looks)
            if decision is None:
                check_apart(looks, cell.facts)
            decision = planner.decide(looks, budget, made)
        except Unsure as reason:
            decision = Refusal(dict.fromkeys(left, str(reason)))
        clearing.thinking += time.perf_counter() - began
        made = None
        if isinstance(decision, Choice):
            tell(decision)
            budget.spend_push(decision.push.glass)
            made = replace(decision, felt=cell.push(decision.push))
        elif not isinstance(decision, Refusal | LookAgain):
            for take in decision:
                cell.take(take.glass)
                left.remove(take.glass)
                clearing.actions.append(take)
                tell(take)
    clearing.refusals = dict(decision.reasons)
    return clearing


def _look(cell: Cell, budget: Budget, wanted: int) -> list[Look]:
    looks = []
    for _ in range(min(wanted, budget.looks_left)):
        budget.spend_look()
        looks.append(cell.look().in_order())
    return looks


def _find(glass: int, looks: list[Look]) -> tuple[float, float] | None:
    seen = [xy for look in looks for xy in look.xy[look.ids == glass] if np.isfinite(xy).all()]
    return tuple(np.mean(seen, axis=0).tolist()) if seen else None
