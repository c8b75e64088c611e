"""Checks what a policy sent, and turns it into a chunk for this arm. A fault refuses all of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import KINDS, Chunk
from steadyhand_base.errors import InputError
from tracker_controller.limits import Limits
from tracker_controller.settings import TrackerSettings

MAX_STEPS = 20_000
MAX_SECONDS = 3600.0
MAX_TICKS = 500_000


class WrongJoints(InputError):
    """A chunk lacks one of the tracker's joints."""


@dataclass(frozen=True)
class Offer:
    """A chunk or a trajectory as it came: unchecked, and in the sender's order of joints."""

    kind: str
    names: Sequence[str]
    values: Sequence[float]
    """Steps x joints, one step after another."""
    stamp: float = 0.0
    """On the node's clock [s]. Zero means now."""
    rate: float = 0.0
    origin: Sequence[float] = ()
    episode: int = 0
    times: Sequence[float] | None = None
    """A trajectory has these in place of a rate: when each point is due, from the stamp [s]."""
    speeds: Sequence[float] = ()
    """A trajectory's velocities, shaped as `values`, if it has them."""


class Intake:
    def __init__(self, settings: TrackerSettings, limits: Limits) -> None:
        self._settings = settings
        self._limits = limits
        self._absolute = [settings.joints.index(name) for name in settings.absolute_joints]

    def chunk(self, offer: Offer, stamp: float, pose: Floats) -> Chunk:
        """The chunk that `offer` means. `pose` is where the arm was at `stamp`, on the tracker's clock."""
        if offer.kind not in KINDS:
            raise InputError(f'kind is "{offer.kind[:40]}". Choose from: {", ".join(KINDS)}.')
        values = self._by_name(offer.names, offer.values, "value")
        origin = pose
        if len(offer.origin):
            if len(offer.origin) != len(offer.names):
                raise InputError(f"origin has {len(offer.origin)} values, for {len(offer.names)} joints.")
            origin = self._by_name(offer.names, offer.origin, "origin")[0]
        period = self._period(offer, len(values))
        if self._limits.continuous.any():
            origin = origin - self._limits.turns(origin - pose)
        if offer.kind == "relative":
            values[:, self._absolute] -= origin[self._absolute]
        elif offer.kind == "absolute" and self._limits.continuous.any():
            values -= np.cumsum(self._limits.turns(np.diff(values, axis=0, prepend=origin[None])), axis=0)
        chunk = Chunk(offer.kind, values, period, stamp, origin)
        if not self._settings.lockstep:
            self._limits.check(chunk)
        if offer.times is not None:
            speeds = self._by_name(offer.names, offer.speeds, "velocity") if len(offer.speeds) else None
            chunk.values = _at_ticks(np.array(offer.times), values, speeds, origin, period)
        return chunk

    def _by_name(self, names: Sequence[str], flat: Sequence[float], what: str) -> Floats:
        joints = self._settings.joints
        if missing := [name for name in joints if name not in names]:
            raise WrongJoints(f"it lacks {', '.join(missing)}. It must name each of: {', '.join(joints)}.")
        if len(set(names)) < len(names):
            raise WrongJoints("it names a joint twice.")
        steps, over = divmod(len(flat), len(names))
        if over or not 1 <= steps <= MAX_STEPS:
            raise InputError(f"it has {len(flat)} values, not 1 to {MAX_STEPS} steps of {len(names)} joints.")
        values = np.array(flat, dtype=float).reshape(steps, len(names))
        if not np.isfinite(values).all():
            step, joint = np.argwhere(~np.isfinite(values))[0]
            raise InputError(f"the {what} of {names[joint]} is {values[step, joint]} at step {step}.")
        return values[:, [names.index(name) for name in joints]]

    def _period(self, offer: Offer, steps: int) -> float:
        dt = self._settings.dt
        if offer.times is not None:
            if offer.times[0] < 0 or (np.diff(offer.times) <= 0).any():
                raise InputError("time_from_start must start at zero or later, and rise from point to point.")
            period, seconds = dt, offer.times[-1]
        elif 0 < offer.rate < math.inf:
            period, seconds = 1 / offer.rate, steps / offer.rate
        else:
            raise InputError(f"rate is {offer.rate:g}. It should be the steps a second, above zero.")
        if seconds > (longest := min(MAX_SECONDS, MAX_TICKS * dt)):
            raise InputError(f"it lasts {seconds:g} s, past the limit of {longest:g} s.")
        return dt if math.isclose(period, dt) else period


def _at_ticks(times: Floats, points: Floats, speeds: Floats | None, start: Floats, dt: float) -> Floats:
    """A trajectory at each tick: straight between points, or cubic if they have speeds."""
    if times[0] > 0:
        times, points = np.append(0.0, times), np.vstack([start, points])
        speeds = None if speeds is None else np.vstack([np.zeros_like(start), speeds])
    if len(times) == 1:
        return points
    due = np.minimum(dt * np.arange(1, max(1, math.ceil(times[-1] / dt - 1e-6)) + 1), times[-1])
    after = np.searchsorted(times, due)
    span = (times[after] - times[after - 1])[:, None]
    share = (due - times[after - 1])[:, None] / span
    move = points[after] - points[after - 1]
    straight = points[after - 1] + share * move
    if speeds is None:
        return straight
    bend = (1 - share) * (speeds[after - 1] * span - move) - share * (speeds[after] * span - move)
    return straight + share * (1 - share) * bend
