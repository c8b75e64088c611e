"""The library calls that `everything.py` times, each in a process of its own: calls.py NAME SIZE [WORDS]

Each function sets one up and returns it. Imports are inside them, so that a call's memory is its own.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.measuring import STEADYHAND

Call = Callable[[], object]
_UNTIL_THE_END = ExitStack()


def formulas(calls: int) -> Call:
    from tracker_controller.formulas import stiffness_ceiling

    return lambda: sum(stiffness_ceiling(call % 7, 0.85, 0.05, lag=0.1) for call in range(calls))


def expand(cells: int) -> Call:
    from steadyhand_lab.experiments import grid

    return lambda: grid.expand({"kind": "absolute", "seed": list(range(cells))})


def run_trials(runs: int) -> Call:
    from steadyhand_lab.experiments import batch
    from steadyhand_lab.experiments.trial import Trial

    trials = [Trial(runs=runs, tracker="predictive", delay=3, latency=4)]
    batch.prepare(trials)
    return lambda: batch.run_trials(trials)


def curves(runs: int) -> Call:
    from steadyhand_lab.experiments.batch import prepare
    from steadyhand_lab.experiments.trial import Trial
    from steadyhand_lab.explore.answers import curves_answer

    prepare([trial := Trial(runs=runs)])
    return lambda: [curves_answer(trial, part) for part in range(curves_answer(trial)["parts"])]


def tracker(ticks: int) -> Call:
    from chunk_policy.sway import Sway
    from steadyhand_lab.experiments.trial import Trial

    trial = Trial(tracker="predictive", delay=3, latency=4)
    tracker, policy, pose = trial.new_tracker(), Sway(0.1, trial.course.dt), np.zeros((1, 7))

    def follow() -> None:
        for _ in range(ticks):
            if observation := tracker.request(pose):
                tracker.accept(policy.infer(observation), after=trial.latency)
            tracker.step(pose)

    return follow


def infer(chunks: int, policy: str) -> Call:
    from steadyhand_base.policy import Observation
    from steadyhand_lab.experiments.policies import make_policy
    from steadyhand_lab.experiments.trial import Trial

    course = Trial().course
    planning = make_policy(Trial(policy=policy), course)
    seen = Observation(course.start_pose(np.zeros(1)), 0.0, 16, np.array(course.posts))
    return lambda: all(planning.infer(seen) for _ in range(chunks))


def environment(steps: int, name: str) -> Call:
    import gymnasium

    env = gymnasium.make(f"steadyhand_lab.environments:steadyhand/{name}")
    env.reset(seed=0)
    env.action_space.seed(0)

    def act_at_random() -> None:
        for _ in range(steps):
            if any(env.step(env.action_space.sample())[2:4]):
                env.reset()

    return act_at_random


def numbered_table(tables: int) -> Call:
    from bench_arm.cell.tables import numbered_table

    return lambda: all(map(numbered_table, range(tables)))


def read_tables(_tables: int, file: str) -> Call:
    from steadyhand_lab.table_files import read_tables

    return lambda: read_tables(Path(file))


def read_log(_size: int, file: str) -> Call:
    from steadyhand_lab.logs.flags import LogFlags
    from steadyhand_lab.logs.log import read_log

    return lambda: read_log(Path(file), LogFlags())


def on_cluster(_size: int, *words: str) -> Call:
    """A whole command, on a Dask cluster of two workers that is already up."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "test" / "support"))
    from dask_cluster import dask_cluster

    address = _UNTIL_THE_END.enter_context(dask_cluster(2)).scheduler.address
    command = [*STEADYHAND, *words, "--scheduler", address]
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    name, size, *rest = sys.argv[1:]
    with _UNTIL_THE_END:
        call = globals()[name](int(size), *rest)
        began = time.perf_counter()
        call()
        print(time.perf_counter() - began)
