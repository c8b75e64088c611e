"""What `train policy` and `export` share: where the demonstrations come from, and where the result goes."""

import sys
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from bench_arm.course import Course
from bench_arm.plant import joint_names
from chunk_policy.lesson import Lesson
from steadyhand_base.errors import InputError
from steadyhand_lab.cli.output import CommonOptions
from steadyhand_lab.experiments.demonstrated import demonstrations
from steadyhand_lab.experiments.lessons import MAX_LAYOUTS, on_layouts
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.run_folders import new_run_folder


class LessonOptions(CommonOptions, LogFlags):
    layouts: int | None = Field(
        None, ge=1, le=MAX_LAYOUTS, description="record the expert once on each of this many random layouts"
    )
    seed: int = Field(0, ge=0, lt=2**32, description="chooses the layouts, and any starting weights")
    course: Path | None = Field(None, description="a settings file whose course to use")
    demonstrations: Path | None = Field(
        None, description="your own: a rosbag2, a LeRobot data set, a CSV, or a folder of them"
    )
    rate: float | None = Field(
        None, ge=1, le=1000, description="steps a second to take from those [Hz] (default: theirs, up to 30)"
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.demonstrations and self.layouts:
            raise ValueError("Give --layouts or --demonstrations, not both.")
        for key in (
            self.model_fields_set & {"rate", *LogFlags.model_fields} if not self.demonstrations else ()
        ):
            raise ValueError(f"--{key.replace('_', '-')} is for a log. Name one with --demonstrations.")
        return self

    def lesson(self, course: Course, layouts: int | None = None) -> Lesson:
        """With no source named, the expert on `layouts` layouts, or else the bench's 20 demonstrations."""
        if self.demonstrations:
            return self._own(self.demonstrations)
        if count := self.layouts or layouts:
            return on_layouts(course, count, self.seed)
        return Lesson(joint_names(course.joints), demonstrations(course))

    def require_free(self) -> None:
        """Only an empty file or folder is replaced. A device such as /dev/null is neither."""
        if (out := self.out) is None or not out.exists():
            return
        if any(out.iterdir()) if out.is_dir() else out.stat().st_size or not out.is_file():
            raise InputError(f"out: {out} is there already, and is left as it is. Choose another name.")

    def destination(self, command: str, name: str) -> Path:
        return self.out or new_run_folder(None, command) / name

    def _own(self, path: Path) -> Lesson:
        from steadyhand_lab.logs.episodes import lesson_in
        from steadyhand_lab.logs.log import read_log

        log = read_log(path, self)
        for note in log.notes:
            print(f"note: {note}", file=sys.stderr)
        if not log.may_be_radians():
            print("note: The tracker takes radians. If these are degrees, add --unit deg.", file=sys.stderr)
        return lesson_in(log, self.rate)
