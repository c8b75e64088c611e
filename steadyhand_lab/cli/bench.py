"""What the arm bench's commands share."""

import time
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.table import Column, Table

from steadyhand_lab.cli.output import CommonOptions, progress, show
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.reports.cells import Row, readable, write_cells

_SHOWN_CELLS = 200


def run_batch(trials: Sequence[Trial], workers: int, shown: int = 0) -> tuple[list[Result], float]:
    """The results, and the seconds spent simulating."""
    start = time.perf_counter()
    results = run_trials(
        trials, workers, shown, lambda done, total: progress(done, "simulating", total) if total > 1 else done
    )
    return results, time.perf_counter() - start


def cells_table(rows: Sequence[Row]) -> Table:
    header, lines = readable(rows)
    table = Table(
        *(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0)
    )
    for line in lines[:_SHOWN_CELLS]:
        table.add_row(*line)
    if len(lines) > _SHOWN_CELLS:
        table.caption = f"The first {_SHOWN_CELLS} of {len(lines):,} cells."
    return table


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
