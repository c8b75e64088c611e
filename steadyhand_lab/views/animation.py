"""Recorded messages as an animated GIF: the start of a run of the course, or of a clearing."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.kinematics import tip
from steadyhand_base.stamps import to_seconds
from steadyhand_base.storage import whole
from steadyhand_lab.experiments.demonstrated import demonstrated_path
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.reports.page import COLOURS, ENDINGS, INK, LINE, SOFT
from steadyhand_lab.views.cell_scene import CellScene
from steadyhand_lab.views.course_scene import CourseScene
from steadyhand_lab.views.painting import Camera, font, paint
from steadyhand_lab.views.shapes import line

Frame = tuple[Image.Image, int]
"""A picture, and how long it shows [ms]."""
Runs = Sequence[tuple[Sequence[Any], Sequence[Any]]]
"""For each run of an arm, its JointState and its Chunk messages."""

PIXELS = (560, 420)
_HEADING = 22  # [pixels]
FRAME, PAUSE, END = 60, 600, 1800
FRAMES_A_RUN, MOST_RUNS = 50, 3
FRAMES_A_TABLE = 160


def write_gif(path: Path, frames: Iterator[Frame]) -> Path:
    pictures, times = zip(*frames, strict=True)
    # One palette for all, so that what stands still costs nothing and doesn't flicker.
    sample = _stacked(pictures[:: len(pictures) // 8 + 1] + pictures[-1:])
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=0)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    with whole(path) as scratch:
        first.save(scratch, "GIF", save_all=True, append_images=rest, duration=[*times[:-1], END], loop=0)
    return path


def course_frames(results: Mapping[str, Result], runs: Mapping[str, Runs]) -> Iterator[Frame]:
    """The first runs of the arms, each arm in a lane of its own."""
    lanes = [_Lane(name, result, runs[name]) for name, result in results.items()]
    for run in range(min(MOST_RUNS, *map(len, runs.values()))):
        last = max(len(each[run][0]) for each in runs.values()) - 1
        steps = [*range(0, last, math.ceil(last / FRAMES_A_RUN)), last]
        for before, step in itertools.pairwise([-1, *steps]):
            picture = _stacked([lane.picture(run, before + 1, step) for lane in lanes])
            yield picture, 2 * PAUSE if step == last else FRAME


class _Lane:
    def __init__(self, name: str, result: Result, runs: Runs) -> None:
        self._name, self._result, self._runs = name, result, runs
        self._scene = CourseScene({name: result.trial})
        course = result.trial.course
        points = np.vstack([demonstrated_path(course).mean, result.trial.posts(course)])
        (x, y), (wide, tall) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
        width = max(1.13 * wide, 3 * tall)
        height = max(PIXELS[1] // 3, round(tall * PIXELS[0] / width) + 2 * _HEADING)
        centre = x, y + width * _HEADING / 2 / PIXELS[0], 0.0
        self._camera = Camera(centre, width, math.pi / 2, (PIXELS[0], height))

    def picture(self, run: int, first: int, last: int) -> Image.Image:
        """The lane once it has taken the steps from `first` to `last` of a run."""
        arm, (states, chunks) = self._scene.arms[self._name], self._runs[run]
        for state in states[first : last + 1]:
            arm.moved(state)
        state = states[min(last, len(states) - 1)]
        if due := [
            each for each in chunks if to_seconds(each.header.stamp) <= to_seconds(state.header.stamp)
        ]:
            arm.planned(due[-1])
        links = line(arm.colour, 0.02, _elbows(arm.trial.course.links, state.position), 0, alpha=0.16)
        picture = paint({"links": [links]} | self._scene.shapes(), self._camera)
        pen = ImageDraw.Draw(picture)
        pen.line((0, picture.height - 1, picture.width, picture.height - 1), LINE)
        pen.text((10, 14), f"{self._name} chunks", arm.colour, font(14, bold=True), "lm")
        if state is states[-1]:
            outcome = self._result.shown[run].outcome
            pen.text((picture.width - 10, 14), ENDINGS[outcome], COLOURS[outcome], font(14, bold=True), "rm")
        return picture


def clearing_frames(states: Sequence[Any], decisions: Sequence[Any]) -> Iterator[Frame]:
    """One table, from its CellState messages in the order of their stamps, and its Decision messages."""
    scene, pending = CellScene(), list(decisions)
    x, y = np.mean(BENCHMARK.zone, axis=1)
    camera = Camera((x, y, 0.095), 0.68, 0.7, PIXELS)
    stride = math.ceil(len(states) / FRAMES_A_TABLE)

    def frame(time: int) -> Frame:
        picture = paint(scene.shapes(), camera)
        pen, (title, note) = ImageDraw.Draw(picture), scene.caption
        halo: dict[str, Any] = {"anchor": "mm", "stroke_width": 2, "stroke_fill": "white"}
        pen.text((picture.width / 2, 14), title, INK, font(15, bold=True), **halo)
        pen.text((picture.width / 2, 34), note, SOFT, font(13), **halo)
        return picture, time

    def tell(*kinds: str) -> None:
        if pending and pending[0].kind in kinds:
            scene.decided(pending.pop(0))

    for index, state in enumerate(states):
        if state.happening == "taken":
            tell("take")
            yield frame(PAUSE)
        scene.moved(state)
        if state.happening == "laid":
            yield frame(2 * PAUSE)
        elif state.happening == "pushed":
            tell("push")
            tell("landed")
            yield frame(PAUSE)
        elif state.happening != "taken":
            tell("push")
            if index % stride == 0:
                yield frame(FRAME)
    for decision in pending:
        scene.decided(decision)
    yield frame(END)


def _stacked(pictures: Sequence[Image.Image]) -> Image.Image:
    return Image.fromarray(np.vstack([np.asarray(each) for each in pictures]))


def _elbows(links: Sequence[float], pose: Sequence[float]) -> list[Floats]:
    return [np.zeros(2), *(tip(links[: joint + 1], np.array(pose)) for joint in range(len(links)))]
