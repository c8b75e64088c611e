"""The page's controls. Each setting's declaration makes one, and this file only arranges them."""

from collections.abc import Sequence
from typing import Any

from steadyhand_lab.choices import choices
from steadyhand_lab.experiments.trial import Trial

KEYS = tuple(key for key in Trial.model_fields if key != "course")

_GROUPS = {
    "Chunk": ("kind", "chunk"),
    "Tracker": ("tracker", "stiffness"),
    "Arm": ("delay", "lag", "gain", "gust"),
    "Posts": ("shift", "tilt"),
    "Inference": ("latency", "replan", "seam"),
}
_SLIDERS = {  # The least, the most and the step. The box beside a slider takes any value that `sweep` does.
    "stiffness": (0, 50, 0.5),
    "delay": (0, 8, 1),
    "lag": (0, 0.5, 0.01),
    "gain": (0.5, 1.5, 0.01),
    "gust": (0, 0.2, 0.005),
    "shift": (-0.05, 0.05, 0.001),
    "tilt": (-0.2, 0.2, 0.005),
    "latency": (0, 24, 1),
    "replan": (0, 64, 1),
}
_PREDICTIVE = {"tracker": ["predictive"]}
_MATTERS_UNDER = {
    "stiffness": {"kind": ["relative", "absolute"]},
    "smoothing": {"tracker": ["feedforward", "predictive"]},
    "model_delay": _PREDICTIVE,
    "model_lag": _PREDICTIVE,
    "model_gain": _PREDICTIVE,
    "fade": {"seam": ["blend"]},
    "bins": {"kind": ["absolute"]},
    "bin_range": {"kind": ["absolute"]},
}


def control_groups(start: Trial, policies: Sequence[str]) -> list[dict[str, Any]]:
    """Every setting but the course, with its value in `start`. Those in no group are folded away."""
    placed = {key for keys in _GROUPS.values() for key in keys}
    groups = {**_GROUPS, "More": tuple(key for key in KEYS if key not in placed)}
    return [
        {"title": title, "open": title in _GROUPS, "controls": [_control(k, start, policies) for k in keys]}
        for title, keys in groups.items()
    ]


def _control(key: str, start: Trial, policies: Sequence[str]) -> dict[str, Any]:
    field = Trial.model_fields[key]
    return {
        "key": key,
        "description": field.description,
        "value": getattr(start, key),
        "choices": policies if key == "policy" else choices(field) or None,
        "stops": _stops(key, start.course.steps),
        "matters_under": _MATTERS_UNDER.get(key, {}),
    }


def _stops(key: str, steps: int) -> list[float] | None:
    """The values on a setting's slider, if it has one. Chunk lengths go up by ratios."""
    if key == "chunk":
        return sorted({min(steps, round(2 ** (power / 4))) for power in range(60)})
    if key not in _SLIDERS:
        return None
    least, most, step = _SLIDERS[key]
    return [round(least + index * step, 6) for index in range(round((most - least) / step) + 1)]
