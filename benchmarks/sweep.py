"""The batch engine against the plain script, then `sweep` and `reproduce` as commands, small and large.

The comparison sweep is three kinds by eight chunk lengths. Each round has a new seed, so that no gust is
reused. A command's memory is that of its largest process.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple

from plain_sweep import PlainScript

from bench_arm.course import Course
from steadyhand_base.chunk import KINDS
from steadyhand_lab.experiments.batch import prepare, run_trials
from steadyhand_lab.experiments.demonstrated import demonstrations
from steadyhand_lab.experiments.grid import expand

COMPARISON = {"kind": list(KINDS), "chunk": [1, 2, 4, 8, 16, 32, 64, 235]}


class Timed(NamedTuple):
    simulating: float
    whole: float
    megabytes: float


def command(*words: str, sweep: dict[str, Any] | None = None) -> Timed:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile("w+") as given:
        json.dump(sweep, given)
        given.seek(0)
        start = time.perf_counter()
        line = [sys.executable, "-m", "steadyhand_lab", *words, "--json", "--out", out]
        with subprocess.Popen(line, stdin=given, stdout=subprocess.PIPE) as process:
            printed = json.loads(process.stdout.read())
            usage = os.wait4(process.pid, 0)[2]
        return Timed(printed["seconds"], time.perf_counter() - start, usage.ru_maxrss / 1024)


def against_plain(runs: int, rounds: int) -> float:
    """Prints both times, and returns the plain script's [s]."""
    script, plain, ours, apart = PlainScript(demonstrations(Course())), [], [], []
    for seed in range(rounds):
        trials = expand({**COMPARISON, "runs": runs, "seed": seed})
        start = time.perf_counter()
        theirs = [script.run(trial.kind, trial.chunk, runs, seed)[0] for trial in trials]
        middle = time.perf_counter()
        mine = [result.row()["success"] for result in run_trials(trials)]
        plain.append(middle - start)
        ours.append(time.perf_counter() - middle)
        apart += [abs(a - b) for a, b in zip(theirs, mine, strict=True)]
    slow, fast = statistics.median(plain), statistics.median(ours)
    print(
        f"comparison sweep, {runs:,} runs a cell: plain script {slow:.3f} s, batch engine {fast:.3f} s, "
        f"{slow / fast:.1f} times as fast (median of {rounds}; on their own gusts, success differs by "
        f"{100 * statistics.mean(apart):.1f} points on average)"
    )
    return slow


def main() -> None:
    prepare(expand(COMPARISON))
    plain = against_plain(200, rounds=7)
    against_plain(2000, rounds=1)
    fresh = Timed(
        *map(
            statistics.median, zip(*(command("sweep", "-", sweep=COMPARISON) for _ in range(3)), strict=True)
        )
    )
    print(
        f"the same at 200 as a new `sweep` process: {fresh.simulating:.3f} s simulating "
        f"({plain / fresh.simulating:.1f} times as fast), {fresh.whole:.2f} s in all, "
        f"{fresh.megabytes:.0f} MB"
    )
    for runs, workers in ((10**5, 1), (10**6, 1), (10**6, 2)):
        timed = command("sweep", "-", "--workers", str(workers), sweep={"kind": "absolute", "runs": runs})
        print(
            f"{runs:,} runs of one setting, --workers {workers}: "
            f"{1e6 * timed.simulating / runs:.2f} µs a run, {timed.whole:.1f} s in all, "
            f"{timed.megabytes:.0f} MB"
        )
    timed = command("reproduce")
    print(f"reproduce: {timed.whole:.1f} s, {timed.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
