"""How success on new layouts grows with the layouts seen: learning, beside copying the nearest one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chunk_policy.learned.model import Recipe
from steadyhand_lab.experiments.batch import run_trials
from steadyhand_lab.experiments.lessons import learn, on_layouts, random_layouts
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.logs.export import write_csv

UNSEEN_SEED = 2**32
"""No training can take this seed."""


@dataclass(frozen=True)
class Point:
    """One training. Its demonstrations and weights are left in `folder`."""

    seen: int
    recipe: Recipe
    trial: Trial
    unseen: int
    folder: Path


def measure(point: Point) -> dict[str, Any]:
    """Both policies get the same demonstrations, and are tried on the same layouts under the same gusts."""
    course, seed = point.trial.course, point.recipe.seed
    lesson, stem = on_layouts(course, point.seen, seed), point.folder / f"layouts-{point.seen}-seed-{seed}"
    files = {"learned": stem.with_suffix(".safetensors"), "nearest": stem.with_suffix(".csv")}
    learn(lesson, course, point.recipe).save(files["learned"])
    write_csv(files["nearest"], lesson)
    shares = {name: success_on_unseen(str(file), point.trial, point.unseen) for name, file in files.items()}
    return {"seen": point.seen, "seed": seed, **shares}


def success_on_unseen(policy: str, trial: Trial, layouts: int) -> float:
    """The share of successes over `trial.runs` runs on each layout. Each layout has luck of its own."""
    trials = [
        trial.model_copy(update={"policy": policy, "seed": trial.seed + index, **layout.model_dump()})
        for index, layout in enumerate(random_layouts(layouts, UNSEEN_SEED))
    ]
    return sum(result.sums.success for result in run_trials(trials)) / (layouts * trial.runs)
