"""The tracker node's parameters."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.servo import ServoModel
from tracker_controller.formulas import stiffness_ceiling
from tracker_controller.laws import LAWS, Law, LawName
from tracker_controller.limits import JointLimit, Limits, urdf_limits
from tracker_controller.timing import Timing

MAX_URDF_BYTES = 16 * 2**20


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


_PER_JOINT = BeforeValidator(_listed)


class TrackerSettings(Timing):
    """`stiffness`, `lag` and `gain` take one number for all the joints, or a list with one for each."""

    joints: list[str] = Field(min_length=1, max_length=200, description="names, in the controller's order")
    output: Literal["velocity", "position", "trajectory"] = Field(
        "velocity", description="commands for a forward controller, or plans for joint_trajectory_controller"
    )
    rate: float = Field(100.0, ge=1, le=2000, description="the tracker's ticks a second [Hz]")
    chunk_rate: float = Field(
        20.0, ge=0.1, le=2000, description="the policy's steps a second, which chunk and replan count [Hz]"
    )
    tracker: LawName = Field("feedforward", description="the control law")
    stiffness: Annotated[list[Annotated[float, Field(ge=0, le=10_000)]], _PER_JOINT] = Field(
        [5.0], description="how hard the tracker closes a gap [1/s]"
    )
    smoothing: float = Field(0.0, ge=0, le=10, description="filters the speed that is fed forward [s]")
    delay: float = Field(
        0.0, ge=0, le=200, description="from a command to its first effect on the states [s]"
    )
    lag: Annotated[list[Annotated[float, Field(ge=0, le=10)]], _PER_JOINT] = Field(
        [0.0], description="time constant of the joint's servo [s]"
    )
    gain: Annotated[list[Annotated[float, Field(ge=0.01, le=10)]], _PER_JOINT] = Field(
        [1.0], description="share of the commanded speed that the joint delivers"
    )
    urdf: Path | None = Field(None, description="a URDF file to take limits from")
    robot_description: str = Field("", description="the text of a URDF to take limits from")
    limits: dict[str, JointLimit] = Field(
        {}, description="limits.JOINT.lower, .upper, .speed and .continuous; each overrides the URDF's"
    )
    speed_limit: float = Field(
        1.0,
        gt=0,
        description="for joints with none in `limits`; if set, it also caps the URDF's [rad/s or m/s]",
    )
    absolute_joints: list[str] = Field([], description="stay absolute in relative chunks, as a gripper does")
    state_timeout: float = Field(0.2, gt=0, le=60, description="stop when joint states are this old [s]")
    hold_timeout: float = Field(1.0, ge=0, le=3600, description="how long the last target is held [s]")
    goal_tolerance: float = Field(0.01, gt=0, description="how near a goal must end [rad or m]")
    lockstep: bool = Field(False, description="for simulators: answer each state once, and apply no limits")

    @model_validator(mode="after")
    def _fits_the_joints(self) -> Self:
        if len(set(self.joints)) < len(self.joints):
            raise ValueError("joints names a joint twice.")
        for key in ("stiffness", "lag", "gain"):
            if (count := len(getattr(self, key))) not in (1, len(self.joints)):
                raise ValueError(f"{key} has {count} values. Give one, or {len(self.joints)}: one a joint.")
        for key in ("limits", "absolute_joints"):
            for name in set(getattr(self, key)) - set(self.joints):
                raise ValueError(f'{key} names "{name}". Choose from: {", ".join(self.joints)}.')
        return self

    @model_validator(mode="after")
    def _is_stable(self) -> Self:
        if self.output != "velocity" and (self.tracker == "predictive" or self.lockstep):
            key = "lockstep" if self.lockstep else "the predictive law"
            raise ValueError(f"output is {self.output}, but {key} needs velocity.")
        if self.lockstep:
            return self
        if self.delay > 2:
            raise ValueError(f"delay is {self.delay:g}. It is in seconds, and should be at most 2.")
        if self.state_timeout < 2 / self.rate:
            raise ValueError(f"state_timeout should be at least two ticks, which is {2 / self.rate:g} s.")
        if self.output != "velocity" or self.tracker == "predictive":
            return self
        each = np.broadcast_arrays(self.joints, self.stiffness, self.gain, self.lag)
        for name, stiffness, gain, lag in zip(*each, strict=True):
            ceiling = stiffness_ceiling(round(self.delay * self.rate), gain, self.dt, lag)
            if stiffness >= ceiling:
                raise ValueError(
                    f"stiffness is {stiffness:g} on {name}, past the ceiling of {ceiling:.3g} for a delay of "
                    f"{self.delay:g} s. Stay a third below it, or set tracker to predictive."
                )
        return self

    @property
    def dt(self) -> float:
        return 1 / self.rate

    def timing(self) -> Timing:
        """In real time no answer comes within the tick that asked, so chunks overlap where they can."""
        if self.lockstep or self.latency or self.seam == "wait" or self.chunk <= max(1, self.replan):
            return self
        return self.model_copy(update={"latency": 1})

    def law(self, speed_limit: Floats) -> Law:
        model = ServoModel(
            self.dt, round(self.delay * self.rate), np.array(self.lag), np.array(self.gain), speed_limit
        )
        return LAWS[self.tracker](np.array(self.stiffness), model, self.smoothing)

    def arm_limits(self) -> Limits:
        urdf = self.robot_description or (_read_urdf(self.urdf) if self.urdf else b"")
        described = urdf_limits(urdf, self.joints) if urdf else {}
        joints = {}
        for name in self.joints:
            stated = described.get(name, {})
            if stated.get("speed") and "speed_limit" in self.model_fields_set:
                stated["speed"] = min(stated["speed"], self.speed_limit)
            if name in self.limits:
                stated |= self.limits[name].model_dump(exclude_unset=True)
            joints[name] = JointLimit.parse(stated, f"limits.{name}" + " (with the URDF's)" * bool(urdf))
        return Limits(joints, self.speed_limit)


def _read_urdf(path: Path) -> bytes:
    try:
        if not 0 < path.stat().st_size <= MAX_URDF_BYTES:
            raise InputError(f"urdf: {path} is empty, or past the limit of {MAX_URDF_BYTES >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"urdf: {path} can't be read: {error.strerror}.") from None
