"""`sweep FILE`: any settings of the arm bench, on the batch engine."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from steadyhand_lab.cli.flags import POSITIONAL
from steadyhand_lab.cli.output import ClusterOptions
from steadyhand_lab.run_folders import new_run_folder


class Options(ClusterOptions):
    file: Annotated[Path, POSITIONAL] = Field(description="YAML or JSON, or - for standard input")


def run(options: Options) -> None:
    from steadyhand_lab.cli.bench import run_batch, show_cells
    from steadyhand_lab.experiments.batch import prepare
    from steadyhand_lab.experiments.grid import read_sweep

    trials = read_sweep(Path("/dev/stdin") if options.file == Path("-") else options.file)
    prepare(trials)
    folder = new_run_folder(options.out, "sweep")
    results, seconds = run_batch(trials, options.workers, scheduler=options.scheduler)
    show_cells(options, results, seconds, folder)
