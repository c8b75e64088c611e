"""Turns chunks that come late, overlap or run out into one reference, tick by tick."""

import math
from collections import deque

import numpy as np

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.chunk import Chunk
from tracker_controller.timing import Timing, new_share

_MEMORY = 60.0  # [s] A chunk that is later than this counts as this late.


class Timeline:
    """The reference from now on. It holds its last target when it runs out.

    A late chunk skips as much of itself as the reference has played since the chunk was planned. So a
    moving arm never steps back, and an arm that was holding still starts at the chunk's beginning.
    """

    def __init__(self, timing: Timing, dt: float, with_speeds: bool) -> None:
        self.target: Floats | None = None
        """The pose meant for the end of the latest tick [rad]. None before the first chunk."""
        self.speed: Floats | None = None
        """The speed meant during the latest tick [rad/s]. None while holding, or if it has no use."""
        self.open_loop = False
        """Whether the plan is made of velocities."""
        self.remaining = 0
        """How many ticks of plan are left."""
        self._timing = timing
        self._dt = dt
        self._with_speeds = with_speeds
        self._targets: Floats = np.empty(0)
        self._speeds: Floats | None = None
        self._votes: Ints | None = None
        self._played = deque([0], maxlen=round(_MEMORY / dt))

    @property
    def plan(self) -> Floats:
        """The targets still to come, one for each tick, (remaining, ..., joints) [rad]."""
        return self._targets[len(self._targets) - self.remaining :]

    def advance(self) -> None:
        """Move `target` and `speed` on by one tick."""
        left = self.remaining
        if left:
            self.target = self._targets[-left]
            self.speed = None if self._speeds is None else self._speeds[-left]
            self.remaining = left - 1
        else:
            self.speed = None
        self._played.append(self._played[-1] + (left > 0))

    def splice(self, chunk: Chunk, age: int) -> bool:
        """Take over a chunk that was planned `age` ticks ago. False if all of it has already passed."""
        open_loop = chunk.kind == "velocity"
        skip = self._played[-1] - self._played[max(-1 - age, -len(self._played))]
        targets = chunk.targets()
        speeds = chunk.speeds() if open_loop or self._with_speeds else None
        if chunk.period != self._dt:
            start = chunk.origin if open_loop or self.open_loop or self.target is None else self.target
            steps, targets = _resample(targets, start, chunk.period / self._dt, skip)
            speeds = None if speeds is None else speeds[steps]
        elif skip:
            targets, speeds = targets[skip:], None if speeds is None else speeds[skip:]
        if not len(targets):
            return False
        if self.remaining and open_loop == self.open_loop:
            targets, speeds = self._merge(targets, speeds)
        else:
            self._votes = None
        self._targets, self._speeds, self.open_loop, self.remaining = targets, speeds, open_loop, len(targets)
        return True

    def _merge(self, targets: Floats, speeds: Floats | None) -> tuple[Floats, Floats | None]:
        overlap = min(self.remaining, len(targets))
        votes = np.ones(overlap, int) if self._votes is None else self._votes[-self.remaining :][:overlap]
        fade = round(self._timing.fade / self._dt)
        share = new_share(self._timing.seam, votes, fade)
        if overlap == len(targets):  # The last target may be held for ever, so it can't be a mixture.
            share = np.maximum(share, 1 - np.arange(overlap)[::-1] / min(fade + 1, overlap))
        old_share = (1 - share[share < 1]).reshape(-1, *[1] * (targets.ndim - 1))
        self._votes = np.ones(len(targets), int)
        self._votes[:overlap] += votes

        def mix(old: Floats, new: Floats) -> Floats:
            mixed, count = np.empty_like(new), len(old_share)
            seam = np.subtract(old[-self.remaining :][:count], new[:count], out=mixed[:count])
            seam *= old_share  # In place: for many runs, each temporary would cost as much as its sum.
            seam += new[:count]
            mixed[count:] = new[count:]
            return mixed

        if speeds is not None and self._speeds is not None:
            speeds = mix(self._speeds, speeds)
        return mix(self._targets, targets), speeds


def _resample(targets: Floats, start: Floats, ticks_per_step: float, skip: int) -> tuple[Ints, Floats]:
    """For each tick after the first `skip`: the chunk's step that it falls in, and the target on the way.

    The first step sets out from `start`, so that the reference has no jump.
    """
    ticks = np.arange(skip + 1, math.ceil(len(targets) * ticks_per_step - 1e-6) + 1)
    position = np.minimum(ticks / ticks_per_step, len(targets))
    steps = np.maximum(np.ceil(position - 1e-9).astype(int) - 1, 0)
    ahead = steps + 1 - position
    if skip < ticks_per_step:
        ahead[steps == 0] /= 1 - skip / ticks_per_step
    moves = np.diff(targets, axis=0, prepend=start[None])
    return steps, targets[steps] - ahead.reshape(-1, *[1] * start.ndim) * moves[steps]
