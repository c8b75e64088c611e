"""`clear`: push crowded glasses apart and rack them."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator
from rich.table import Table as Grid

from steadyhand_lab.cli.output import ClusterOptions, show
from steadyhand_lab.experiments.clearing import ClearSettings, clear_tables, summary
from steadyhand_lab.progress import progress
from steadyhand_lab.run_folders import new_run_folder
from steadyhand_lab.table_files import TableSource


class Options(ClusterOptions, ClearSettings, TableSource):
    engine: Literal["batch", "ros"] = Field("batch", description="in this process, or as nodes over DDS")

    @model_validator(mode="after")
    def _one_place_to_run(self) -> Self:
        if self.engine == "ros" and self.scheduler:
            raise ValueError("scheduler is set, but the ros engine runs on this machine. Leave one out.")
        return self


def run(options: Options) -> None:
    sources, folder = options.read(), new_run_folder(options.out, "clear")
    if options.engine == "ros":
        from steadyhand_lab.graph.glasses import run_glasses

        tables = run_glasses(options, options, folder)
    else:
        cleared = clear_tables(options, sources, options.workers, options.scheduler)
        tables = list(progress(cleared, "Clearing", len(sources)))

    from steadyhand_lab.reports.clearing import write_results

    settings = options.model_dump(mode="json", exclude=set(ClusterOptions.model_fields))
    report, result = write_results(folder, settings, tables), summary(tables)
    show(options, result | {"report": str(report)}, scorecard_grid(result), f"Report: {report}")


def scorecard_grid(result: dict[str, Any]) -> Grid:
    counts = ("tables", "done", "wrong", "glasses", "racked", "refused", "toppled", "pushes")
    grid = Grid(*counts)
    grid.add_row(*(str(result[name]) for name in counts))
    if result["pushes"]:
        miss, thinking = 1000 * result["median_miss"], 1000 * result["seconds_per_push"]
        grid.caption = f"median miss {miss:.1f} mm, thinking {thinking:.0f} ms a push"
    return grid
