"""What the runs of one trial add up to."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_lab.experiments.measures import OUTCOMES, Outcome, Scores, Trace, score
from steadyhand_lab.experiments.trial import Trial

SHOWN_RUNS = 14


def wilson(hits: float, runs: int) -> tuple[float, float]:
    """The 95 % Wilson interval of a share."""
    z = 1.959964
    middle = (hits + z * z / 2) / (runs + z * z)
    half = z * math.sqrt(hits * (runs - hits) / runs + z * z / 4) / (runs + z * z)
    return (0.0 if hits == 0 else middle - half), (1.0 if hits == runs else middle + half)


@dataclass(frozen=True, eq=False)
class ShownRun:
    """One run, to be drawn."""

    outcome: Outcome
    cup: Floats
    """(steps, 2) [m]."""
    chunk_starts: list[int]


@dataclass(frozen=True, eq=False)
class Result:
    trial: Trial
    sums: Floats
    """Runs of each outcome, then the sums behind drift, end offset and jerk."""
    shown: tuple[ShownRun, ...] = ()

    @classmethod
    def of(cls, trial: Trial, trace: Trace, shown: int = SHOWN_RUNS) -> Self:
        """Score a trace, and keep its first runs for drawing."""
        scores = score(trial, trace)
        sums = [
            *np.bincount(scores.outcome, minlength=len(OUTCOMES)),
            scores.drift_squares.sum(),
            scores.drift_count.sum(),
            np.square(scores.end_offset).sum(),
            scores.jerk_squares.sum(),
        ]
        runs = range(min(shown, len(scores.end)))
        return cls(trial, np.array(sums), tuple(_shown(trial, trace, scores, run) for run in runs))

    def __add__(self, other: "Result") -> "Result":
        return Result(self.trial, self.sums + other.sums, (self.shown + other.shown)[:SHOWN_RUNS])

    def row(self) -> dict[str, Any]:
        """The settings and the figures, as `sweep` and `compare` print them."""
        *counts, drift_squares, drift_count, offset_squares, jerk_squares = self.sums.tolist()
        runs = round(sum(counts))
        return {
            **self.trial.described(),
            "runs": runs,
            **{outcome: count / runs for outcome, count in zip(OUTCOMES, counts, strict=True)},
            "interval": list(wilson(counts[0], runs)),
            "drift": math.sqrt(drift_squares / drift_count),
            "end_offset": math.sqrt(offset_squares / runs),
            "jerk": math.sqrt(jerk_squares / runs),
            "unstable": self.trial.unstable,
        }


def _shown(trial: Trial, trace: Trace, scores: Scores, run: int) -> ShownRun:
    end = scores.end[run]
    cup = np.stack(trial.course.cup(trace.poses[: end + 1, run]), axis=-1)
    return ShownRun(OUTCOMES[scores.outcome[run]], cup, np.flatnonzero(trace.began_chunk[:end]).tolist())
