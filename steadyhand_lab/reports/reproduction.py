"""The report of `reproduce`: each experiment beside its formula and the published figures."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from steadyhand_lab.experiments.theory import Theory
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.reports import page
from steadyhand_lab.reproduction import published
from steadyhand_lab.reproduction.findings import constants, limit
from steadyhand_lab.reproduction.plan import EXPERIMENTS
from steadyhand_lab.reproduction.points import Point

_MEASURES = {  # label, and the factor from SI to the label's unit
    "success": ("reaches the mat [%]", 100),
    "timeout": ("runs out of time [%]", 100),
    "drift": ("drift after a chunk [cm]", 100),
    "end_offset": ("end offset [cm]", 100),
    "clearance": ("clearance [cm]", 100),
    "rounding": ("worst rounding [cm]", 100),
    "shove_left": ("share of the shove left", 1),
    "jerk": ("jerk at the cup, without gusts [m/s³]", 1),
}
_SETTINGS = {
    "chunk": "chunk length [steps]",
    "stiffness": "stiffness [1/s]",
    "shift": "shift of the posts [m]",
    "delay": "delay [steps]",
    "latency": "latency [steps]",
    "steps_later": "steps after the shove",
}
_PALETTE = ("#1f6fc5", "#c2571a", "#5b8c2a", "#8a5cc7", "#5b6675")
HEADER = ["series", "setting", "measure", "ours", "95 % interval", "published", "within error"]


def reproduction_sections(points: list[Point], runs: int) -> list[Markup]:
    checked = [point for point in points if point.agrees is not None]
    apart = [point for point in checked if not point.agrees]
    opening = page.section(
        f"{len(checked) - len(apart)} of {len(checked)} published figures are within sampling error of ours",
        page.text(
            f"Each of our points is from {runs:,} runs, and its band is its 95 % interval. Diamonds are the "
            f'figures of the lesson "Targets, not velocities", from {published.RUNS} runs each, with theirs. '
            "Two figures agree when their intervals meet. Dashed lines are the formulas."
        ),
        *([page.table(HEADER, map(line, apart))] if apart else []),
        page.folded("Constants and formulas", page.table(["figure", "ours", "published"], constants(points))),
    )
    return [
        opening,
        *(_experiment(name, [p for p in points if p.experiment == name]) for name in EXPERIMENTS),
    ]


def line(point: Point) -> list[str]:
    """A point as a row under HEADER."""
    label, factor = _MEASURES[point.measure]

    def shown(*values: float) -> str:
        return " to ".join(
            dict.fromkeys(f"{factor * value:.{1 if '%' in label else 2}f}" for value in values)
        )

    figures = shown(point.ours.value), shown(*point.ours.interval), shown(*point.published or ())
    setting = ", ".join(filter(None, [f"{point.setting} {point.at:g}", point.chosen]))
    return [point.series, setting, label, *figures, {True: "yes", False: "no", None: ""}[point.agrees]]


def _experiment(name: str, points: Sequence[Point]) -> Markup:
    experiment = EXPERIMENTS[name]
    with page.canvas(11 if len(experiment.measures) > 1 else 7, 3.3) as figure:
        panels = figure.subplots(1, len(experiment.measures), squeeze=False)[0]
        colours = {
            series: page.COLOURS.get(series, spare)
            for series, spare in zip(experiment.series, _PALETTE, strict=False)
        }
        for axes, measure in zip(panels, experiment.measures, strict=True):
            for series, colour in colours.items():
                _draw(axes, [p for p in points if (p.series, p.measure) == (series, measure)], colour)
                if (mark := limit(name, series)) is not None:
                    axes.axvline(mark, color=colour, linestyle="--", linewidth=0.9)
            _frame(axes, name, measure)
        keys = [Line2D([], [], color=colour, marker=".", label=series) for series, colour in colours.items()]
        if any(point.formula is not None or limit(name, point.series) for point in points):
            keys.append(Line2D([], [], color=page.SOFT, ls="--", label="formula"))
        if any(point.published for point in points):
            keys.append(Line2D([], [], color=page.SOFT, ls="", marker="D", mfc="none", label="published"))
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
        plot = page.picture(figure)
    figures = page.table(HEADER, map(line, points))
    return page.section(
        experiment.title, page.text(experiment.finding), plot, page.folded("Figures", figures)
    )


def _draw(axes: Axes, points: Sequence[Point], colour: str) -> None:
    factor = _MEASURES[points[0].measure][1]
    at = [point.at for point in points]
    low, high = factor * np.array([point.ours.interval for point in points]).T
    axes.fill_between(at, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(at, [factor * point.ours.value for point in points], ".-", color=colour)
    axes.plot(
        at, factor * np.array([point.formula for point in points], float), "--", color=colour, linewidth=0.9
    )
    for point in points:
        if point.published and point.published_interval:
            axes.plot(
                [point.at] * 2, factor * np.array(point.published_interval), color=colour, linewidth=0.8
            )
            axes.plot(
                point.at, factor * np.mean(point.published), "D", color=colour, mfc="none", markersize=7
            )


def _frame(axes: Axes, name: str, measure: str) -> None:
    experiment = EXPERIMENTS[name]
    axes.set(title=_MEASURES[measure][0], xlabel=_SETTINGS.get(experiment.setting, experiment.setting))
    axes.grid(axis="y")
    if experiment.setting in ("chunk", "bins"):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    if experiment.setting != "shift":
        axes.set_xticks(experiment.values, [f"{value:g}" for value in experiment.values])
    if (name, measure) in (("drift", "drift"), ("bins", "rounding")):
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        clearance = 100 * Theory(Trial()).clearance
        axes.axhline(clearance, color=page.COLOURS["collision"], linewidth=0.9)
        axes.annotate(
            "clearance",
            (0.01, clearance),
            xycoords=axes.get_yaxis_transform(),
            va="bottom",
            color=page.COLOURS["collision"],
        )
    elif measure in ("success", "timeout"):
        axes.set_ylim(-5, 105)
    elif measure in ("drift", "end_offset", "jerk"):
        axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
