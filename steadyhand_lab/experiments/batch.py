"""The batch engine: steps many runs at once, with the objects that the nodes wrap."""

from collections.abc import Sequence

import numpy as np

from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.experiments.results import Result
from steadyhand_lab.experiments.trial import Trial


def simulate(trial: Trial, runs: range) -> Trace:
    """These runs of a trial, step by step."""
    course = trial.course
    plant, tracker, policy = trial.new_plant(runs), trial.new_tracker(), make_policy(trial, course, bulk=True)
    posts = trial.posts(course)
    poses, targets, began = [plant.pose], [], []
    policy.reset()
    for _ in range(course.steps):
        if observation := tracker.request(plant.pose):
            observation.posts = posts
            tracker.accept(policy.infer(observation), after=trial.latency)
        command = tracker.step(plant.pose)
        targets.append(plant.pose if tracker.timeline.target is None else tracker.timeline.target)
        began.append(tracker.began_chunk)
        poses.append(plant.step(command))
    return Trace(np.array(poses), np.array(targets), np.array(began))


def run_trials(trials: Sequence[Trial], workers: int = 1) -> list[Result]:
    """One result for each trial, in order."""
    return [Result.of(trial, simulate(trial, range(trial.runs))) for trial in trials]
