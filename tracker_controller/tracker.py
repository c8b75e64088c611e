"""The tracker: asks for chunks, joins them up, and follows them."""

import math
from collections import deque

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.policy import Observation
from tracker_controller.laws import Law
from tracker_controller.timeline import Timeline
from tracker_controller.timing import Timing


class Tracker:
    """One episode of one arm, or of many that share their timing. Poses are (..., joints) [rad].

    In each tick, call `request`, then `accept` for any chunk that has come, then `step`. The tracker's
    clock is its count of ticks, so it can't leap. To reset, make a new tracker with a new law.
    `period` is the length of a step of the chunks that it asks for [s], and one tick by default.
    """

    def __init__(self, timing: Timing, law: Law, period: float | None = None) -> None:
        self.law = law
        self.timeline = Timeline(timing, law.model.dt, law.uses_speed)
        self.tick = 0
        self.began_chunk = False
        """Whether the latest step was the first of a new chunk."""
        self.dropped = 0
        """How many chunks came too late to use."""
        self._dt = law.model.dt
        ticks_per_step = (period or self._dt) / self._dt
        self._waits = timing.seam == "wait"
        self._interval = max(1, math.floor(timing.interval * ticks_per_step + 1e-6))
        self._latency = round(timing.latency * ticks_per_step)
        # It takes two targets to tell a speed.
        self._steps = max(timing.interval if self._waits else timing.chunk, 2 if law.uses_speed else 1)
        self._next_request = 0
        self._newest = -math.inf
        self._spliced = False
        self._inbox: deque[tuple[int, int, Chunk]] = deque()
        self._command: Floats | None = None

    @property
    def time(self) -> float:
        """The clock that chunks are stamped on [s]."""
        return self.tick * self._dt

    def request(self, pose: Floats) -> Observation | None:
        """What to ask the policy, if a chunk is due."""
        if self.tick < self._next_request:
            return None
        self._next_request = self.tick + self._interval + (self._latency if self._waits else 0)
        return Observation(self.law.estimate(pose), (self.tick + self.law.lead) * self._dt, self._steps)

    def accept(self, chunk: Chunk, after: int = 0) -> None:
        """Take a chunk, asked for or not. One that is stamped in the future waits for its time.

        A simulation whose policy answers at once passes its latency as `after` [ticks].
        """
        planned = round(chunk.stamp / self._dt) - self.law.lead
        due = max(self.tick + after, planned)
        while self._inbox and self._inbox[-1][0] > due:
            self._inbox.pop()
        self._inbox.append((due, planned, chunk))

    def take_up(self) -> None:
        """Splice every chunk that is due. `step` does too: this keeps the work out of a tick."""
        while self._inbox and self._inbox[0][0] <= self.tick:
            self._splice(*self._inbox.popleft()[1:])

    def step(self, pose: Floats, bounds: tuple[Floats, Floats] | None = None) -> Floats:
        """This tick's joint velocities [rad/s], clipped to `bounds` (low, high) if there are any."""
        self.take_up()
        self.began_chunk, self._spliced = self._spliced, False
        timeline = self.timeline
        timeline.advance()
        if timeline.open_loop and timeline.speed is not None:
            command = self.law.open_loop(timeline.speed)
        elif timeline.open_loop or timeline.target is None:
            command = np.zeros_like(pose)
        else:
            command = self.law.command(timeline.target, timeline.speed, pose)
        if bounds is not None:
            command = np.minimum(np.maximum(command, bounds[0]), bounds[1])
        self.law.sent(command)
        self._command = command
        self.tick += 1
        return command

    def miss(self, ticks: int) -> None:
        """Account for ticks that passed without a `step`, in which the arm kept its last command."""
        waiting = self._spliced and self.timeline.target is None  # An arm at rest skips none of its plan.
        for _ in range(ticks):
            if not waiting:
                self.timeline.advance()
            if self._command is not None:
                self.law.sent(self._command)
        self.tick += ticks

    def _splice(self, planned: int, chunk: Chunk) -> None:
        overtaken = self.timeline.remaining and planned < self._newest
        if overtaken or not self.timeline.splice(chunk, self.tick - planned):
            self.dropped += 1
            return
        self._newest, self._spliced = planned, True
        if self._waits:
            self._next_request = self.tick + self._interval
