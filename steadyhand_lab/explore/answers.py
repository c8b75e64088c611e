"""What the page draws for one setting. Every figure comes from the batch engine, as `sweep`'s do."""

import contextlib
import json
import math
import shlex
from functools import lru_cache
from typing import Any

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import KINDS
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.results import SHOWN_RUNS, Result, Sums
from steadyhand_lab.experiments.theory import Theory
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.reports import cells

MAX_WORK = 20 * 10**6
"""Steps that the page will simulate for one setting."""
_QUICK_WORK = 3 * 10**6  # The nearest-frame policy's curves take about 0.1 s for this many.


def runs_answer(trial: Trial, program: str) -> dict[str, Any]:
    """The course, the first runs, the readouts, and the command that repeats them."""
    if trial.work > MAX_WORK:
        raise InputError(
            f"runs: these settings come to {trial.work:,} steps, past the page's limit of {MAX_WORK:,}. "
            "Lower runs, or use sweep."
        )
    (result,) = run_trials([trial], shown=SHOWN_RUNS)
    course, theory, row = trial.course, Theory(trial), result.row()
    return {
        "cell": row,
        "readouts": _readouts(row, theory),
        "course": {
            "posts": trial.posts(course).tolist(),
            "post_radius": course.post_radius,
            "contact": course.contact,
            "finish": course.finish,
            "path": _points(theory.path.mean),
        },
        "runs": [{"outcome": run.outcome, "cup": _points(run.cup)} for run in result.shown],
        "chunk_starts": result.shown[0].chunk_starts,
        "command": _command(trial, program),
    }


def curves_answer(trial: Trial, part: int = 0) -> dict[str, Any]:
    """Each kind's figures against chunk length, under the trial's other settings, and the formulas.

    Slow curves come in `parts` of one length each, so that the page can draw them as they come, or drop them.
    """
    theory, steps = Theory(trial), trial.course.steps
    parts = _parts(trial)
    if part >= len(parts):
        raise InputError(f"part is {part}, but these curves have {len(parts)}, counted from 0.")
    sums = _sums(tuple(each.shortened() for each in parts[part]))
    tracked = (trial.tracker, trial.delay, trial.lag) == ("proportional", 0, 0)
    played_whole = not (trial.latency or trial.replan)
    lengths = np.geomspace(1, steps, 60).tolist() if played_whole else []
    return {
        "cells": [Result(*pair).row() for pair in zip(parts[part], sums, strict=True)],
        "parts": len(parts),
        "ticks": _all_lengths(steps),
        "velocity_formula": [(chunk, theory.velocity_drift(chunk)) for chunk in lengths],
        "tracked_formula": theory.spread if tracked and math.isfinite(theory.spread) else None,
        "clearance": theory.clearance,
    }


def _parts(trial: Trial) -> list[list[Trial]]:
    lengths = _lengths(trial)
    trials = [_varied(trial, kind, chunk) for kind in KINDS for chunk in lengths]
    work = sum(each.work for each in {each.shortened() for each in trials})
    if not trials or (trial.policy == "nearest" and work <= _QUICK_WORK):
        return [trials]
    by_length = [trials[first :: len(lengths)] for first in range(len(lengths))]
    return sorted(by_length, key=lambda kinds: -kinds[0].interval)  # The quickest come first.


@lru_cache(maxsize=256)
def _sums(trials: tuple[Trial, ...]) -> list[Sums]:
    return [result.sums for result in run_trials(trials)]


def _all_lengths(steps: int) -> list[int]:
    return [*(2**power for power in range((steps // 2).bit_length())), steps]


def _lengths(trial: Trial) -> list[int]:
    """The chunk lengths that are long enough for the trial's latency and replan interval."""
    lengths = []
    for chunk in _all_lengths(trial.course.steps):
        with contextlib.suppress(InputError):
            if _varied(trial, trial.kind, chunk).work <= MAX_WORK:
                lengths.append(chunk)
    return lengths


def _varied(trial: Trial, kind: str, chunk: int) -> Trial:
    return Trial.parse(dict(trial) | {"kind": kind, "chunk": chunk})


def _command(trial: Trial, program: str) -> str:
    """A sweep whose first cell is the readouts, and whose others are the curves."""
    sweep = trial.model_dump(mode="json", exclude_defaults=True, exclude={"kind", "chunk"})
    grids = [{"kind": KINDS, "chunk": lengths}] if (lengths := _lengths(trial)) else []
    sweep["cells"] = [{"kind": trial.kind, "chunk": trial.chunk}, *grids]
    return f"echo {shlex.quote(json.dumps(sweep, ensure_ascii=False))} | {program} sweep -"


def _readouts(row: cells.Row, theory: Theory) -> list[dict[str, Any]]:
    if row["kind"] == "velocity":
        limit = "no feedback"
    elif row["tracker"] == "predictive":
        limit = "with its model"
    else:
        limit = f"ceiling {theory.stiffness_ceiling:.1f} /s"
    readouts = {
        "success": ("success", cells.percent(row["success"]), cells.interval(row)),
        "collision": ("collisions", cells.percent(row["collision"]), f"of {row['runs']:,} runs"),
        "timeout": ("timeouts", cells.percent(row["timeout"]), f"of {row['runs']:,} runs"),
        "drift": ("drift", cells.centimetres(row["drift"]), "after a chunk"),
        "clearance": ("clearance", cells.centimetres(theory.clearance), "of the path"),
        "end_offset": ("end offset", cells.centimetres(row["end_offset"]), "from the path"),
        "jerk": ("jerk", f"{row['jerk']:.1f}", "m/s³ at the cup"),
        "loop_gain": ("loop gain", f"{theory.loop_gain:.2f}", "of an error stays"),
        "stable": ("tracker", "unstable" if row["unstable"] else "stable", limit),
    }
    return [dict(zip(("key", "label", "text", "note"), (k, *v), strict=True)) for k, v in readouts.items()]


def _points(points: Floats) -> list[list[float]]:
    return points.astype(float).round(5).tolist()
