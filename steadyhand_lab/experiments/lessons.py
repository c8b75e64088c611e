"""The expert's demonstrations on layouts drawn at random, and training on any demonstrations."""

from collections.abc import Callable, Iterable

import numpy as np

from bench_arm.course import Course, Layout
from bench_arm.expert import demonstrate
from bench_arm.plant import joint_names
from chunk_policy.demonstrations import Demonstrations, Episode
from chunk_policy.learned.model import Model, Recipe
from chunk_policy.learned.space import Space
from chunk_policy.lesson import Lesson

SHIFT, TILT = 0.10, 0.2
MAX_LAYOUTS = 10_000


def random_layouts(count: int, seed: int) -> list[Layout]:
    """Uniform within ±SHIFT [m] and ±TILT. A longer list from one seed begins with the shorter."""
    drawn = np.random.default_rng([0, seed]).uniform(-1, 1, (count, 2)) * [SHIFT, TILT]
    return [Layout(shift=shift, tilt=tilt) for shift, tilt in drawn]


def on_layouts(course: Course, count: int, seed: int) -> Lesson:
    """One demonstration on each of `count` random layouts, from a jittered start."""
    offsets = np.random.default_rng([1, seed]).normal(0, course.jitter, count)
    posts = np.array([layout.posts(course) for layout in random_layouts(count, seed)])
    runs = demonstrate(course, posts, offsets)
    episodes = [Episode(*run, layout) for run, layout in zip(runs, posts, strict=True)]
    return Lesson(joint_names(course.joints), Demonstrations(episodes, course.dt))


def learn(
    lesson: Lesson, course: Course, recipe: Recipe, watch: Callable[[range], Iterable[int]] = iter
) -> Model:
    """With posts, and an arm like the course's, it learns the cup's path. Otherwise it learns the joints'."""
    from chunk_policy.learned.training import train

    on_course = lesson.shown.episodes[0].posts is not None and len(lesson.joints) == course.joints
    return train(lesson, Space(course.links if on_course else ()), recipe, watch)
