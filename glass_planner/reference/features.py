"""The reference model's actions, its 34 inputs and its 14 outputs, all in the push's frame.

An action is a heading, the jaw's offset to the left of the glass's centre, and a travel.
Inputs: kind (4); height, widest and foot; offset and travel; then for five slots, nearest
first: along, left, widest, height and present. Outputs: the (along, left) moves of the target
and the five slots, then logits for toppled and blocked.
"""

import numpy as np

from glass_planner.geometry import direction, to_frame, to_table
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.cell import KINDS, CellFacts
from steadyhand_base.pushing import Look, Push

SLOTS = 5
INPUTS, OUTPUTS = 34, 14
TOPPLED, BLOCKED = 12, 13
MOVE_UNIT = 0.05
"""Metres in one unit of a network's move."""
MIRROR_INPUTS = np.array([1] * 7 + [-1, 1] + [1, -1, 1, 1, 1] * SLOTS, dtype=np.float32)
MIRROR_OUTPUTS = np.array([1, -1] * (SLOTS + 1) + [1, 1], dtype=np.float32)
STAND_OFF = 0.02
FEEL_BEYOND = 0.01


def action_bounds(widest: float) -> tuple[Floats, Floats]:
    return np.array([-np.pi, -0.7 * widest / 2, 0.01]), np.array([np.pi, 0.7 * widest / 2, 0.1])


def starts(look: Look, row: int, actions: Floats) -> Floats:
    """[actions, 2]: where the jaw descends."""
    behind = np.full(len(actions), -look.widest[row] / 2 - STAND_OFF)
    return look.xy[row] + to_table(np.column_stack([behind, actions[:, 1]]), direction(actions[:, 0]))


def feel_reach(look: Look, row: int) -> float:
    return float(look.widest[row] / 2 + STAND_OFF + FEEL_BEYOND)


def in_reach(look: Look, row: int, actions: Floats, facts: CellFacts) -> np.ndarray:
    length = feel_reach(look, row) + actions[:, 2]
    return facts.reaches_along(starts(look, row, actions), direction(actions[:, 0]), length)


def as_push(look: Look, row: int, action: Floats) -> Push:
    x, y = starts(look, row, action[None])[0].tolist()
    return Push(int(look.ids[row]), (x, y), float(action[0]), feel_reach(look, row), float(action[2]))


def as_action(look: Look, push: Push) -> tuple[int, Floats]:
    """The inverse of `as_push`."""
    row = look.ids.tolist().index(push.glass)
    offset = to_frame(np.array(push.start) - look.xy[row], push.forward)[1]
    return row, np.array([push.heading, offset, push.travel])


def slot_order(look: Look, row: int) -> Ints:
    """Rows of the look: the target, then the others, nearest first."""
    return np.argsort(np.linalg.norm(look.xy - look.xy[row], axis=1), kind="stable")


def inputs(look: Look, row: int, actions: Floats) -> Floats:
    others = slot_order(look, row)[1:]
    rows = np.zeros((len(actions), INPUTS), dtype=np.float32)
    rows[:, KINDS.index(look.kind)] = 1
    rows[:, 4:7] = look.height[row], look.widest[row], look.foot[row]
    rows[:, 7:9] = actions[:, 1:]
    slots = np.zeros((len(actions), SLOTS, 5))
    slots[:, : len(others), :2] = to_frame(look.xy[others] - look.xy[row], direction(actions[:, 0])[:, None])
    slots[:, : len(others), 2:] = np.column_stack(
        [look.widest[others], look.height[others], np.ones(len(others))]
    )
    rows[:, 9:] = slots.reshape(len(actions), 5 * SLOTS)
    return rows


def labels(before: Look, after: Look, row: int, action: Floats, blocked: bool) -> Floats:
    """The 14 outputs that really came about, as the difference of two looks."""
    order = slot_order(before, row)
    moves = to_frame(after.xy[order] - before.xy[order], direction(action[0])) / MOVE_UNIT
    outputs = np.zeros(OUTPUTS, dtype=np.float32)
    outputs[: moves.size] = moves.ravel()
    outputs[TOPPLED], outputs[BLOCKED] = not after.standing.all(), blocked
    return outputs


def moves(look: Look, row: int, actions: Floats, outputs: Floats) -> Floats:
    """[actions, glasses, 2]: the moves in `outputs` [actions, 14], on the table and in the look's order."""
    slots = outputs[:, :TOPPLED].reshape(len(actions), SLOTS + 1, 2)[:, np.argsort(slot_order(look, row))]
    return to_table(slots * MOVE_UNIT, direction(actions[:, 0])[:, None])
