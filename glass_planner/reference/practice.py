"""Pushes for the reference model to learn from, labelled by the camera."""

import numpy as np

from glass_planner.decisions import Choice, Refusal
from glass_planner.reference import features
from glass_planner.reference.planner import SPARE, ReferencePlanner
from glass_planner.taking import with_room
from steadyhand_base.arrays import Floats
from steadyhand_base.pushing import Budget, Cell, Look

PUSHES_A_TABLE = 6
PLANNED_SHARE = 0.75
THINNED_SHARE = 0.6
"""Tables that first lose their glasses with room, as those that the planner meets do."""


def practise(
    cell: Cell, planner: ReferencePlanner | None, rng: np.random.Generator
) -> list[tuple[Floats, Floats]]:
    """(inputs, outputs) for a few pushes on one table, until a glass falls or the planner is through.

    With a planner, three pushes in four are its choice. The rest are random.
    """
    rows: list[tuple[Floats, Floats]] = []
    budget = Budget(cell.facts)
    look = cell.look()
    if rng.random() < THINNED_SHARE:
        while takes := with_room(look.ids, look.xy, look.widest, SPARE, cell.facts):
            cell.take(takes[0].glass)
            look = cell.look()
    while len(rows) < PUSHES_A_TABLE and look.standing.all() and len(look.ids) > 1:
        if planner is not None and rng.random() < PLANNED_SHARE:
            while isinstance(decision := planner.decide([look], budget, None), list):
                for take in decision:
                    cell.take(take.glass)
                if len((look := cell.look()).ids) < 2:
                    return rows
            if isinstance(decision, Refusal):
                return rows
            assert isinstance(decision, Choice)
            row, action = features.as_action(look, decision.push)
        else:
            row = rng.choice([row for row, glass in enumerate(look.ids) if budget.pushes_left_for(glass)])
            if (drawn := _random_action(cell, look, row, rng)) is None:
                return rows
            action = drawn
        push = features.as_push(look, row, action)
        budget.spend_push(push.glass)
        blocked, after = cell.push(push).blocked, cell.look()
        rows.append(
            (features.inputs(look, row, action[None])[0], features.labels(look, after, row, action, blocked))
        )
        look = after
    return rows


def _random_action(cell: Cell, look: Look, row: int, rng: np.random.Generator) -> Floats | None:
    actions = rng.uniform(*features.action_bounds(look.widest[row]), size=(50, 3))
    return next(iter(actions[features.in_reach(look, row, actions, cell.facts)]), None)
