"""The arm bench as a graph: a plant, a tracker and a policy for each trial, side by side."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench_arm.plant import PlantSettings, joint_names
from chunk_policy.settings import PolicySettings
from steadyhand_base.errors import InputError
from steadyhand_base.storage import load_arrays, save_arrays
from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.supervisor import run_graph
from steadyhand_lab.progress import progress
from tracker_controller.settings import TrackerSettings
from tracker_controller.timing import Timing

MAX_RUNS = 10_000
TOPICS = ("joint_states", "commands", "chunk_request", "chunk")
_TRACES_FILE, _TRACES_FORMAT = "traces.safetensors", "steadyhand.traces/1"
_PARTS = ("poses", "targets", "began_chunk")


def by_namespace(trials: Sequence[Trial]) -> dict[str, Trial]:
    """Each arm is named for its kind of chunk, with a number if that is not enough."""
    distinct = len({trial.kind for trial in trials}) == len(trials)
    return {trial.kind if distinct else f"{trial.kind}_{index}": trial for index, trial in enumerate(trials)}


def arm_graph(
    name: str,
    trials: Mapping[str, Trial],
    lockstep: bool = True,
    pace: float = 0.0,
    report: bool = False,
    composed: bool = False,
) -> Graph:
    """`trials` is by namespace. With `report`, the conductor scores the runs and writes the page itself.

    With `composed`, each arm's three nodes share a process.
    """
    if composed and not lockstep:
        raise InputError("composed needs lockstep. In real time a slow policy would hold up the tracker.")
    if (runs := max(trial.runs for trial in trials.values())) > MAX_RUNS:
        raise InputError(
            f"runs is {runs}. Over ROS the limit is {MAX_RUNS}; the batch engine has room for more."
        )
    described = {space: trial.described() for space, trial in trials.items()}
    leading = {
        "namespaces": list(trials),
        "trials": list(described.values()),
        "lockstep": lockstep,
        "report": report,
    }
    processes = [Process("course_node", leading, leads=True)]
    for space, trial in trials.items():
        shared = {"course": trial.course, "lockstep": lockstep}
        plant = trial.part(PlantSettings) | shared | {"seed": trial.seed, "pace": pace}
        policy = trial.part(PolicySettings) | shared | {"posts": trial.posts(trial.course).tolist()}
        nodes: dict[str, Any] = {
            "plant": plant,
            "tracker": tracker_settings(trial, lockstep),
            "policy": policy,
        }
        if composed:
            processes.append(Process("arm_node", nodes, space))
        else:
            processes += [Process(f"{node}_node", parameters, space) for node, parameters in nodes.items()]
    topics = [f"/{space}/{topic}" for space in trials for topic in TOPICS] + ["/clock"] * lockstep
    return Graph(name, tuple(processes), tuple(topics), {"trials": described, "lockstep": lockstep})


def run_arms(trials: Sequence[Trial], folder: Path, composed: bool = False) -> list[list[Trace]]:
    """Run trials over ROS, and record them in `folder`. For each trial, one trace a run."""
    graph = arm_graph("compare", by_namespace(trials), composed=composed)
    for _ in progress(run_graph(graph, folder), "runs over ROS", max(trial.runs for trial in trials)):
        pass
    return load_traces(folder)


def save_traces(folder: Path, trials: Sequence[Trial], traces: Sequence[Sequence[Trace]]) -> None:
    arrays = {
        f"{arm}/{run}/{part}": getattr(trace, part)
        for arm, runs in enumerate(traces)
        for run, trace in enumerate(runs)
        for part in _PARTS
    }
    save_arrays(
        folder / _TRACES_FILE, _TRACES_FORMAT, arrays, {"trials": [each.described() for each in trials]}
    )


def load_traces(folder: Path) -> list[list[Trace]]:
    arrays, about = load_arrays(folder / _TRACES_FILE, _TRACES_FORMAT)
    return [
        [Trace(*(arrays[f"{arm}/{run}/{part}"] for part in _PARTS)) for run in range(trial["runs"])]
        for arm, trial in enumerate(about["trials"])
    ]


def tracker_settings(trial: Trial, lockstep: bool) -> TrackerSettings:
    course = trial.course
    law = trial.law(trial.servo(course))
    believed = law.model
    joints = joint_names(course.joints)
    stops = zip(joints, course.joint_limits or (), strict=False)
    return TrackerSettings.parse(
        trial.part(Timing)
        | trial.model_dump(include={"tracker", "stiffness"})
        | {"replan": trial.interval, "smoothing": law.smoothing}
        | {"delay": believed.delay * course.dt, "lag": believed.lag, "gain": believed.gain}
        | {"joints": joints, "rate": course.rate, "chunk_rate": course.rate, "lockstep": lockstep}
        | {"limits": {joint: {"lower": low, "upper": high} for joint, (low, high) in stops}}
        | {"speed_limit": course.speed_limit, "state_timeout": max(0.2, 4 * course.dt)}
    )
