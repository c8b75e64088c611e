"""Runs the experiments, and turns their results into points."""

from collections.abc import Iterator

import numpy as np

from chunk_policy.bins import binned
from steadyhand_base.kinematics import tip
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.demonstrated import demonstrations
from steadyhand_lab.experiments.grid import expand
from steadyhand_lab.experiments.results import Result, wilson
from steadyhand_lab.experiments.theory import Theory
from steadyhand_lab.experiments.trial import Sampling, Trial
from steadyhand_lab.reproduction import published
from steadyhand_lab.reproduction.plan import EXPERIMENTS
from steadyhand_lab.reproduction.points import Estimate, Point
from steadyhand_lab.reproduction.shove import shove_left

_MAX_SHOVES = 900
_TUNING_SHARE = 8  # A setting is chosen on one run for this many that then measure it.
Place = tuple[str, str, float, str]
"""An experiment, one of its series, a value of its setting, and a measure."""


def planned_trials(sampling: Sampling, workers: int) -> dict[Place, Trial]:
    """Where a series lists values, this runs the stable ones on another seed, and plans the best."""
    tuning = {"kind": "absolute", "runs": -(-sampling.runs // _TUNING_SHARE), "seed": sampling.seed ^ 1}
    grids = {
        (name, series, value, measure): expand(
            {**tuning, **settings, **experiment.by_measure.get(measure, {}), experiment.setting: value}
        )
        for name, experiment in EXPERIMENTS.items()
        if name != "shove"
        for series, settings in experiment.series.items()
        for value in experiment.values
        for measure in experiment.measures
    }
    rivals = [trial for grid in grids.values() if len(grid) > 1 for trial in grid if not trial.unstable]
    rows = zip(rivals, map(Result.row, run_trials(rivals, workers)), strict=True)
    merit = {trial: (row["success"], -row["collision"], -row["drift"]) for trial, row in rows}
    sample = sampling.model_dump(include={"runs", "seed"})
    return {
        place: max(grid, key=lambda trial: merit.get(trial, ())).model_copy(update=sample)
        for place, grid in grids.items()
    }


def measured_points(results: dict[Place, Result]) -> Iterator[Point]:
    for (name, series, value, measure), result in results.items():
        experiment, trial = EXPERIMENTS[name], result.trial
        listed = [key for key, given in experiment.series[series].items() if isinstance(given, list)]
        chosen = ", ".join(f"{key} {getattr(trial, key):g}" for key in listed)
        ours, formula = _estimate(result, measure), _formula(trial, measure)
        yield Point(name, series, experiment.setting, value, measure, ours, formula, chosen)


def shove_points(sampling: Sampling) -> Iterator[Point]:
    experiment = EXPERIMENTS["shove"]
    for series, settings in experiment.series.items():
        trial = Trial(**settings, seed=sampling.seed, runs=min(sampling.runs, _MAX_SHOVES))
        left = shove_left(trial, int(max(experiment.values)))
        for steps in map(int, experiment.values):
            ours = Estimate.sampled(
                float(left[steps].mean()), float(left[steps].std()), trial.runs, published.SHOVES
            )
            formula = Theory(trial).loop_gain ** steps
            yield Point("shove", series, experiment.setting, steps, "shove_left", ours, formula)


def limit(experiment: str, series: str) -> float | None:
    """The value of an experiment's setting at which the formulas say that things change."""
    names = {"drift": "longest_chunk", "delay": "stiffness_ceiling", "soft": "shortest_chunk"}
    if experiment not in names:
        return None
    return getattr(Theory(Trial(**EXPERIMENTS[experiment].series[series])), names[experiment])


def constants(points: list[Point]) -> list[tuple[str, str, str]]:
    """Figures that belong to no plot: each one's name, ours, and the published one."""
    worn, new = Theory(Trial(kind="velocity")), Theory(Trial(kind="velocity", gain=1, gust=0.05))
    drift = {
        p.at: p.ours.value
        for p in points
        if (p.series, p.measure) == ("new arm", "drift") and 4 <= p.at <= 64
    }
    slope = np.polyfit(np.log(list(drift)), np.log(list(drift.values())), 1)[0]
    ceilings = [Theory(Trial(delay=delay)).stiffness_ceiling * worn.trial.gain / 20 for delay in (1, 2, 3)]
    shortest = [Theory(Trial(stiffness=stiffness)).shortest_chunk for stiffness in (5, 10, 15)]
    return [
        ("steps in a demonstration", f"{worn.path.steps:.0f}", "184"),
        ("cup's travel for a radian in each joint [m]", f"{worn.path.lever:.3f}", "0.816"),
        ("cup's travel in a step [cm]", f"{100 * worn.path.stride:.3f}", "0.738"),
        ("slope of ln drift on ln chunk, 4 to 64, new arm", f"{slope:.2f}", "0.49"),
        ("velocity drift after 16 steps, by formula [cm]", f"{100 * worn.velocity_drift(16):.2f}", "2.20"),
        (
            "chunk that spends the clearance, worn and new",
            f"{worn.longest_chunk:.0f}, {new.longest_chunk:.0f}",
            "10, 58",
        ),
        (
            "tracked spread, worn and new [cm]",
            f"{100 * worn.spread:.2f}, {100 * new.spread:.2f}",
            "0.33, 0.20",
        ),
        ("ceiling on k at delay 1, 2, 3", ", ".join(f"{k:.3g}" for k in ceilings), "1, 0.618, 0.445"),
        (
            "shortest chunk at stiffness 5, 10, 15",
            ", ".join(f"{steps:.0f}" for steps in shortest),
            "17, 6, 3",
        ),
        ("resolution that a target needs [rad]", f"{worn.resolution:.3f}", "0.019"),
    ]


def _estimate(result: Result, measure: str) -> Estimate:
    trial, row = result.trial, result.row()
    if measure in ("success", "timeout"):
        return Estimate(row[measure], wilson(round(row[measure] * trial.runs), trial.runs))
    if measure == "clearance":
        return Estimate.exact(Theory(trial).clearance)
    if measure == "rounding":
        poses, links = demonstrations(trial.course).poses, trial.course.links
        moved = tip(links, binned(poses, trial, poses)) - tip(links, poses)
        return Estimate.exact(float(np.linalg.norm(moved, axis=1).max()))
    return Estimate.sampled(row[measure], result.scatter()[measure], trial.runs, published.RUNS)


def _formula(trial: Trial, measure: str) -> float | None:
    if measure == "rounding":
        return Theory(trial).rounding
    if measure != "drift" or trial.delay:
        return None
    theory = Theory(trial)
    return (
        theory.velocity_drift(min(trial.chunk, theory.path.steps))
        if trial.kind == "velocity"
        else theory.spread
    )
