"""Closed forms for choosing a kind of chunk, its length and a stiffness. They need only the standard library.

`lever` is how far the tool moves for a radian of error in each joint, added in quadrature [m/rad].
`stride` is how far it moves in one step [m]. `gust` is the noise on each joint's speed at each step [rad/s].
"""

import cmath
import math


def velocity_drift(steps: float, gain: float, gust: float, dt: float, lever: float, stride: float) -> float:
    """Root mean square distance [m] from the pose that a velocity chunk meant, after `steps` of it.

    Gusts add as a random walk, and a wrong gain in proportion. On a bending path this is an upper bound
    for long chunks, whose chord is shorter than their arc.
    """
    return math.hypot(dt * gust * lever * math.sqrt(steps), (1 - gain) * stride * steps)


def longest_velocity_chunk(
    clearance: float, gain: float, gust: float, dt: float, lever: float, stride: float
) -> float:
    """The length [steps] at which `velocity_drift` has spent `clearance` [m]. Infinite on a perfect arm.

    Runs are lost by their worst chunk, so success falls well before this.
    """
    if clearance <= 0:
        return 0.0
    random, steady = (dt * gust * lever) ** 2, ((1 - gain) * stride) ** 2
    rate = random + math.sqrt(random**2 + 4 * steady * clearance**2)
    return 2 * clearance**2 / rate if rate else math.inf


def loop_gain(stiffness: float, gain: float, dt: float) -> float:
    """The share of an error that a step of the proportional law leaves: 1 - k, k = stiffness dt gain."""
    return 1 - stiffness * dt * gain


def tracked_spread(stiffness: float, gain: float, gust: float, dt: float, lever: float) -> float:
    """Root mean square distance [m] from a tracked target, with no delay. Infinite if it is unstable."""
    left = loop_gain(stiffness, gain, dt)
    return dt * gust * lever / math.sqrt(1 - left**2) if abs(left) < 1 else math.inf


def stiffness_ceiling(delay: float, gain: float, dt: float, lag: float = 0.0) -> float:
    """Largest stable stiffness [1/s] of the proportional and feed-forward laws.

    Commands arrive `delay` steps late, at a servo with time constant `lag` [s]. With no lag the bound is
    k < 2 sin(π / (4 delay + 2)). Near the ceiling the arm rings, so stay about a third below it.
    """
    kept = lag / (lag + dt)

    def servo(frequency: float) -> complex:
        return (1 - kept) / (1 - cmath.rect(kept, -frequency))

    low, high = 0.0, math.pi  # Find the frequency [rad/step] at which the loop turns a sine upside down.
    for _ in range(60):
        middle = (low + high) / 2
        late = (delay + 0.5) * middle - cmath.phase(servo(middle)) > math.pi / 2
        low, high = (low, middle) if late else (middle, high)
    return 2 * math.sin(high / 2) / (abs(servo(high)) * dt * gain)


def shortest_chunk(stiffness: float, gain: float, dt: float, spare: float = 1 - 184 / 235) -> float:
    """The length [steps] below which a soft proportional tracker runs out of time.

    The arm trails its target by (1 - k) / k steps, and each chunk starts from where the arm is, so each
    loses that much. `spare` is the share of the time allowed that may be lost: the bench's by default.
    """
    closed = stiffness * dt * gain
    return max(0.0, (1 - closed) / closed / spare) if closed and spare > 0 else math.inf


def target_resolution(clearance: float, lever: float) -> float:
    """How right a joint target must be [rad] for the tool to stay within `clearance` [m]."""
    return max(clearance, 0.0) / lever


def rounding_error(bins: int, span: float = 2 * math.pi) -> float:
    """The most that a target moves [rad] when it is rounded to one of `bins` equal bins over `span`."""
    return span / bins / 2
