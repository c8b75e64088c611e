"""Who carries the jaw: nobody, or the arm with its policy and tracker."""

import functools
from typing import Literal, Self

from pydantic import Field, model_validator

from bench_arm.cell.carried import ARM, CarriedJaw, measure_stray
from bench_arm.plant import PlantSettings
from chunk_policy.stroke import StrokePolicy
from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Kind
from tracker_controller.laws import LawSettings
from tracker_controller.timing import Timing
from tracker_controller.tracker import Tracker


class JawSettings(Timing, LawSettings, PlantSettings):
    """The arm's defaults are the worn arm without gusts."""

    gust: float = Field(0.0, ge=0, le=1, description="noise on each joint's speed at each step [rad/s]")
    jaw: Literal["ideal", Kind] = Field(
        "ideal", description="an ideal jaw, or one on the arm under this kind of chunk"
    )

    @model_validator(mode="after")
    def _faults_need_an_arm(self) -> Self:
        for key in self.changed(*JawSettings.model_fields) if self.jaw == "ideal" else ():
            if (key, self.gain) != ("gain", 1):
                raise ValueError(
                    f"{key} is set, but the jaw is ideal. Set jaw to velocity, relative or absolute."
                )
        return self


class LocalDriver:
    """The objects that the policy and tracker nodes wrap, in this process."""

    def __init__(self, settings: JawSettings, kind: Kind) -> None:
        self._settings, self._policy = settings, StrokePolicy(kind)

    def begin(self, path: Floats) -> None:
        settings = self._settings
        self._policy.play(path, ARM.dt)
        self._tracker = Tracker(settings, settings.law(settings.servo(ARM)))

    def command(self, pose: Floats) -> Floats:
        if observation := self._tracker.request(pose):
            self._tracker.accept(self._policy.infer(observation), after=self._settings.latency)
        return self._tracker.step(pose)


@functools.lru_cache(maxsize=16)
def stray(settings: JawSettings) -> float:
    """What a look tells the planner of this jaw [m]."""
    return 0.0 if settings.jaw == "ideal" else measure_stray(settings, LocalDriver(settings, settings.jaw))


def carried_jaw(settings: JawSettings, seed: int, table: int) -> CarriedJaw | None:
    """The jaw for one table, or None if it is ideal."""
    if settings.jaw == "ideal":
        return None
    return CarriedJaw(settings, LocalDriver(settings, settings.jaw), stray(settings), seed, table)
