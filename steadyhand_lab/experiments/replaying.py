"""Scores a recorded run again from its messages alone."""

import bisect
import functools
import json
import operator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from steadyhand_base.errors import InputError
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.experiments.clearing import Cleared
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.description import RUN_FORMAT, SETTINGS_TOPIC
from steadyhand_lab.graph.ledger import sort_rounds
from steadyhand_lab.graph.retrace import retrace
from steadyhand_lab.logs.bag import Bag, read_bag

_READ = {"run_settings", "joint_states", "chunk", "cell_events", "cell_motion", "decisions"}
_AT_START = 1e-5  # [m]


@dataclass(frozen=True)
class ArmReplay:
    """Each is by namespace, and holds the whole runs only."""

    results: dict[str, Result]
    runs: dict[str, list[tuple[list[Any], list[Any]]]]
    """Each run's JointState and Chunk messages."""

    @property
    def unfinished(self) -> int:
        """How many of the runs that the settings ask for are not whole."""
        return sum(result.trial.runs - len(self.runs[space]) for space, result in self.results.items())


@dataclass(frozen=True)
class CellReplay:
    tables: list[Cleared]
    unfinished: int
    """How many of them the recording doesn't follow to their end."""
    states: list[Any]
    """The first table's CellState messages, in the order of their stamps."""
    decisions: list[Any]
    """The first table's Decision messages."""


def open_run(path: Path) -> tuple[Bag, dict[str, Any]]:
    """The bag at `path`, or in the run's folder at `path`, and the settings that it holds."""
    if halves := [str(each.parent) for each in sorted(path.glob("*/bag"))[:10]]:
        raise InputError(f"{path} is a folder of runs. Choose from: {', '.join(halves)}.")
    bag = read_bag(
        path / "bag" if (path / "bag").is_dir() else path, lambda name, _: name.split("/")[-1] in _READ
    )
    announced = _messages(bag, SETTINGS_TOPIC)
    if len(announced) > 1:
        raise InputError(f"{path} holds {len(announced)} runs. Record each by itself.")
    for message in announced:
        try:
            about = json.loads(message.data)
            form, settings = about["format"], dict(about["settings"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{path}: {SETTINGS_TOPIC} doesn't hold a run's settings.") from None
        if form != RUN_FORMAT:
            raise InputError(f"{path} holds {form}, not {RUN_FORMAT}.")
        return bag, settings
    return bag, {}


def is_cell(bag: Bag) -> bool:
    return any(name.endswith("/cell_events") for name in bag.topics)


def replay_cell(bag: Bag) -> CellReplay:
    space = next(name for name in bag.topics if name.endswith("/cell_events")).removesuffix("/cell_events")
    if f"{space}/decisions" not in bag.topics:
        raise InputError(f"{bag.path} has no {space}/decisions. Record that topic too.")
    decisions = _messages(bag, f"{space}/decisions")
    rounds = sort_rounds(_messages(bag, f"{space}/cell_events"), decisions)
    if not rounds:
        raise InputError(f"{bag.path} doesn't hold the start of any table.")
    first, motion = rounds[0].events[0].round, []
    for _, state in bag.messages(f"{space}/cell_motion") if f"{space}/cell_motion" in bag.topics else ():
        if state.round > first:
            break
        motion += [state] * (state.round == first)
    states = sorted(rounds[0].events + motion, key=_time)
    unfinished = sum(not each.is_whole for each in rounds)
    return CellReplay(
        [each.cleared() for each in rounds], unfinished, states, [d for d in decisions if d.round == first]
    )


def replay_arms(bag: Bag, settings: dict[str, Any]) -> ArmReplay:
    if not isinstance(settings.get("trials"), dict) or not settings["trials"]:
        raise InputError(
            f"{bag.path} is no run of the course or the cell: it has neither the trials on {SETTINGS_TOPIC} "
            "nor /cell_events. For the log of a real arm, use `tune`."
        )
    replay = ArmReplay({}, {})
    for space, described in settings["trials"].items():
        trial, scored = Trial.parse(described, f"{bag.path}: {space}"), []
        chunks = sorted(_messages(bag, f"/{space}/chunk"), key=_time)
        times, replay.runs[space] = [_time(chunk) for chunk in chunks], []
        for states in _whole_runs(trial, _messages(bag, f"/{space}/joint_states")):
            start, slack = _time(states[0]), trial.course.dt / 2
            own = chunks[
                bisect.bisect(times, start - slack) : bisect.bisect(
                    times, _time(states[-1]) + slack + _lead(trial)
                )
            ]
            trace, answered = retrace(trial, start, np.array([state.position for state in states]), own)
            if answered or not settings.get("lockstep"):
                scored.append(Result.of(trial, trace))
                replay.runs[space].append((states, own))
        if not scored:
            raise InputError(f"{bag.path} holds no whole run on /{space}/joint_states and /{space}/chunk.")
        replay.results[space] = functools.reduce(operator.add, scored)
    return replay


def _whole_runs(trial: Trial, states: list[Any]) -> list[list[Any]]:
    """Gaps in the stamps part the runs. A whole one goes from the start to the mat or the time limit."""
    course = trial.course
    if any(len(state.position) != course.joints for state in states):
        raise InputError(f"a joint state of the {trial.kind} arm doesn't have {course.joints} positions.")
    gaps = np.flatnonzero(np.abs(np.diff([_time(state) for state in states]) - course.dt) > course.dt / 2) + 1
    runs = [states[first:last] for first, last in zip([0, *gaps], [*gaps, len(states)], strict=True)]
    return [
        run
        for run in runs
        if len(run) > 1
        and abs(course.cup(run[0].position)[0] - course.start[0]) < _AT_START
        and (len(run) > course.steps or course.finished(run[-1].position))
    ]


def _lead(trial: Trial) -> float:
    """How far ahead the predictive law stamps its chunks [s]."""
    return trial.law(trial.servo(trial.course)).lead * trial.course.dt


def _messages(bag: Bag, topic: str) -> list[Any]:
    return [message for _, message in bag.messages(topic)] if topic in bag.topics else []


def _time(message: Any) -> float:
    return to_seconds(message.header.stamp)
