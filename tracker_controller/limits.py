"""What each joint may do: from parameters, from a URDF, or by default."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self
from xml.etree import ElementTree

import numpy as np
from pydantic import Field, model_validator

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings

_OVERREACH = 0.01  # A target may pass a limit by this share of the joint's range. It is then clamped.
_OVERSPEED = 10.0  # A speed up to this many times the limit is clamped. More is taken for a wrong unit.
_XACRO_HINT = "If it is a xacro file, expand it first."


class JointLimit(Settings):
    lower: float = Field(-math.tau, description="least position [rad or m]")
    upper: float = Field(math.tau, description="greatest position [rad or m]")
    speed: float | None = Field(None, gt=0, description="greatest speed [rad/s or m/s]")
    continuous: bool = Field(False, description="it turns without end, and takes the short way to a target")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.lower >= self.upper:
            raise ValueError(f"lower is {self.lower:g}, which is not below upper, {self.upper:g}.")
        if self.continuous and (self.lower, self.upper) != (-math.tau, math.tau):
            raise ValueError("a continuous joint has no lower or upper. Set continuous to false.")
        return self


def urdf_limits(urdf: str | bytes, joints: Sequence[str]) -> dict[str, dict[str, Any]]:
    """What a URDF states of these joints, under the keys of `JointLimit`. Parameters may yet override it."""
    try:
        described = {joint.get("name"): joint for joint in ElementTree.fromstring(urdf).findall("joint")}
    except ElementTree.ParseError as error:
        raise InputError(f"the URDF is not valid XML: {error}.") from None
    limits: dict[str, dict[str, Any]] = {}
    for name in joints:
        joint = described.get(name)
        if joint is None or joint.get("type") not in ("revolute", "prismatic", "continuous"):
            raise InputError(f'the URDF has no moving joint "{name}". {_XACRO_HINT}')
        element = joint.find("limit")
        try:
            lower, upper, speed = (
                0.0 if element is None else float(element.get(key, 0))
                for key in ("lower", "upper", "velocity")
            )
        except ValueError:
            raise InputError(f'the URDF\'s limits of "{name}" are not numbers. {_XACRO_HINT}') from None
        span = {"continuous": True} if joint.get("type") == "continuous" else {"lower": lower, "upper": upper}
        limits[name] = span | {"speed": speed or None}  # CAD exporters write zero for a speed they don't know
    return limits


class Limits:
    """The limits of an arm, as arrays over its joints. `speed` is for joints that state none."""

    def __init__(self, joints: Mapping[str, JointLimit], speed: float) -> None:
        self.names = list(joints)
        self.continuous = np.array([joint.continuous for joint in joints.values()])
        self.lower = np.where(self.continuous, -np.inf, [joint.lower for joint in joints.values()])
        self.upper = np.where(self.continuous, np.inf, [joint.upper for joint in joints.values()])
        self.speed = np.array([joint.speed or speed for joint in joints.values()])
        self._least_speed = -self.speed

    def check(self, chunk: Chunk) -> None:
        """Refuse a chunk that asks for what the arm can't do."""
        if chunk.kind == "velocity":
            what, values, low, high = "speed", chunk.values, self._least_speed, self.speed
            slack = (_OVERSPEED - 1) * self.speed
        else:
            what, values, low, high = "target", chunk.targets(), self.lower, self.upper
            slack = _OVERREACH * (high - low)
        outside = (values < low - slack) | (values > high + slack)
        if outside.any():
            step, joint = np.argwhere(outside)[0]
            value = values[step, joint]
            degrees = abs(value) > math.pi and low[joint] <= math.radians(value) <= high[joint]
            raise InputError(
                f"{self.names[joint]} has a {what} of {value:.4g} at step {step}, outside its limits of "
                f"{low[joint]:.4g} to {high[joint]:.4g}." + " Is it in degrees? Send radians." * bool(degrees)
            )

    def speeds(self, pose: Floats, braking: float | Floats) -> tuple[Floats, Floats]:
        """The least and greatest speed at `pose`. A joint slows when it is `braking` seconds from a limit."""
        low = np.minimum(np.maximum((self.lower - pose) / braking, self._least_speed), 0)
        high = np.maximum(np.minimum((self.upper - pose) / braking, self.speed), 0)
        return low, high

    def towards(self, target: Floats, start: Floats, seconds: float) -> Floats:
        """As near to `target` as the limits let the arm get from `start` in this time."""
        low, high = self.speeds(start, seconds)
        return np.minimum(np.maximum(target, start + seconds * low), start + seconds * high)

    def turns(self, gap: Floats) -> Floats:
        """The whole turns in a difference of poses [rad]. Only continuous joints have any."""
        return math.tau * np.rint(gap / math.tau) * self.continuous
