"""Steps many runs at once, with the objects that the nodes wrap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from bench_arm.plant import Plant
from steadyhand_base.arrays import Floats
from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.policies import make_policy, seen_posts
from steadyhand_lab.experiments.trial import Trial

_CHECK_EVERY = 8  # steps between looks at who has finished


class _Pilot:
    """The policy and the tracker of one trial. It notes what they meant in `targets`."""

    def __init__(self, trial: Trial, runs: range, targets: Floats) -> None:
        self._policy = make_policy(trial, trial.course, bulk=True)
        self._policy.reset()
        self._tracker = trial.new_tracker()
        self._posts = seen_posts(trial, runs)
        self._latency = trial.latency
        self._targets = targets
        self._began_chunk: list[bool] = []

    def step(self, pose: Floats) -> Floats:
        tracker = self._tracker
        if observation := tracker.request(pose):
            observation.posts = self._posts
            tracker.accept(self._policy.infer(observation), after=self._latency)
        command = tracker.step(pose)
        target = tracker.timeline.target
        self._targets[tracker.tick - 1] = pose if target is None else target
        self._began_chunk.append(tracker.began_chunk)
        return command

    def trace(self, poses: Floats) -> Trace:
        steps = self._tracker.tick
        return Trace(poses[: steps + 1], self._targets[:steps], np.array(self._began_chunk))


def drive(
    plant: Plant, trials: Sequence[Trial], precision: DTypeLike = np.float64, first_run: int = 0
) -> list[Trace]:
    """Run each trial on its own copy of the plant's arms, until they have all finished or time is up.

    The copies step together and feel the same gusts. `precision` is only that of the traces.
    """
    course = trials[0].course
    poses, targets = np.empty((2, len(trials), course.steps + 1, *plant.pose.shape), precision)
    runs = range(first_run, first_run + len(plant.pose))
    plant.multiply(len(trials))
    poses[:, 0] = plant.pose
    pilots = [_Pilot(trial, runs, meant) for trial, meant in zip(trials, targets, strict=True)]
    going = list(enumerate(pilots))
    commands = np.zeros_like(plant.pose)
    finished = np.zeros(commands.shape[:2], dtype=bool)
    for step in range(1, course.steps + 1):
        for index, pilot in going:
            commands[index] = pilot.step(plant.pose[index])
        poses[:, step] = plant.step(commands)
        if step % _CHECK_EVERY == 0:
            finished |= course.finished(plant.pose)
            left = np.count_nonzero(~finished, axis=1)
            if not (going := [(index, pilot) for index, pilot in going if left[index]]):
                break
    return [pilot.trace(path) for pilot, path in zip(pilots, poses, strict=True)]
