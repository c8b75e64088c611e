"""`tune LOG`: fits each joint's servo, advises settings, and writes parameter files and a report."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field
from rich.table import Table

from steadyhand_base.storage import write_text
from steadyhand_lab.cli.flags import POSITIONAL
from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.run_folders import new_run_folder
from tracker_controller.tuning.plans import Plans


class Options(CommonOptions, Plans, LogFlags):
    log: Annotated[Path, POSITIONAL] = Field(
        description="a rosbag2 folder, an .mcap or .db3 file, a LeRobot data set, or a CSV"
    )


def run(options: Options) -> None:
    from steadyhand_lab.experiments.tuning import tune
    from steadyhand_lab.reports import tuning as report
    from tracker_controller.tuning.parameter_files import tracker_file, trajectory_controller_file

    tuned = tune(options.log, options, options, options.workers)
    folder = new_run_folder(options.out, "tune")
    files = {}
    if tuned.advice:
        for name, text in (
            ("tracker", tracker_file),
            ("joint_trajectory_controller", trajectory_controller_file),
        ):
            files[name] = folder / f"{name}.yaml"
            write_text(files[name], text(tuned.advice))
    files["report"] = report.write_report(folder / "report.html", tuned)
    result = tuned.described() | {"files": {name: str(path) for name, path in files.items()}}
    write_text(folder / "fit.json", json.dumps(result, indent=1))

    tables = []
    for header, rows in report.tables(tuned):
        tables.append(Table(*header, box=None, pad_edge=False))
        for row in rows:
            tables[-1].add_row(*row)
    lines = [*report.remarks(tuned), *(f"{name}: {path}" for name, path in files.items())]
    show(options, result, *(part for table in tables for part in (table, "")), *lines)
