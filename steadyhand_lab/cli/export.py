"""`export`: the bench's demonstrations, or those in a log, as a LeRobot data set or a CSV."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from steadyhand_lab.cli.demonstrations import LessonOptions
from steadyhand_lab.cli.output import show
from steadyhand_lab.experiments.grid import read_course


class Options(LessonOptions):
    out: Path | None = Field(None, description="the data set's folder, or a .csv (default: under runs/)")
    format: Literal["auto", "lerobot", "csv"] = Field("auto", description="auto goes by the name of --out")
    task: str = Field("Carry the cup past the posts.", description="what a LeRobot data set says was done")


def run(options: Options) -> None:
    from steadyhand_lab.logs.export import write_csv, write_lerobot

    named_csv = options.out is not None and options.out.suffix.lower() == ".csv"
    form = options.format if options.format != "auto" else "csv" if named_csv else "lerobot"
    if form == "csv" and options.out and not named_csv:
        options = options.model_copy(update={"out": options.out / "demonstrations.csv"})
    options.require_free()
    lesson = options.lesson(read_course(options.course))
    if form == "csv":
        write_csv(path := options.destination("export", "demonstrations.csv"), lesson)
    else:
        own = options.demonstrations if "task" not in options.model_fields_set else None
        task = own.resolve().stem if own else options.task
        write_lerobot(path := options.destination("export", "demonstrations"), lesson, task)
    episodes = len(lesson.shown.episodes)
    result = {"path": str(path), "format": form, "joints": list(lesson.joints), "episodes": episodes}
    show(options, result, f"{episodes} demonstration(s) at {1 / lesson.shown.period:g} Hz: {path}")
