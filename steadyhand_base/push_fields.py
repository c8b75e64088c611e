"""Pushes and what was felt, as the fields of messages and back. It serves nodes and bags alike."""

from typing import Any

from steadyhand_base.pushing import Felt, Push


def push_fields(push: Push) -> dict[str, Any]:
    lengths = {name: float(getattr(push, name)) for name in ("heading", "reach", "travel")}
    return {"glass": int(push.glass), "start": [float(each) for each in push.start], **lengths}


def as_push(plan: Any) -> Push:
    x, y = plan.start.tolist()
    return Push(plan.glass, (x, y), plan.heading, plan.reach, plan.travel)


def felt_fields(felt: Felt) -> dict[str, Any]:
    return {
        "blocked": bool(felt.blocked),
        "touched": felt.touched is not None,
        "touch_distance": float(felt.touched or 0),
        "jammed": bool(felt.jammed),
        "peak_force": float(felt.peak_force),
        "pushed": float(felt.pushed),
    }


def as_felt(message: Any) -> Felt:
    touched = message.touch_distance if message.touched else None
    return Felt(message.blocked, touched, message.jammed, message.peak_force, message.pushed)
