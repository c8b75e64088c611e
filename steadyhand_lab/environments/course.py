"""The course, for an agent that takes the policy's place: an action is a chunk, which the tracker plays."""

from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces

from bench_arm.course import Layout
from chunk_policy.settings import PolicySettings
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from steadyhand_lab.experiments.lessons import SHIFT, TILT
from steadyhand_lab.experiments.measures import Outcome
from steadyhand_lab.experiments.policies import seen_posts
from steadyhand_lab.experiments.trial import Sampling, Trial

Seen = dict[str, Any]
_NOT_TAKEN = {*PolicySettings.model_fields, *Sampling.model_fields} - {"kind", "post_error"}
_FARTHEST = 200.0  # [m] past any post's coordinate


class CourseEnv(gymnasium.Env[Seen, np.ndarray]):
    """Takes a sweep's settings. By default an action is one step's joint velocities.

    After `reset(seed=s)`, the episodes are runs 0, 1, 2 … of a sweep with that seed. With `vary`, each has
    a random layout. The reward is the share of the course covered, with 1 more for success and 1 less for
    touching a post, which ends the episode.
    """

    def __init__(self, vary: bool = False, render_mode: None = None, **settings: Any) -> None:
        for key in sorted(settings.keys() & _NOT_TAKEN):
            raise InputError(
                f"{key} is no setting of the environment: the agent is the policy, and reset seeds."
            )
        kind = settings.get("kind", "velocity")
        self.trial = Trial.parse({"kind": kind, "chunk": 1 if kind == "velocity" else 16} | settings)
        self._vary = vary
        self._runs: tuple[int, int] | None = None
        course = self.trial.course
        steps = cast(Observation, self.trial.new_tracker().request(np.zeros((1, course.joints)))).steps
        reaches = {"velocity": course.speed_limit, "relative": course.speed_limit * course.dt * steps}
        self.scale = reaches.get(kind, np.pi)
        """What an action of 1 stands for [rad/s or rad]."""
        self._turn = float(
            np.pi + course.time_limit * (self.trial.gain * course.speed_limit + self.trial.gust)
        )
        self.action_space = spaces.Box(-1, 1, (steps, course.joints))
        self.observation_space = spaces.Dict(
            state=spaces.Box(-self._turn, self._turn, (course.joints,), np.float64),
            posts=spaces.Box(-_FARTHEST, _FARTHEST, (len(course.posts), 2), np.float64),
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Seen, dict]:
        """`options` may hold this episode's `shift` and `tilt`."""
        super().reset(seed=seed)
        if seed is None and self._runs:
            self._runs = self._runs[0], self._runs[1] + 1
        else:
            self._runs = int(self.np_random.integers(2**63)) if seed is None else seed, 0
        drawn = self.np_random.uniform(-1, 1, 2) * [SHIFT, TILT] * self._vary
        layout = {"shift": self.trial.shift + drawn[0], "tilt": self.trial.tilt + drawn[1]}
        layout = Layout.parse(layout | (options or {}), "options").model_dump()
        trial = self.trial.model_copy(update=layout | {"seed": self._runs[0]})
        run = range(self._runs[1], self._runs[1] + 1)
        self._posts, self._seen_posts = trial.posts(trial.course), seen_posts(trial, run).reshape(-1, 2)
        self._plant, self._tracker = trial.new_plant(run), trial.new_tracker()
        self._asked = self._tracker.request(self._plant.pose)
        return self._seen(), layout

    def step(self, action: np.ndarray) -> tuple[Seen, float, bool, bool, dict]:
        """Play on until the tracker asks for the next chunk. The last `info` has the `outcome`."""
        course, plant, tracker, asked = self.trial.course, self._plant, self._tracker, self._asked
        if asked is None:
            raise gymnasium.error.ResetNeeded("The episode is over. Call reset.")
        values = np.asarray(action, dtype=float)
        if values.shape != self.action_space.shape or not np.isfinite(values).all():
            raise InputError(f"action should be finite numbers of shape {self.action_space.shape}.")
        chunk = Chunk(self.trial.kind, self.scale * values[:, None], course.dt, asked.stamp, asked.pose)
        tracker.accept(chunk, after=self.trial.latency)
        before, outcome, self._asked = course.cup(plant.pose)[0].item(), None, None
        while not (outcome or self._asked):
            plant.step(tracker.step(plant.pose))
            if not (outcome := self._outcome()):
                self._asked = tracker.request(plant.pose)
        covered = (course.cup(plant.pose)[0].item() - before) / (course.finish - course.start[0])
        reward = covered + (outcome == "success") - (outcome == "collision")
        ended = outcome in ("success", "collision")
        return self._seen(), reward, ended, outcome == "timeout", {"outcome": outcome} if outcome else {}

    def _outcome(self) -> Outcome | None:
        course, pose = self.trial.course, self._plant.pose
        if course.touches(self._posts, np.ravel(course.cup(pose))).any():
            return "collision"
        if course.finished(pose).item():
            return "success"
        return "timeout" if self._tracker.tick >= course.steps else None

    def _seen(self) -> Seen:
        (pose,) = self._asked.pose if self._asked else self._plant.pose
        return {"state": np.clip(pose, -self._turn, self._turn), "posts": self._seen_posts.copy()}
