"""What the arm bench's commands share."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.grid import read_course
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.experiments.trial import Knobs, Sampling, Trial
from steadyhand_lab.progress import progress
from steadyhand_lab.reports.cells import Row, readable, write_cells

_SHOWN_CELLS = 200


class TrialOptions(CommonOptions, Sampling, Knobs):
    """A flag for each setting of a trial."""

    course: Path | None = Field(None, description="a settings file whose course to use")

    def trial(self, **instead: Any) -> Trial:
        given = self.model_dump(include=set(Trial.model_fields))
        return Trial.parse(given | {"course": read_course(self.course)} | instead)


def run_batch(
    trials: Sequence[Trial], workers: int, shown: int = 0, scheduler: str | None = None
) -> tuple[list[Result], float]:
    """The results, and the seconds spent simulating."""
    start = time.perf_counter()
    results = run_trials(
        trials,
        workers,
        shown,
        lambda done, total: progress(done, "simulating", total) if total > 1 else done,
        scheduler,
    )
    return results, time.perf_counter() - start


def cells_table(rows: Sequence[Row]) -> str:
    """One line a cell, however narrow the terminal: a table that folds its words can't be read."""
    header, lines = readable(rows)
    shown = [header, *lines[:_SHOWN_CELLS]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    shown.insert(1, ["─" * width for width in widths])
    table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in shown]
    if len(lines) > _SHOWN_CELLS:
        table.append(f"These are the first {_SHOWN_CELLS} of {len(lines):,} cells.")
    return "\n".join(["", *table, ""])


def show_cells(
    options: CommonOptions,
    results: Sequence[Result],
    seconds: float,
    folder: Path,
    report: Path | None = None,
) -> None:
    """Store the results in `folder`, and print them."""
    rows = [result.row() for result in results]
    write_cells(folder, rows)
    lines = [f"{sum(row['runs'] for row in rows):,} runs in {seconds:.2f} s. Results: {folder / 'cells.csv'}"]
    answer = {"cells": rows, "seconds": seconds, "folder": str(folder)}
    if report:
        lines.append(f"Report: {report}")
        answer["report"] = str(report)
    show(options, answer, cells_table(rows), *lines)
