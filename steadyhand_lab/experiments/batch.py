"""The batch engine: cuts trials into batches that fit the cache, runs them, and adds up the results.

The cuts depend on the trials alone, so the number of workers can't change a result.
"""

import functools
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench_arm.plant import PlantSettings
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.experiments.simulation import drive
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.workers import spread

MAX_STEPS = 25 * 10**9
_BATCH_RUNS = 2500
_BATCH_NUMBERS = 4 * 10**6  # joint angles that a batch holds at once
_SHARED_NUMBERS = 8 * 10**5  # trials share a batch up to this; more costs more in fresh pages than it saves
_LONE_RUNS = 25  # runs in a batch of a policy that takes them one at a time
_STEP_OVERHEAD = 200  # a step of a batch costs as much again as this many runs in it
_WORTH_WORKERS = 50 * 10**6  # steps; fewer are done before new processes would have started

Watcher = Callable[[Iterable[list[Result]], int], Iterable[list[Result]]]
"""Is handed the batches' results as they come, with their number, and passes them on."""


@dataclass(frozen=True)
class _Batch:
    trials: list[Trial]
    runs: range
    shown: int

    @property
    def parts(self) -> list[range]:
        """The runs that step together."""
        return [range(run, run + 1) for run in self.runs] if self.trials[0].is_own else [self.runs]

    @property
    def cost(self) -> int:
        overhead = _STEP_OVERHEAD * len(self.parts)
        return len(self.trials) * self.trials[0].course.steps * (len(self.runs) + overhead)


def simulate(trial: Trial, runs: range) -> Trace:
    """Every pose of these runs. It may go on for some steps after the last has finished."""
    return drive(trial.new_plant(runs), [trial], first_run=runs.start)[0]


def prepare(trials: Sequence[Trial]) -> None:
    """Refuse what can't run, and load all that the rest needs: demonstrations, policies and compiled code."""
    steps = sum(trial.work for trial in trials)
    if steps > MAX_STEPS:
        raise InputError(f"runs: these settings come to {steps:,} steps, past the limit of {MAX_STEPS:,}.")
    for trial in {(trial.policy, trial.kind, trial.course): trial for trial in trials}.values():
        make_policy(trial, trial.course, bulk=True)
        still = np.zeros((2, 1, trial.course.joints))
        Result.of(trial, Trace(still, still[1:], np.ones(1, bool)))


def run_trials(
    trials: Sequence[Trial],
    workers: int = 1,
    shown: int = 0,
    watch: Watcher = lambda done, _: done,
    scheduler: str | None = None,
) -> list[Result]:
    """One result for each trial, in order, each with its first `shown` runs kept for drawing."""
    shortened = [trial.shortened() for trial in trials]
    # Batches with the same gusts go one after another, so that those are drawn once.
    batches = sorted(_batches(shortened, shown), key=lambda batch: (batch.trials[0].seed, batch.runs.start))
    if sum(batch.cost for batch in batches) < _WORTH_WORKERS:
        workers = 1
    totals: dict[Trial, Result] = {}
    done = spread(_run, batches, workers, scheduler)
    for results, batch in zip(watch(done, len(batches)), batches, strict=True):
        for trial, result in zip(batch.trials, results, strict=True):
            totals[trial] = totals[trial] + result if trial in totals else result
    return [replace(totals[short], trial=trial) for short, trial in zip(shortened, trials, strict=True)]


def _batches(trials: Sequence[Trial], shown: int) -> Iterator[_Batch]:
    together: dict[tuple[int, int, Hashable], list[Trial]] = defaultdict(list)
    for trial in dict.fromkeys(trials):
        most = _LONE_RUNS if trial.is_own else _BATCH_RUNS
        size = max(1, min(most, trial.runs, _BATCH_NUMBERS // _numbers(trial)))
        plant = trial.course, trial.seed, *(getattr(trial, key) for key in PlantSettings.model_fields)
        # A policy with a memory may be one object, which two trials can't use at once.
        together[trial.runs, size, trial if trial.is_own else plant].append(trial)
    for (runs, size, _), alike in together.items():
        count = max(1, _SHARED_NUMBERS // (size * max(map(_numbers, alike))))
        for chosen in (alike[first : first + count] for first in range(0, len(alike), count)):
            for first in range(0, runs, size):
                yield _Batch(chosen, range(runs)[first : first + size], max(0, shown - first))


def _numbers(trial: Trial) -> int:
    """How many joint angles one run holds: its trace, and the chunks that are playing or on their way."""
    chunks = 1 + min(trial.latency, trial.course.steps) // trial.interval
    return trial.course.joints * max(trial.course.steps, chunks * trial.chunk)


def _run(batch: _Batch) -> list[Result]:
    by_part = []
    for runs in batch.parts:
        traces = drive(batch.trials[0].new_plant(runs), batch.trials, np.float32, runs.start)
        shown = batch.shown - (runs.start - batch.runs.start)
        by_part.append([Result.of(*pair, shown) for pair in zip(batch.trials, traces, strict=True)])
    return [functools.reduce(operator.add, results) for results in zip(*by_part, strict=True)]
