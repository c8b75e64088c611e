"""The report of a comparison: each kind's paths over the course, and its success."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from steadyhand_lab.experiments.demonstrated import demonstrated_path
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.reports import cells, page

_MEANINGS = {
    "velocity": "how to move",
    "relative": "where to be, measured from the arm",
    "absolute": "where to be, measured from the world",
}


def write_report(folder: Path, results: Sequence[Result]) -> Path:
    return page.write_page(folder / "report.html", "Where the policy meant", comparison_sections(results))


def comparison_sections(results: Sequence[Result]) -> list[Markup]:
    """`results` are one trial's, once for each kind."""
    rows = [result.row() for result in results]
    trial = results[0].trial
    clearance = demonstrated_path(trial.course).clearance(trial.posts(trial.course), trial.course.contact)
    settings = {key: value for key, value in trial.described().items() if key != "kind" and value is not None}
    summary = (
        f"An arm with gain {trial.gain:g} and gusts of {trial.gust:g} rad/s carries a cup past "
        f"{len(trial.course.posts)} posts, in chunks of {trial.chunk} steps, under the {trial.tracker} law. "
        f"Each kind ran {rows[0]['runs']:,} times, on the same gusts. The demonstrations clear the posts by "
        f"{cells.centimetres(clearance)}."
    )
    headlines = [
        (
            f"{row['kind']} chunks reach the mat in",
            cells.percent(row["success"]),
            f"of runs ({cells.interval(row)})",
        )
        for row in rows
    ]
    return [
        page.section(
            "Three kinds of chunk",
            page.text(summary),
            page.tiles(*headlines),
            _paths(results, rows),
            page.table(*cells.readable(rows)),
            page.folded("Settings", page.table(["key", "value"], settings.items())),
        )
    ]


def _paths(results: Sequence[Result], rows: Sequence[cells.Row]) -> Markup:
    with page.canvas(11, 2.3 * len(results) + 0.4) as figure:
        panels = figure.subplots(
            len(results), 2, squeeze=False, width_ratios=[5, 1], sharex="col", sharey="col"
        )
        for (course, bars), result, row in zip(panels, results, rows, strict=True):
            _draw_runs(course, result)
            _draw_outcomes(bars, row)
            course.set_title(f"{row['kind'].capitalize()}: {_MEANINGS[row['kind']]}")
        panels[-1, 0].set_xlabel("x [m]")
        keys = [
            Line2D([], [], color=page.COLOURS[outcome], label=words)
            for outcome, words in page.ENDINGS.items()
        ]
        keys.append(Line2D([], [], color=page.INK, linestyle="--", label="demonstrated"))
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
        return page.picture(
            figure,
            f"The cup's centre in the first {len(results[0].shown)} runs. It touches a post inside the pale "
            "ring, and dots mark where the first run starts a chunk. Bars count all runs, with success's "
            "95 % interval.",
        )


def _draw_runs(axes: Axes, result: Result) -> None:
    course = result.trial.course
    for post in result.trial.posts(course).tolist():
        axes.add_patch(Circle(post, course.contact, color=page.LINE, linewidth=0))
        axes.add_patch(Circle(post, course.post_radius, color=page.SOFT, linewidth=0))
    axes.axvspan(course.finish, course.finish + 0.04, color=page.COLOURS["success"], alpha=0.15, linewidth=0)
    for run in result.shown:
        axes.plot(*run.cup.T, color=page.COLOURS[run.outcome], linewidth=0.9, alpha=0.7)
    axes.plot(*demonstrated_path(course).mean.T, "--", color=page.INK, linewidth=1)
    for run in result.shown[:1]:
        axes.plot(*run.cup[run.chunk_starts].T, "o", color=page.INK, markersize=3)
    axes.set(aspect="equal", ylabel="y [m]")
    axes.margins(x=0.01)


def _draw_outcomes(axes: Axes, row: cells.Row) -> None:
    shares = [100 * row[outcome] for outcome in page.ENDINGS]
    axes.bar(range(3), shares, color=[page.COLOURS[outcome] for outcome in page.ENDINGS], width=0.7)
    axes.plot([0, 0], [100 * end for end in row["interval"]], "_-", color=page.INK, linewidth=1)
    for place, (share, top) in enumerate(zip(shares, [100 * row["interval"][1], *shares[1:]], strict=True)):
        axes.text(place, top + 3, f"{share:.0f} %", ha="center")
    axes.set(xticks=range(3), xticklabels=["mat", "post", "time"], yticks=[], ylim=(0, 115))
    axes.spines["left"].set_visible(False)
