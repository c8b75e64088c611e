"""Judges a chunk that came as an action's goal."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from tracker_controller.controller import Controller

End = Literal["reached", "interrupted", "invalid", "wrong_joints", "outdated", "off_path", "off_goal"]


@dataclass(frozen=True)
class Tolerances:
    """How far each joint may be from its target [rad], and how long it has to get there at the end [s]."""

    path: float | Floats
    goal: float | Floats
    settling: float


class Goal:
    """Make it just after `controller.offer` has taken `chunk`."""

    def __init__(self, controller: Controller, chunk: Chunk, tolerances: Tolerances) -> None:
        self._controller = controller
        self._tracker = controller.tracker
        self._chunk = chunk
        self._tolerances = tolerances
        self._last_target = np.clip(chunk.targets()[-1], controller.limits.lower, controller.limits.upper)
        dt = controller.settings.dt
        self._begins = max(round(chunk.stamp / dt) * dt, self._tracker.time)
        self._ended: float | None = None
        controller.patience = tolerances.settling

    @property
    def elapsed(self) -> float:
        return max(0.0, self._tracker.time - self._begins)

    @property
    def progress(self) -> float:
        left = self._tracker.timeline.remaining * self._controller.settings.dt
        return self.elapsed and self.elapsed / (self.elapsed + left)

    @property
    def target(self) -> Floats:
        target = self._tracker.timeline.target
        return self._last_target if target is None or self.progress == 1 else target

    @property
    def error(self) -> Floats:
        return self.target - self._controller.senses.pose

    def verdict(self) -> tuple[End, str] | None:
        """How the goal has ended and why, or None while it goes on."""
        if not self.elapsed:
            return None
        if self.progress < 1:
            fault = self._outside(self._tolerances.path)
            return ("off_path", fault) if fault else None
        fault = self._outside(self._tolerances.goal)
        if not fault or self._chunk.kind == "velocity":
            return "reached", ""
        self._ended = self._ended or self.elapsed
        return ("off_goal", fault) if self.elapsed - self._ended >= self._tolerances.settling else None

    def _outside(self, tolerance: float | Floats) -> str:
        error = np.abs(self.error)
        allowed = np.broadcast_to(tolerance, error.shape)
        joint = int(np.argmax(error - allowed))
        if error[joint] <= allowed[joint]:
            return ""
        name = self._controller.limits.names[joint]
        return f"{name} is {error[joint]:.3g} from its target, past the tolerance of {allowed[joint]:.3g}."
