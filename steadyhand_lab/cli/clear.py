"""`clear`: push crowded glasses apart and rack them."""

import json
from typing import Any, Literal

from pydantic import Field
from rich.table import Table as Grid

from steadyhand_base.storage import write_text
from steadyhand_lab.cli.output import CommonOptions, new_run_folder, progress, show
from steadyhand_lab.experiments.clearing import ClearSettings, clear_tables, summary
from steadyhand_lab.table_files import TableSource

FORMAT = "steadyhand.clearing/1"


class Options(CommonOptions, ClearSettings, TableSource):
    engine: Literal["batch", "ros"] = Field("batch", description="in this process, or as nodes over DDS")


def run(options: Options) -> None:
    sources = options.read()
    tables = list(progress(clear_tables(options, sources, options.workers), "Clearing", len(sources)))
    result = summary(tables)
    path = new_run_folder(options.out, "clear") / "results.json"
    write_text(path, json.dumps({"format": FORMAT, "settings": options.model_dump(mode="json"), **result}))
    show(options, result, scorecard_grid(result), f"Results: {path}")


def scorecard_grid(result: dict[str, Any]) -> Grid:
    counts = ("tables", "done", "wrong", "glasses", "racked", "refused", "toppled", "pushes")
    grid = Grid(*counts)
    grid.add_row(*(str(result[name]) for name in counts))
    if result["pushes"]:
        miss, thinking = 1000 * result["median_miss"], 1000 * result["seconds_per_push"]
        grid.caption = f"median miss {miss:.1f} mm, thinking {thinking:.0f} ms a push"
    return grid
