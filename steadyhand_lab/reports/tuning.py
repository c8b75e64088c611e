"""What `tune` shows: the fits, the advice, and each joint's fit against its data."""

from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from steadyhand_lab.experiments.tuning import Tuned
from steadyhand_lab.reports import page
from tracker_controller.tuning.verdict import Estimate, Evidence, JointFit

Rows = list[list[str]]
_SHOWN = 6.0
"""Seconds of each joint that are drawn."""
_MOST_DRAWN = 24
_LOGGED, _FITTED, _COMMANDED = page.INK, page.COLOURS["success"], page.COLOURS["timeout"]


def tables(tuned: Tuned) -> list[tuple[list[str], Rows]]:
    """Headers and rows, for the page and the terminal alike."""
    joints = [
        [
            fit.name,
            fit.kind,
            _shown(fit.delay, 1000),
            _shown(fit.lag, 1000),
            _shown(fit.gain, 1),
            f"{fit.explained:.1%}",
        ]
        for fit in tuned.fits
    ]
    found = [(["joint", "commands", "delay [ms]", "lag [ms]", "gain", "explained"], joints)]
    if tuned.advice:
        settings = tuned.advice.settings
        values = {
            "kind": "absolute",
            "tracker": settings.tracker,
            "stiffness": ", ".join(f"{each:g}" for each in settings.stiffness)
            if tuned.advice.ceilings
            else "-",
            "chunk": str(settings.chunk),
            "replan": str(settings.replan),
        }
        rows = [[key, value, tuned.advice.reasons[key]] for key, value in values.items()]
        found.append((["setting", "advice", "why"], rows))
    return found


def remarks(tuned: Tuned) -> list[str]:
    joints: dict[str, list[str]] = {}
    for fit in tuned.fits:
        for note in fit.notes:
            joints.setdefault(note, []).append(fit.name)
    return [*(f"{', '.join(names)}: {note}" for note, names in joints.items()), *tuned.notes]


def write_report(path: Path, tuned: Tuned) -> Path:
    fits, *advice = (page.table(*table) for table in tables(tuned))
    meaning = page.text(
        "Each ± is a 95 % interval. Explained is the share of the motion that the fit accounts for."
    )
    sections = [page.section("The joints", fits, meaning, *map(page.text, remarks(tuned)))]
    sections += [page.section("Advice", table) for table in advice]
    sections.append(page.section("Fit against data", _picture(tuned.fits)))
    return page.write_page(path, f"Servo fit of {tuned.path.resolve().name}", sections)


def _shown(estimate: Estimate | None, scale: float) -> str:
    digits = 3 if scale == 1 else 0
    return "can't tell" if estimate is None else " ± ".join(f"{scale * part:.{digits}f}" for part in estimate)


def _picture(fits: list[JointFit]) -> Markup:
    drawn = [(fit.name, fit.evidence) for fit in fits if fit.evidence][:_MOST_DRAWN]
    with page.canvas(11, 0.5 + 1.9 * len(drawn)) as figure:
        grid = figure.subplots(len(drawn), 2, squeeze=False, width_ratios=(2, 1))
        for (name, evidence), (motion, misfit) in zip(drawn, grid, strict=True):
            motion.set_title(name)
            _draw(motion, misfit, evidence)
        for axes in grid[-1]:
            axes.set_xlabel("time [s]")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
        return page.picture(figure, "The fit is driven by the commands alone. Angles are in the log's unit.")


def _draw(motion: Axes, misfit: Axes, evidence: Evidence) -> None:
    """The liveliest seconds. Under velocity commands the speed is drawn, as it shows delay and lag best."""
    windows, path = evidence
    row = int(np.abs(np.diff(path)).sum(axis=1).argmax())
    count = 1 + int(windows.real[row].sum())
    time, logged, fitted = windows.time[row, :count], windows.position[row, :count], path[row, :count]
    stride = max(1, round(0.02 / windows.period))
    misfit.plot(time[::stride] - time[0], (logged - fitted)[::stride], color=page.SOFT, linewidth=0.7)
    misfit.set_ylabel("logged − fitted position")

    span = min(count - 1, round(_SHOWN / windows.period))
    travel = np.append(0, np.cumsum(np.abs(np.diff(fitted))))
    first = int((travel[span:] - travel[:-span]).argmax())
    at, logged, fitted = (each[first : first + span + 1 : stride] for each in (time, logged, fitted))
    sent = slice(*np.searchsorted(windows.command.time, at[[0, -1]]))
    told = windows.command.time[sent] - time[0], windows.command.value[sent]
    motion.step(*told, where="post", color=_COMMANDED, linewidth=0.9, label="command")
    if windows.kind == "velocity":
        logged, fitted, at = (
            np.diff(logged) / np.diff(at),
            np.diff(fitted) / np.diff(at),
            (at[1:] + at[:-1]) / 2,
        )
    motion.plot(at - time[0], logged, ".", color=_LOGGED, markersize=2.5, label="logged")
    motion.plot(at - time[0], fitted, color=_FITTED, linewidth=1.3, label="fit")
    motion.set_ylabel("speed" if windows.kind == "velocity" else "position")
