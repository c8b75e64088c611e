"""Decisions as sentences, and as the fields of Decision messages and back. It serves nodes and bags alike."""

import math
from collections.abc import Iterable
from typing import Any

from glass_planner.decisions import Action, Choice, Point, Take
from steadyhand_base.push_fields import as_felt, as_push


def explain(action: Action) -> str:
    if isinstance(action, Take):
        room = "the last one" if action.spare is None else f"with {1000 * action.spare:.0f} mm to spare"
        return f"Take glass {action.glass}, {room}."
    return " ".join(filter(None, (part(action) for part in (intent, search, risk, touch, landing))))


def intent(choice: Choice) -> str:
    plan = f", as the first of {choice.depth} pushes" if choice.depth > 1 else ""
    return f"Push glass {choice.push.glass} by {1000 * choice.push.travel:.0f} mm{plan}."


def search(choice: Choice) -> str:
    vetoes = sorted(choice.vetoes.items(), key=lambda veto: -veto[1])
    fell = "".join(f"{count} {veto}, " for veto, count in vetoes if count)
    return (
        f"Of {choice.candidates} candidates, {fell}{'and ' if fell else ''}{passed(choice)} pass every veto."
    )


def passed(choice: Choice) -> int:
    return choice.candidates - sum(choice.vetoes.values())


def risk(choice: Choice) -> str:
    """Empty if the planner has no model of toppling."""
    chance = choice.topple_chance
    return "" if chance is None else f"The model scores its risk of a topple at {100 * chance:.2g} %."


def landing(choice: Choice) -> str:
    """Empty until the glass has been seen again."""
    if choice.landed is None:
        return ""
    miss = 1000 * math.dist(choice.predicted, choice.landed)
    return f"The camera finds it {miss:.1f} mm from its predicted landing."


def touch(choice: Choice) -> str:
    """Empty until the push is made."""
    if (felt := choice.felt) is None:
        return ""
    if felt.blocked:
        return "The jaw was blocked on its way down."
    if felt.touched is None:
        return "The jaw touched nothing."
    how = "jammed after" if felt.jammed else "pushed it"
    return (
        f"The jaw touched the glass after {1000 * felt.touched:.0f} mm and {how} {1000 * felt.pushed:.0f} mm."
    )


def action_fields(action: Action) -> dict[str, Any]:
    """All but `plan` and `felt`, which are messages of their own."""
    if isinstance(action, Take):
        return {"kind": "take", "glass": int(action.glass), "spare": _number(action.spare)}
    return {
        "kind": "push" if action.felt is None else "landed",
        "glass": int(action.push.glass),
        "candidates": int(action.candidates),
        "vetoes": list(action.vetoes),
        "vetoed": [int(count) for count in action.vetoes.values()],
        "topple_chance": _number(action.topple_chance),
        "depth": int(action.depth),
        "predicted": [float(each) for each in action.predicted],
        "landed": [_number(each) for each in action.landed or (None, None)],
    }


def as_action(message: Any) -> Action:
    """From a Decision of the kind take, push or landed."""
    if message.kind == "take":
        return Take(message.glass, _optional(message.spare))
    return Choice(
        as_push(message.plan),
        _point(message.predicted),
        message.candidates,
        dict(zip(message.vetoes, map(int, message.vetoed), strict=False)),
        _optional(message.topple_chance),
        message.depth,
        as_felt(message.felt) if message.kind == "landed" else None,
        None if math.isnan(message.landed[0]) else _point(message.landed),
    )


def _number(value: float | None) -> float:
    return math.nan if value is None else float(value)


def _optional(value: float) -> float | None:
    return None if math.isnan(value) else value


def _point(values: Iterable[float]) -> Point:
    x, y = map(float, values)
    return x, y
