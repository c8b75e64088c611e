"""`push`: make each listed push on a fresh copy of its table."""

import itertools
import json
import time
from functools import partial
from pathlib import Path

from pydantic import Field
from rich.table import Table as Grid

from bench_arm.cell.conditions import Floor
from steadyhand_base.storage import write_text
from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.progress import progress
from steadyhand_lab.run_folders import new_run_folder
from steadyhand_lab.table_files import TableSource, as_table, read_pushes
from steadyhand_lab.workers import spread

FORMAT = "steadyhand.push-results/1"
PUSHES_A_TASK = 16
PUSHES_A_WORKER = 40
"""Fewer than this don't repay starting a process."""


class Options(CommonOptions, Floor, TableSource):
    pushes: Path = Field(description="a JSON or YAML file of pushes")
    out: Path | None = Field(None, description="a folder for results.json (default: none is written)")


def run(options: Options) -> None:
    from steadyhand_lab.experiments.pushes import push_outcomes

    tables = {table.table: table for table in map(as_table, options.read())}
    listed = read_pushes(options.pushes, list(tables.values()))
    tasks = []
    for number, group in itertools.groupby(listed, lambda each: each.table):
        pushes = [each.push for each in group]
        tasks += [
            (tables[number], pushes[i : i + PUSHES_A_TASK]) for i in range(0, len(pushes), PUSHES_A_TASK)
        ]
    began = time.perf_counter()
    workers = min(options.workers, len(listed) // PUSHES_A_WORKER)
    parts = progress(spread(partial(push_outcomes, options.friction), tasks, workers), "Pushing", len(tasks))
    outcomes = [outcome for part in parts for outcome in part]
    result = {"pushes": outcomes, "seconds": time.perf_counter() - began}
    grid = Grid("table", "glass", "felt", "toppled")
    for each, outcome in zip(listed, outcomes, strict=True):
        grid.add_row(str(each.table), str(each.glass), _felt(outcome), " ".join(map(str, outcome["toppled"])))
    notes = [f"{len(outcomes):,} push(es) in {result['seconds']:.2f} s"]
    if options.out is not None:
        path = new_run_folder(options.out, "push") / "results.json"
        write_text(
            path, json.dumps({"format": FORMAT, "settings": options.model_dump(mode="json"), **result})
        )
        notes.append(f"Results: {path}")
    show(options, result, grid, *notes)


def _felt(outcome: dict) -> str:
    if outcome["blocked"]:
        return "blocked"
    if outcome["touched"] is None:
        return "never touched"
    ending = "jammed after" if outcome["jammed"] else "pushed"
    return f"touched at {1000 * outcome['touched']:.1f} mm, {ending} {1000 * outcome['pushed']:.1f} mm"
