"""The batch engine against the plain script, and its cost for each of a million runs.

The comparison sweep is three kinds by eight chunk lengths. Each round has a new seed, so that no gust is
reused. Neither side's time includes imports, or building its look-up.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from bench_arm.course import Course
from benchmarks.measuring import STEADYHAND, Cost, measure
from benchmarks.plain_sweep import PlainScript
from steadyhand_base.chunk import KINDS
from steadyhand_lab.experiments.batch import prepare, run_trials
from steadyhand_lab.experiments.demonstrated import demonstrations
from steadyhand_lab.experiments.grid import expand

COMPARISON = {"kind": list(KINDS), "chunk": [1, 2, 4, 8, 16, 32, 64, 235]}


def sweep_command(sweep: dict[str, Any], workers: int) -> tuple[float, Cost]:
    """The seconds that a new process spends simulating, and its whole cost."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "sweep.json")).write_text(json.dumps(sweep))
        cost = measure(*STEADYHAND, "sweep", file, "--workers", workers, "--json", "--out", folder)
    return json.loads(cost.printed)["seconds"], cost


def against_plain(runs: int, rounds: int) -> None:
    script, times, apart = PlainScript(demonstrations(Course())), [], []
    for seed in range(rounds):
        trials = expand(sweep := {**COMPARISON, "runs": runs, "seed": seed})
        start = time.perf_counter()
        theirs = [script.run(trial.kind, trial.chunk, runs, seed)[0] for trial in trials]
        middle = time.perf_counter()
        ours = [result.row()["success"] for result in run_trials(trials)]
        end = time.perf_counter()
        fresh, cost = sweep_command(sweep, workers=1)
        times.append((middle - start, end - middle, fresh, cost.seconds))
        apart += [abs(a - b) for a, b in zip(theirs, ours, strict=True)]
    plain, warm, fresh, whole = map(statistics.median, zip(*times, strict=True))
    print(
        f"comparison sweep, {runs:,} runs a cell (median of {rounds})\n"
        f"  plain script: {plain:.3f} s\n"
        f"  batch engine: {warm:.3f} s, {plain / warm:.1f} times as fast\n"
        f"  as a new `sweep`: {fresh:.3f} s, {plain / fresh:.1f} times ({whole:.2f} s with start-up)\n"
        f"  on their own gusts, success differs by {100 * statistics.mean(apart):.1f} points on average"
    )


def main() -> None:
    prepare(expand(COMPARISON))
    against_plain(200, rounds=7)
    against_plain(2000, rounds=1)
    for runs, workers in ((10**5, 1), (10**6, 1), (10**6, 2)):
        simulating, cost = sweep_command({"kind": "absolute", "runs": runs}, workers)
        print(
            f"{runs:,} runs of one setting, --workers {workers}: "
            f"{1e6 * simulating / runs:.2f} µs a run, {cost.seconds:.1f} s in all, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
