"""Recorded messages as an animated GIF: the start of a run of the course, or of a clearing."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from steadyhand_base.cell import BENCHMARK
from steadyhand_base.storage import whole
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.graph.retrace import seconds
from steadyhand_lab.reports.page import INK, SOFT
from steadyhand_lab.views.cell_scene import CellScene
from steadyhand_lab.views.course_scene import CourseScene
from steadyhand_lab.views.painting import Camera, font, paint
from steadyhand_lab.views.shapes import line

Frame = tuple[Image.Image, int]
"""A picture, and how long it shows [ms]."""
Runs = Sequence[tuple[Sequence[Any], Sequence[Any]]]
"""For each run of an arm, its JointState and its Chunk messages."""

PIXELS = (560, 400)
FRAME, PAUSE, END = 60, 600, 1800
FRAMES_A_RUN, MOST_RUNS = 50, 3
FRAMES_A_TABLE = 160
_ENDINGS = {"success": "reached the mat", "collision": "touched a post", "timeout": "ran out of time"}


def write_gif(path: Path, frames: Iterator[Frame]) -> Path:
    pictures, times = zip(*frames, strict=True)
    # One palette for all, so that what stands still costs nothing and doesn't flicker.
    sample = Image.fromarray(np.vstack([np.asarray(each) for each in pictures[:: len(pictures) // 8 + 1] + pictures[-1:]]))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=0)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    with whole(path) as scratch:
        first.save(scratch, "GIF", save_all=True, append_images=rest, duration=[*times[:-1], END], loop=0)
    return path


def course_frames(results: Mapping[str, Result], runs: Mapping[str, Runs]) -> Iterator[Frame]:
    """The first runs of the arms, side by side."""
    scene = CourseScene({name: result.trial for name, result in results.items()})
    course = next(iter(results.values())).trial.course
    xs, ys = zip((0, 0), course.start, (course.finish, course.start[1]), *course.posts, strict=True)
    width = 1.15 * max(np.ptp(xs), (np.ptp(ys) + 2 * course.swing) * PIXELS[0] / PIXELS[1])
    camera = Camera(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2 + course.swing, 0), width, math.pi / 2, PIXELS)
    for run in range(min(MOST_RUNS, *map(len, runs.values()))):
        steps = max(len(each[run][0]) for each in runs.values())
        for step in range(steps):
            arms, words = [], []
            for name, arm in scene.arms.items():
                states, chunks = runs[name][run]
                state = states[min(step, len(states) - 1)]
                if step < len(states):
                    arm.moved(state)
                if due := [each for each in chunks if seconds(each.header.stamp) <= seconds(state.header.stamp)]:
                    arm.planned(due[-1])
                arms.append(line(arm.colour, 0.016, _elbows(course.links, state.position), 0, alpha=0.22))
                over = step >= len(states) - 1
                words.append((name, _ENDINGS[results[name].shown[run].outcome] if over else "", arm.colour))
            if step % math.ceil(steps / FRAMES_A_RUN) == 0 or step == steps - 1:
                picture = paint({"arms": arms} | scene.shapes(), camera)
                _headings(picture, words)
                yield picture, 2 * PAUSE if step == steps - 1 else FRAME


def clearing_frames(states: Sequence[Any], decisions: Sequence[Any]) -> Iterator[Frame]:
    """One table, from its CellState messages in the order of their stamps, and its Decision messages."""
    scene, pending = CellScene(), list(decisions)
    x, y = np.mean(BENCHMARK.zone, axis=1)
    camera = Camera((x, y, 0.1), 0.74, 0.85, PIXELS)
    stride = math.ceil(len(states) / FRAMES_A_TABLE)

    def frame(time: int) -> Frame:
        picture = paint(scene.shapes(), camera)
        _headings(picture, [(scene.caption, "", INK)])
        return picture, time

    def tell(*kinds: str) -> None:
        if pending and pending[0].kind in kinds:
            scene.decided(pending.pop(0))

    for index, state in enumerate(states):
        scene.moved(state)
        if state.happening == "taken":
            tell("take")
        elif state.happening != "laid":
            tell("push")
        if state.happening == "pushed":
            tell("landed")
        if state.happening in ("laid", "taken"):
            yield frame(PAUSE)
        elif index % stride == 0 or state.happening == "pushed":
            yield frame(FRAME)
    for decision in pending:
        scene.decided(decision)
    yield frame(END)


def _headings(picture: Image.Image, columns: Sequence[tuple[str, str, str]]) -> None:
    """Each column has a title, a note under it and a colour."""
    pen = ImageDraw.Draw(picture)
    for place, (title, note, colour) in enumerate(columns):
        x = picture.width * (place + 0.5) / len(columns)
        pen.text((x, 18), title, colour, font(16, bold=True), "mm", stroke_width=3, stroke_fill="white")
        pen.text((x, 38), note, SOFT, font(14), "mm")


def _elbows(links: Sequence[float], pose: Sequence[float]) -> list[list[float]]:
    headings = np.cumsum(pose)
    return [[0, 0], *np.cumsum(np.transpose([np.cos(headings) * links, np.sin(headings) * links]), axis=0).tolist()]
