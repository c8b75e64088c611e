"""`compare`: the three kinds of chunk, on the same arm and the same gusts."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field

from steadyhand_base.chunk import KINDS
from steadyhand_lab.cli.bench import TrialOptions, run_batch, show_cells
from steadyhand_lab.experiments.batch import prepare
from steadyhand_lab.experiments.results import SHOWN_RUNS, Result, scored
from steadyhand_lab.experiments.trial import MAX_RUNS, Trial
from steadyhand_lab.run_folders import new_run_folder

Engine = Literal["ros", "batch"]
_RUNS: dict[Engine, int] = {"ros": 20, "batch": 200}


class Options(TrialOptions):
    engine: Engine = Field("ros", description="nodes over DDS, or arrays in this process")
    composed: bool = Field(False, description="on ros, give each arm's nodes one process, for speed")
    runs: int = Field(
        default_factory=int,
        ge=1,
        le=MAX_RUNS,
        description="runs of each kind (default: 20 on ros, 200 on batch)",
    )
    kind: ClassVar[None] = None  # type: ignore[assignment,misc]  # All three run, so it is no flag.

    def trials(self) -> list[Trial]:
        first = self.trial(runs=self.runs or _RUNS[self.engine])
        return [first.model_copy(update={"kind": kind}) for kind in KINDS]


def compare(
    trials: Sequence[Trial], engine: Engine, folder: Path, workers: int, composed: bool = False
) -> tuple[list[Result], float]:
    """The results, with some runs to draw, and the seconds spent simulating. Bags go in `folder`."""
    if engine == "batch":
        return run_batch(trials, workers, SHOWN_RUNS)
    from steadyhand_lab.graph.arm import run_arms

    start = time.perf_counter()
    traces = run_arms(trials, folder, composed)
    seconds = time.perf_counter() - start
    return scored(trials, traces), seconds


def run(options: Options) -> None:
    from steadyhand_lab.reports.comparison import write_report

    trials = options.trials()
    prepare(trials)
    folder = new_run_folder(options.out, "compare")
    results, seconds = compare(trials, options.engine, folder, options.workers, options.composed)
    show_cells(options, results, seconds, folder, write_report(folder, results))
