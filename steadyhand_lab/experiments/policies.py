"""The one place where the `policy` setting becomes a Policy."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from bench_arm.course import Course
from bench_arm.plant import joint_names
from chunk_policy.joint_order import InArmOrder
from chunk_policy.learned.model import SHIPPED, Model
from chunk_policy.learned.policy import LearnedPolicy
from chunk_policy.lesson import Lesson
from chunk_policy.nearest import NearestFrame
from chunk_policy.nearest_layout import NearestLayout
from chunk_policy.own import OwnPolicy
from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Policy
from steadyhand_lab.experiments.demonstrated import demonstrations
from steadyhand_lab.experiments.trial import Trial

_LOGS = (".csv", ".tsv", ".txt", ".mcap", ".db3", ".zstd", ".yaml")
_MISREADING = 7  # sets the posts' errors apart from a run's other luck


def make_policy(settings: PolicySettings, course: Course, bulk: bool = False) -> Policy:
    """A fresh policy, for one batch of runs or for a node. `bulk` is set by the batch engine."""
    name, numbered = settings.policy, joint_names(course.joints)
    if name == "nearest":
        policy: Policy = NearestFrame(demonstrations(course), settings, bulk)
        return policy if bulk else InArmOrder(policy, name, numbered, by_place=True)
    if settings.is_own:
        return OwnPolicy(settings, course.dt)

    path = SHIPPED if name == "learned" else Path(name)
    try:
        version = path.resolve(), os.stat(name and path).st_mtime_ns  # noqa: PTH116  # To Path, no name means here.
    except (OSError, ValueError):
        raise InputError(
            f'policy is "{name}", and there is no such file. '
            "Choose from: nearest, learned, a file of weights or demonstrations, module:object."
        ) from None
    if path.is_dir() or path.suffix.lower() in _LOGS:
        lesson = _lesson(*version, course.rate)
        policy, joints = NearestLayout(lesson.shown, settings), list(lesson.joints)
    else:
        model = _model(*version)
        if model.about.links not in ((), course.links):
            raise InputError(
                f'policy "{name}" was trained for links of {list(model.about.links)} m, but the course has '
                f"{list(course.links)}. Train one for it with `train policy --course FILE`."
            )
        policy, joints = LearnedPolicy(model, settings, course.dt), list(model.about.joints)
    return InArmOrder(policy, name, joints, by_place=bulk or joints == joint_names(len(joints)))


def seen_posts(trial: Trial, runs: range) -> Floats:
    """What the policy is told [m]: (posts, 2), or under `post_error` each run's own, (runs, posts, 2)."""
    posts = trial.posts(trial.course)
    if not trial.post_error:
        return posts
    luck = (np.random.default_rng([_MISREADING, run, trial.seed]) for run in runs)
    return np.array([random.normal(posts, trial.post_error) for random in luck])


@lru_cache(maxsize=16)
def _model(path: Path, _changed: int) -> Model:
    return Model.load(path)


@lru_cache(maxsize=4)
def _lesson(path: Path, _changed: int, rate: float) -> Lesson:
    from steadyhand_lab.logs.episodes import lesson_in
    from steadyhand_lab.logs.flags import LogFlags
    from steadyhand_lab.logs.log import read_log

    return lesson_in(read_log(path, LogFlags()), rate)
