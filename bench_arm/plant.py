"""The simulated arm: servos that integrate to a pose, under gusts."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field

from bench_arm import chance
from bench_arm.course import Course
from steadyhand_base.arrays import Floats
from steadyhand_base.servo import Servo, ServoModel
from steadyhand_base.settings import Settings


def joint_names(joints: int) -> list[str]:
    return [f"joint_{number}" for number in range(1, joints + 1)]


class PlantSettings(Settings):
    """The defaults are the worn arm. The new arm has gain 1 and gust 0.05."""

    gain: float = Field(
        0.85, ge=0.01, le=10, description="share of the commanded speed that a joint delivers"
    )
    gust: float = Field(0.08, ge=0, le=10, description="noise on each joint's speed at each step [rad/s]")
    delay: int = Field(0, ge=0, le=200, description="how long a command waits before it acts [steps]")
    lag: float = Field(0.0, ge=0, le=10, description="time constant of each joint's servo [s]")

    def servo(self, course: Course) -> ServoModel:
        return ServoModel(course.dt, self.delay, self.lag, self.gain, course.speed_limit)


class Plant:
    """Arms with the same servos. `pose` is (..., runs, joints) [rad], and a new array after each step."""

    def __init__(
        self, settings: PlantSettings, course: Course, start: Floats, gusts: Iterator[Floats]
    ) -> None:
        self.pose = start
        self._servo = Servo(settings.servo(course), start.shape)
        self._dt = course.dt
        self._gust = settings.gust
        self._gusts = gusts
        self._stops = None if course.joint_limits is None else np.array(course.joint_limits).T

    @classmethod
    def at_start(cls, settings: PlantSettings, course: Course, seed: int, runs: range) -> Self:
        """The arms of these runs at the start of the course, each with its own jitter and gusts."""
        start = course.start_pose(course.jitter * chance.start_jitter(seed, runs))
        return cls(settings, course, start, chance.gusts(seed, runs, course.joints))

    def multiply(self, copies: int) -> None:
        """Before the first step: become `copies` of each arm, on a new first axis, under the same gusts."""
        self.pose = np.repeat(self.pose[None], copies, axis=0)
        self._servo = Servo(self._servo.model, self.pose.shape)

    def step(self, command: Floats) -> Floats:
        """Send joint velocities [rad/s], and return the pose one step later."""
        pose = self._dt * self._servo.step(command)
        if self._gust:
            pose += self._dt * self._gust * next(self._gusts)
        pose += self.pose
        self.pose = pose if self._stops is None else np.clip(pose, *self._stops)
        return self.pose
