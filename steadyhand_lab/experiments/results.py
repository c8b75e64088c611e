"""What the runs of one trial add up to."""

import functools
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_lab.experiments.measures import OUTCOMES, Outcome, Scores, Trace, score
from steadyhand_lab.experiments.trial import Trial

SHOWN_RUNS = 14
Z95 = 1.959964


def wilson(hits: float, runs: int) -> tuple[float, float]:
    """The 95 % Wilson interval of a share."""
    middle = (hits + Z95**2 / 2) / (runs + Z95**2)
    half = Z95 * math.sqrt(hits * (runs - hits) / runs + Z95**2 / 4) / (runs + Z95**2)
    return (0.0 if hits == 0 else middle - half), (1.0 if hits == runs else middle + half)


@dataclass(frozen=True, eq=False)
class ShownRun:
    """One run, to be drawn."""

    outcome: Outcome
    cup: Floats
    """(steps, 2) [m]."""
    chunk_starts: list[int]


class Sums(NamedTuple):
    """Totals over runs."""

    success: int
    collision: int
    timeout: int
    drift_squares: float
    drift_count: int
    offset_squares: float
    jerk_squares: float
    run_drift_squares: float
    """Of each run's own mean squared drift. This and the rest tell how much runs differ."""
    run_drift_fourths: float
    offset_fourths: float
    jerk_fourths: float


@dataclass(frozen=True, eq=False)
class Result:
    trial: Trial
    sums: Sums
    shown: tuple[ShownRun, ...] = ()

    @classmethod
    def of(cls, trial: Trial, trace: Trace, shown: int = SHOWN_RUNS) -> Self:
        """Score a trace, and keep its first runs for drawing."""
        scores = score(trial, trace)
        drift, offset = scores.drift_squares / scores.drift_count, scores.end_offset**2
        jerk = scores.jerk_squares
        columns = (
            scores.drift_squares,
            scores.drift_count,
            offset,
            jerk,
            drift,
            drift**2,
            offset**2,
            jerk**2,
        )
        counts = np.bincount(scores.outcome, minlength=len(OUTCOMES))
        sums = Sums(*counts.tolist(), *np.sum(columns, axis=1).tolist())
        drawn = tuple(_shown(trial, trace, scores, run) for run in range(min(shown, len(drift))))
        return cls(trial, sums, drawn)

    def __add__(self, other: "Result") -> "Result":
        sums = Sums(*map(operator.add, self.sums, other.sums))
        return Result(self.trial, sums, (self.shown + other.shown)[:SHOWN_RUNS])

    @property
    def runs(self) -> int:
        return self.sums.success + self.sums.collision + self.sums.timeout

    def row(self) -> dict[str, Any]:
        """The settings and the figures, as `sweep` and `compare` print them."""
        sums, runs = self.sums, self.runs
        return {
            **self.trial.described(),
            "runs": runs,
            **{outcome: getattr(sums, outcome) / runs for outcome in OUTCOMES},
            "interval": list(wilson(sums.success, runs)),
            "drift": math.sqrt(sums.drift_squares / sums.drift_count),
            "end_offset": math.sqrt(sums.offset_squares / runs),
            "jerk": math.sqrt(sums.jerk_squares / runs),
            "unstable": self.trial.unstable,
        }

    def scatter(self) -> dict[str, float]:
        """The standard errors of drift, end offset and jerk from a single run. Divide by √runs for more."""

        def of_root(squares: float, fourths: float) -> float:
            mean = squares / self.runs
            return math.sqrt(max(fourths / self.runs - mean**2, 0) / mean) / 2 if mean else 0.0

        return {
            "drift": of_root(self.sums.run_drift_squares, self.sums.run_drift_fourths),
            "end_offset": of_root(self.sums.offset_squares, self.sums.offset_fourths),
            "jerk": of_root(self.sums.jerk_squares, self.sums.jerk_fourths),
        }


def scored(trials: Sequence[Trial], traces: Sequence[Sequence[Trace]]) -> list[Result]:
    """One result for each trial, from its traces of one run each."""
    by_run = [[Result.of(trial, trace) for trace in runs] for trial, runs in zip(trials, traces, strict=True)]
    return [functools.reduce(operator.add, results) for results in by_run]


def _shown(trial: Trial, trace: Trace, scores: Scores, run: int) -> ShownRun:
    end = scores.end[run]
    cup = np.stack(trial.course.cup(trace.poses[: end + 1, run]), axis=-1)
    return ShownRun(OUTCOMES[scores.outcome[run]], cup, np.flatnonzero(trace.began_chunk[:end]).tolist())
