"""Control laws: from the reference and the pose to a joint velocity."""

from collections import deque
from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from steadyhand_base.arrays import Floats
from steadyhand_base.servo import Servo, ServoModel
from steadyhand_base.settings import Settings

LawName = Literal["proportional", "feedforward", "predictive"]


class Proportional:
    """u = K (T - q). The arm trails a moving target, and delay caps K.

    `stiffness` is K [1/s], one number or one for each joint. It may be changed between ticks.
    `smoothing` is the time constant [s] of a filter on the reference's speed, in the laws that use it.
    """

    uses_speed: ClassVar[bool] = False
    usual_smoothing: ClassVar[float] = 0.0

    def __init__(self, stiffness: float | Floats, model: ServoModel, smoothing: float = 0.0) -> None:
        self.stiffness = stiffness
        self.model = model
        self.smoothing = smoothing
        self.lead = 0
        """How far ahead `estimate` looks [ticks]."""

    def estimate(self, pose: Floats) -> Floats:
        """The pose that the next command will act on, given the measured one."""
        return pose

    def command(self, target: Floats, speed: Floats | None, pose: Floats) -> Floats:
        """The velocity [rad/s] that follows a reference. `speed` is None while the target stands still."""
        return self.stiffness * (target - pose)

    def open_loop(self, speed: Floats) -> Floats:
        """The command for a step of a velocity chunk, which has no target to feed back."""
        return speed

    def sent(self, command: Floats) -> None:
        """Note the command that went to the arm in this tick."""


class Feedforward(Proportional):
    """u = v + K (T - v dt - q). The reference's own speed v does the moving, so K can be low.

    v is a difference of targets, so it magnifies their noise. Smoothing it calms the commands, and makes
    the arm run a little wide on bends.
    """

    uses_speed = True
    _smoothed: Floats | None = None

    def command(self, target: Floats, speed: Floats | None, pose: Floats) -> Floats:
        wanted = self._wanted(speed)
        return wanted + self.stiffness * (target - self.model.dt * wanted - pose)

    def _wanted(self, speed: Floats | None) -> float | Floats:
        if speed is not None and self._smoothed is not None:
            speed = speed + self.smoothing / (self.smoothing + self.model.dt) * (self._smoothed - speed)
        self._smoothed = speed
        return 0.0 if speed is None else speed


class Predictive(Feedforward):
    """Feed-forward on the pose that the arm will have once the commands in flight have acted.

    It is a Smith predictor: a copy of the servo without the delay runs beside the arm, and what that copy
    moved in the last `delay` ticks is still to come. A lagging joint also coasts for lag × its speed, so
    the law steers the point where it would come to rest.
    """

    usual_smoothing = 0.25

    def __init__(self, stiffness: float | Floats, model: ServoModel, smoothing: float = 0.0) -> None:
        super().__init__(stiffness, model, smoothing)
        self.lead = model.delay
        self._copy = Servo(replace(model, delay=0), ())
        self._travel: deque[float | Floats] = deque([0.0], maxlen=model.delay + 1)

    def estimate(self, pose: Floats) -> Floats:
        return pose + (self._travel[-1] - self._travel[0])

    @property
    def share(self) -> float | Floats:
        """How much of the gap a tick closes: K dt / (1 + K dt), which is a half by default.

        Closing nearly all of it would ring as soon as the model's delay was one tick off.
        """
        closing = self.stiffness * self.model.dt
        return closing / (1 + closing)

    def command(self, target: Floats, speed: Floats | None, pose: Floats) -> Floats:
        model, wanted = self.model, self._wanted(speed)
        gap = target - model.dt * wanted - self.estimate(pose) + model.lag * (wanted - self._copy.velocity)
        return (wanted + self.share / model.dt * gap) / model.gain

    def open_loop(self, speed: Floats) -> Floats:
        return speed / self.model.gain

    def sent(self, command: Floats) -> None:
        self._travel.append(self._travel[-1] + self.model.dt * self._copy.step(command))


Law = Proportional
LAWS: dict[LawName, type[Law]] = {
    "proportional": Proportional,
    "feedforward": Feedforward,
    "predictive": Predictive,
}


class LawSettings(Settings):
    tracker: LawName = Field("proportional", description="the control law")
    stiffness: float = Field(20.0, ge=0, le=10_000, description="how hard the tracker closes a gap [1/s]")
    smoothing: float | None = Field(
        None,
        ge=0,
        le=10,
        description="time constant of the filter on the speed that is fed forward [s] "
        f"(default: {Predictive.usual_smoothing} under the predictive law, and otherwise 0)",
    )
    model_delay: int | None = Field(
        None,
        ge=0,
        le=200,
        description="the delay that the predictive law believes [steps] (default: the arm's)",
    )
    model_lag: float | None = Field(
        None, ge=0, le=10, description="the lag that the predictive law believes [s] (default: the arm's)"
    )
    model_gain: float | None = Field(
        None, ge=0.01, le=10, description="the gain that the predictive law believes (default: the arm's)"
    )

    def law(self, arm: ServoModel) -> Law:
        """A fresh law for this arm."""
        believed = replace(
            arm,
            delay=arm.delay if self.model_delay is None else self.model_delay,
            lag=arm.lag if self.model_lag is None else self.model_lag,
            gain=arm.gain if self.model_gain is None else self.model_gain,
        )
        law = LAWS[self.tracker]
        return law(
            self.stiffness, believed, law.usual_smoothing if self.smoothing is None else self.smoothing
        )
