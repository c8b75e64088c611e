"""`layouts`: success on new layouts against the number seen, for learning and for copying."""

import json
from typing import Annotated, ClassVar

from pydantic import Field
from rich.table import Table

from chunk_policy.learned.model import Recipe
from steadyhand_base.storage import write_text
from steadyhand_lab.cli.bench import TrialOptions
from steadyhand_lab.cli.output import show
from steadyhand_lab.experiments.lessons import MAX_LAYOUTS
from steadyhand_lab.progress import progress
from steadyhand_lab.run_folders import new_run_folder
from steadyhand_lab.workers import spread

FORMAT = "steadyhand.layouts/1"


class Options(TrialOptions):
    seen: tuple[Annotated[int, Field(ge=1, le=MAX_LAYOUTS)], ...] = Field(
        tuple(2**power for power in range(9)),
        description="numbers of layouts to train on (default: 1 to 256)",
    )
    trainings: int = Field(3, ge=1, le=100, description="for each number, with seeds from 0")
    updates: int = Recipe.model_fields["updates"]  # type: ignore[assignment]
    unseen: int = Field(200, ge=1, le=MAX_LAYOUTS, description="how many new layouts to try each policy on")
    runs: int = Field(5, ge=1, le=10_000, description="runs on each new layout")
    # The experiment sets these, so they are no flags.
    policy: ClassVar[None] = None  # type: ignore[assignment,misc]
    policy_timeout: ClassVar[None] = None  # type: ignore[assignment,misc]
    shift: ClassVar[None] = None  # type: ignore[assignment,misc]
    tilt: ClassVar[None] = None  # type: ignore[assignment,misc]


def run(options: Options) -> None:
    from steadyhand_lab.experiments.layouts import Point, measure
    from steadyhand_lab.reports.layouts import summary, write_report

    trial, folder = options.trial(), new_run_folder(options.out, "layouts")
    points = [
        Point(seen, Recipe(seed=seed, updates=options.updates), trial, options.unseen, folder)
        for seen in sorted(set(options.seen))
        for seed in range(options.trainings)
    ]
    rows = list(progress(spread(measure, points, options.workers), "training and trying", len(points)))
    report = write_report(folder / "report.html", rows, options.unseen, trial)
    settings = options.model_dump(mode="json", exclude={"as_json", "out", "workers"})
    result = {"format": FORMAT, "settings": settings, "points": rows, "report": str(report)}
    write_text(folder / "layouts.json", json.dumps(result, indent=1))
    header, lines = summary(rows)
    table = Table(*header, box=None, pad_edge=False)
    for line in lines:
        table.add_row(*line)
    show(options, result, table, f"Report: {report}")
