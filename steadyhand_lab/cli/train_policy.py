"""`train policy`: a chunk policy, from the expert's demonstrations or from the user's."""

import time
from pathlib import Path

from pydantic import Field

from chunk_policy.learned.model import Recipe
from steadyhand_lab.cli.demonstrations import LessonOptions
from steadyhand_lab.cli.output import show
from steadyhand_lab.experiments.grid import read_course
from steadyhand_lab.experiments.lessons import learn
from steadyhand_lab.progress import progress

_LAYOUTS = 8


class Options(LessonOptions, Recipe):
    out: Path | None = Field(None, description="the weights' file (default: in a new folder under runs/)")


def run(options: Options) -> None:
    began = time.perf_counter()
    if options.out and options.out.is_dir():
        options = options.model_copy(update={"out": options.out / "policy.safetensors"})
    options.require_free()
    course = read_course(options.course)
    lesson = options.lesson(course, _LAYOUTS)
    recipe = Recipe(seed=options.seed, updates=options.updates)
    model = learn(lesson, course, recipe, lambda updates: progress(updates, "training"))
    weights = options.destination("policy", "policy.safetensors")
    model.save(weights)
    episodes, frames = len(lesson.shown.episodes), len(lesson.shown.frames)
    counts = {"joints": list(lesson.joints), "episodes": episodes, "frames": frames}
    show(
        options,
        {"weights": str(weights), **counts, "seconds": time.perf_counter() - began},
        f"Learned from {frames:,} frames of {len(lesson.joints)} joints, in {episodes} demonstration(s).",
        f"Weights: {weights}. Give that as `policy`.",
    )
