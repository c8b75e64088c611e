"""How a joint answers a velocity command: late, limited, scaled and smoothed."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from steadyhand_base.arrays import Floats


@dataclass(frozen=True)
class ServoModel:
    """The plant runs on this model, and the predictive law believes one.

    `lag`, `gain` and `speed_limit` are one number, or an array with one for each joint.
    """

    dt: float
    """The length of a tick [s]."""
    delay: int = 0
    """How long a command waits [ticks]."""
    lag: float | Floats = 0.0
    """The time constant with which the speed follows the command [s]."""
    gain: float | Floats = 1.0
    """The share of the commanded speed that the joint delivers."""
    speed_limit: float | Floats = np.inf
    """Commands are clipped to this [rad/s]."""


class Servo:
    """Joints that start at rest and obey a `ServoModel`."""

    def __init__(self, model: ServoModel, shape: tuple[int, ...]) -> None:
        self.model = model
        self.velocity: Floats = np.zeros(shape)
        self._queue = deque([self.velocity] * model.delay)
        self._share = model.dt / (model.lag + model.dt) if np.any(model.lag) else None

    def step(self, command: Floats) -> Floats:
        """Send a command, and return the joints' velocity during this tick [rad/s]."""
        model = self.model
        driven = np.minimum(command, model.speed_limit)
        np.maximum(driven, -model.speed_limit, out=driven)
        driven *= model.gain
        self._queue.append(driven)
        driven = self._queue.popleft()
        if self._share is not None:
            driven = self.velocity + self._share * (driven - self.velocity)
        self.velocity = driven
        return driven
