"""The layouts experiment as a table and a curve."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from steadyhand_base.arrays import Floats
from steadyhand_lab.experiments.lessons import SHIFT, TILT
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.reports import page

Points = Sequence[Mapping[str, Any]]
_POLICIES = {"learned": ("learned", page.COLOURS["absolute"]), "nearest": ("nearest layout", page.SOFT)}


def summary(points: Points) -> tuple[list[str], list[list[str]]]:
    header = ["layouts seen", *(f"{label} [%]" for label, _ in _POLICIES.values())]
    columns = [
        [f"{each.mean():.1f} ({each.min():.1f} to {each.max():.1f})" for each in _shares(points, policy)]
        for policy in _POLICIES
    ]
    return header, [[str(seen), *cells] for seen, *cells in zip(_seen(points), *columns, strict=True)]


def write_report(path: Path, points: Points, unseen: int, trial: Trial) -> Path:
    method = (
        f"Success over {trial.runs} runs on each of {unseen} new layouts, with shift within ±{SHIFT:g} m and "
        f"tilt within ±{TILT:g}, and {trial.kind} chunks of {trial.chunk} steps. Both policies have one "
        "demonstration on each layout seen. Figures are the mean and the range over the trainings."
    )
    with page.canvas(8, 3.8) as figure:
        _draw(figure.subplots(), points)
        curve = page.picture(figure)
    section = page.section("Success on new layouts", page.text(method), curve, page.table(*summary(points)))
    return page.write_page(path, "Reading the posts", [section])


def _draw(axes: Axes, points: Points) -> None:
    seen = _seen(points)
    for policy, (label, colour) in _POLICIES.items():
        shares = _shares(points, policy)
        axes.fill_between(seen, shares.min(axis=1), shares.max(axis=1), color=colour, alpha=0.15, linewidth=0)
        axes.plot(seen, shares.mean(axis=1), "o-", color=colour, label=label, clip_on=False)
    axes.set_xscale("log", base=2)
    axes.set_xticks(seen, list(map(str, seen)))
    axes.set(xlabel="layouts seen", ylabel="success [%]", ylim=(0, 100))
    axes.grid(axis="y")
    axes.legend(loc="lower right")


def _seen(points: Points) -> list[int]:
    return sorted({point["seen"] for point in points})


def _shares(points: Points, policy: str) -> Floats:
    """(numbers seen, trainings) [%]."""
    return 100 * np.array([[one[policy] for one in points if one["seen"] == seen] for seen in _seen(points)])
