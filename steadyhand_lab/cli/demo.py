"""`demo`: both jobs over ROS 2, with one report."""

from pydantic import Field

from glass_planner.settings import PlannerSettings
from steadyhand_lab.cli import compare
from steadyhand_lab.cli.bench import cells_table
from steadyhand_lab.cli.clear import scorecard_grid
from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.experiments.clearing import SHOWCASE, ClearSettings, summary
from steadyhand_lab.run_folders import new_run_folder
from steadyhand_lab.table_files import TableSource


class Options(CommonOptions, PlannerSettings):
    table: int = Field(SHOWCASE, ge=0, lt=10**18, description="the number of the table to clear")
    seed: int = Field(0, ge=0, lt=2**32, description="chooses the starts, the gusts and the camera's noise")


def run(options: Options) -> None:
    from steadyhand_lab.graph.glasses import run_glasses
    from steadyhand_lab.reports.clearing import clearing_sections
    from steadyhand_lab.reports.comparison import comparison_sections
    from steadyhand_lab.reports.page import write_page

    folder = new_run_folder(options.out, "demo")
    settings = ClearSettings(jaw="absolute", seed=options.seed, **options.part(PlannerSettings))
    tables = run_glasses(settings, TableSource(numbers=str(options.table)), folder / "glasses")
    trials = compare.Options.parse({"seed": options.seed}).trials()
    results, seconds = compare.compare(trials, "ros", folder / "course", options.workers)
    sections = [*comparison_sections(results), *clearing_sections(tables, settings.part(ClearSettings))]
    report = write_page(folder / "report.html", "Move where the policy meant, and topple nothing", sections)
    rows, cleared = [result.row() for result in results], summary(tables)
    bags = [str(folder / half / "bag") for half in ("course", "glasses")]
    show(
        options,
        {
            "compare": {"cells": rows, "seconds": seconds},
            "clear": cleared,
            "report": str(report),
            "bags": bags,
        },
        "A worn arm carries a cup past five posts, under each kind of chunk:",
        cells_table(rows),
        f"The same arm, on absolute chunks and without gusts, clears table {options.table}:",
        scorecard_grid(cleared),
        f"Bags:   {', '.join(bags)}",
        f"Report: {report}",
    )
