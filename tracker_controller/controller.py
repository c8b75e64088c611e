"""The tracker on a real arm: episodes on the node's clock, limits, and the three kinds of output."""

import math
from collections import deque

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from tracker_controller.intake import Intake, Offer
from tracker_controller.sensing import Senses
from tracker_controller.settings import TrackerSettings
from tracker_controller.tracker import Tracker

MAX_SKEW = 10.0  # [s] A stamp further than this from the node's clock is on another clock.
_BRAKING = 3.0  # A joint nears a limit with a time constant of this many times its delay and lag.


class Outdated(InputError):
    """A chunk's stamp or episode rules it out."""


def skew_message(stamp: float, now: float) -> str:
    return (
        f"stamped {stamp:.1f} s, but the tracker's clock reads {now:.1f} s. "
        "Give every node the same use_sim_time, and keep the machines' clocks in step."
    )


class Controller:
    """Times are on the node's clock [s]. Call `begin` first, then `request` and `step` in each tick."""

    def __init__(self, settings: TrackerSettings, episode: int = 1) -> None:
        self.settings = settings
        self.limits = settings.arm_limits()
        self.senses = Senses(self.limits)
        self.episode = episode
        self._intake = Intake(settings, self.limits)
        self._braking = (
            _BRAKING * np.array(settings.gain) * (settings.delay + settings.dt + np.array(settings.lag))
        )
        self._halted_at = -math.inf
        self.begin(0.0)

    def begin(self, now: float) -> None:
        """Start the tracker's clock, with no plan."""
        settings = self.settings
        self.tracker = Tracker(settings.timing(), settings.law(self.limits.speed), 1 / settings.chunk_rate)
        self.start = now
        self._poses: deque[Floats] = deque(maxlen=round(MAX_SKEW * settings.rate) + 1)
        self.patience = 0.0
        """The latest chunk's last target is held at least this long, whatever `hold_timeout` says [s]."""
        self._holding = 0
        self._position: Floats | None = None

    def halt(self, now: float) -> None:
        """Drop the plan, and refuse from now on whatever was planned before."""
        self.episode += 1
        self._halted_at = now
        self.begin(now)

    def retune(self, settings: TrackerSettings) -> None:
        self.settings = settings
        self.tracker.law.stiffness = np.array(settings.stiffness)
        self.tracker.law.smoothing = settings.smoothing

    @property
    def reference(self) -> Floats:
        """The position that the arm was last sent to, or its pose if there is none [rad]."""
        return self.senses.pose if self._position is None else self._position

    def lateness(self, now: float) -> float:
        """How far the node's clock is ahead of the tracker's count of ticks [s]."""
        return now - self.start - self.tracker.time

    def request(self) -> Observation | None:
        """What to ask the policy, if a chunk is due: on the node's clock, and in the driver's angles."""
        asked = self.tracker.request(self.senses.pose)
        return asked and Observation(asked.pose - self.senses.turns, self.start + asked.stamp, asked.steps)

    def offer(self, offer: Offer, now: float, after: int = 0) -> Chunk:
        """Take a chunk, or raise `InputError` and go on as before. `after` is as in `Tracker.accept`."""
        stamp = offer.stamp or now
        if not self.settings.lockstep and abs(stamp - now) > MAX_SKEW:
            raise Outdated(f"it is {skew_message(stamp, now)}")
        if offer.episode not in (0, self.episode) or (not offer.episode and stamp < self._halted_at):
            raise Outdated("it was planned before the last reset or stop.")
        age = min(round((now - stamp) * self.settings.rate), len(self._poses))
        pose = self._poses[-age] if age > 0 else self.senses.pose
        tracker = self.tracker
        # A chunk with no stamp is played whole, from the first moment that a command can still reach.
        soonest = max(now - self.start, tracker.time) + tracker.law.lead * self.settings.dt
        chunk = self._intake.chunk(offer, stamp - self.start if offer.stamp else soonest, pose)
        if self.settings.lockstep:
            tracker.accept(chunk, after)
        else:
            self._splice(chunk)
        self.patience = 0.0
        return chunk

    def shortfall(self, chunk: Chunk) -> str:
        """Advice, if this answer is too short for the time that it took."""
        tracker, settings = self.tracker, self.settings
        late = int((tracker.time + tracker.law.lead * settings.dt - chunk.stamp) / chunk.period + 1e-6)
        interval = round(settings.timing().interval / settings.chunk_rate / chunk.period)
        if settings.seam == "wait" or late <= settings.latency or len(chunk.values) >= late + interval:
            return ""
        return (
            f"a chunk of {len(chunk.values)} steps came {late} steps late, so the arm pauses. It needs "
            f"at least {late + interval}: latency {late} + replan interval {interval}."
        )

    def miss(self, ticks: int) -> None:
        """Account for ticks that passed without a `step`."""
        self.tracker.miss(ticks)
        self._poses.extend([self.senses.pose] * ticks)

    def step(self) -> Floats | None:
        """This tick's output, or None if there is nothing new to send.

        It is velocities or positions (joints,), or the positions of the ticks to come (ticks, joints).
        """
        pose, timeline = self.senses.pose, self.tracker.timeline
        self._poses.append(pose)
        self._holding = 0 if timeline.remaining or self.tracker.began_chunk else self._holding + 1
        if self._holding * self.settings.dt > max(self.settings.hold_timeout, self.patience):
            timeline.target = self._position = None
        velocity = self.tracker.step(pose, self.limits.speeds(pose, self._braking))
        if self.settings.output == "velocity":
            return velocity
        if timeline.target is None:
            return None
        target = timeline.target
        if self.tracker.law.uses_speed and timeline.speed is not None and self.settings.output == "position":
            target = target + self.tracker.law.model.lag * timeline.speed
        self._position = self.limits.towards(target, self.reference, self.settings.dt)
        if self.settings.output == "position":
            return self._position - self.senses.turns
        return np.vstack([self._position, timeline.plan]) if self.tracker.began_chunk else None

    def _splice(self, chunk: Chunk) -> None:
        """Between two ticks, so that neither is held up."""
        self.tracker.take_up()
        dropped = self.tracker.dropped
        self.tracker.accept(chunk)
        self.tracker.take_up()
        if self.tracker.dropped > dropped:
            raise Outdated(self.shortfall(chunk) or "it came too late: another chunk had covered its time.")
