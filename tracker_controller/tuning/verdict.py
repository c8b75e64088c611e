"""What a fit has shown, with its uncertainty, and what the log can't tell."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from steadyhand_base.arrays import Floats
from tracker_controller.tuning.record import CommandKind
from tracker_controller.tuning.response import Guess
from tracker_controller.tuning.search import LONGEST_LAG, Problem, Solution
from tracker_controller.tuning.windows import Windows

NOT_ENOUGH_MOTION = "Not enough motion"
PLAUSIBLE_GAINS = (0.2, 5.0)
RICHER = "Record steps, or a sweep up to a few hertz."
_SLIGHT_LAG = 0.02  # [s]
_GAIN_DOUBT = 0.005  # of the gain: a bias from commands that the log missed, which no length of log removes


class Estimate(NamedTuple):
    value: float
    error: float
    """Half the width of the 95 % interval."""


class Evidence(NamedTuple):
    """What a fit was made on, and where the model goes from the commands alone."""

    windows: Windows
    path: Floats


@dataclass(frozen=True)
class JointFit:
    """What the log can't tell is None, and `notes` says why. Times are in seconds."""

    name: str
    kind: CommandKind
    notes: tuple[str, ...] = ()
    delay: Estimate | None = None
    lag: Estimate | None = None
    gain: Estimate | None = None
    period: float = math.nan
    """The usual time between samples."""
    speed: float = 0.0
    """Root mean square, in the joint's own unit per second."""
    gust: float = 0.0
    """How fast the joint strays from the model, in its own unit per √s."""
    explained: float = 0.0
    """The share of the motion that the model accounts for."""
    evidence: Evidence | None = field(default=None, repr=False, compare=False)

    def noting(self, note: str) -> "JointFit":
        return replace(self, notes=(*self.notes, note))


def judge(untold: JointFit, windows: Windows, solution: Solution, explained: float) -> JointFit:
    guess, period = solution.guess, windows.period
    delay_error, lag_error, gain_error = _errors(solution)
    path = Problem(windows).path(guess)
    fit = replace(untold, explained=max(explained, 0.0), evidence=Evidence(windows, path))
    if explained < 0.25:
        return fit.noting(
            f"{NOT_ENOUGH_MOTION} that follows the commands: they explain {max(explained, 0):.0%} of it. "
            "Move the joint further, and check that these are its commands."
        )
    if guess.delay > 0.98 * windows.longest_delay or guess.lag > 0.98 * LONGEST_LAG:
        return fit.noting(
            f"The log can't tell: no delay under {windows.longest_delay:.2g} s and lag under "
            f"{LONGEST_LAG:g} s fits. Check the clocks, and whether the commands are {untold.kind} commands."
        )

    speed = math.sqrt(np.mean(np.diff(path)[windows.real] ** 2)) / period
    fit = replace(fit, period=period, speed=speed, gust=_gust(windows, path))
    # One sine can't tell delay from lag. Missed commands, or noise where a window starts, can seem to.
    blind = (guess.ramps or lag_error > guess.lag / 8) and _is_one_sine(windows, path)
    if not blind and max(delay_error, lag_error) < max(2 * period, 0.04, (guess.delay + guess.lag) / 4):
        # Samples can't show when, between two of them, a command changed or a servo acted.
        delay = Estimate(guess.delay, math.hypot(delay_error, period))
        lag = Estimate(guess.lag, math.hypot(lag_error, period))
        # A slight lag can't be told from more delay. A held command hides more: the lag may be its ramp.
        hidden = math.hypot(lag_error, period * (1 - guess.ramps / 2))
        if lag.value < min(hidden, max(2 * period / 3, _SLIGHT_LAG)):
            delay, lag = Estimate(delay.value + lag.value, delay.error), Estimate(0.0, lag.error + lag.value)
        fit = replace(fit, delay=delay, lag=lag)
    else:  # A lag also shrinks the motion, and any share of the time by which the joint trails may be lag.
        shrunk = math.hypot(1, _frequency(windows, path) * (guess.delay + guess.lag)) - 1
        gain_error = math.hypot(gain_error, guess.gain * shrunk)
    if gain_error < 0.15 * abs(guess.gain):
        fit = replace(fit, gain=Estimate(guess.gain, math.hypot(gain_error, _GAIN_DOUBT * guess.gain)))
    return _with_notes(fit, guess, (delay_error, lag_error, gain_error))


def _with_notes(fit: JointFit, guess: Guess, errors: tuple[float, float, float]) -> JointFit:
    """`errors` are from noise alone, before the doubt that no length of log removes."""
    (delay_error, lag_error, gain_error), period = errors, fit.period
    sure = 0.6 * period  # The rest of a sample is for the times at which commands were logged.
    # What the log missed of the commands looks like up to a sample of lag.
    may_be_false = guess.ramps and fit.lag and 0.8 * period < fit.lag.value < period + lag_error
    rough = delay_error > sure or lag_error > max(sure, guess.lag / 5) or gain_error > abs(guess.gain) / 20
    if missing := [name for name in ("delay", "lag", "gain") if getattr(fit, name) is None]:
        fit = fit.noting(f"The log can't tell {' or '.join(missing)}: the motion is too plain. {RICHER}")
    elif rough or may_be_false:
        fit = fit.noting(f"The log tells these only roughly: see the intervals. {RICHER}")
    if fit.gain and not PLAUSIBLE_GAINS[0] < guess.gain < PLAUSIBLE_GAINS[1]:
        fit = fit.noting(f"A gain of {guess.gain:.3g} points to commands with another sign, unit or meaning.")
    if guess.limit is not None:
        fit = fit.noting(f"Commands beyond ±{guess.limit:.3g} are clipped.")
    if fit.explained < 0.9:
        fit = fit.noting(f"The commands explain only {fit.explained:.0%} of the motion: see the plot.")
    return fit


def _errors(solution: Solution) -> list[float]:
    """Half-widths for delay, lag and gain.

    To first order a short lag is a delay, and only its square sets it apart. So the interval is
    made on the square, and the share of the other errors that follows from the lag is scaled with it.
    """
    spread, lag = 1.96**2 * solution.covariance, solution.sloped_lag
    straight = math.sqrt(spread[1, 1])
    lowest, highest = (math.sqrt(max(lag**2 + sign * 2 * lag * straight, 0.0)) for sign in (-1, 1))
    scale = max(highest - lag, lag - lowest) / straight
    return [math.sqrt(abs(part)) for part in np.diag(spread) - (1 - scale**2) * spread[1] ** 2 / spread[1, 1]]


def _frequency(windows: Windows, path: Floats) -> float:
    """Root mean square, of the motion [rad/s]."""
    speed = np.diff(path)[windows.real] / np.diff(windows.time)[windows.real]
    return float(speed.std() / max(path.std(axis=1).mean(), 1e-300))


def _is_one_sine(windows: Windows, path: Floats) -> bool:
    """For a sine alone, the sum of its values a fixed time before and after is a multiple of it."""
    quarter = math.pi / 2 / max(_frequency(windows, path), 1e-9)
    apart = min(quarter, float(np.ptp(windows.time, axis=1).max()) / 6)
    starts = windows.time[windows.time + 3 * apart < windows.time[:, -1:]]
    poses = np.interp(starts + apart * np.arange(4)[:, None], windows.time.ravel(), path.ravel())
    before, now, after = np.diff(poses, axis=0)
    return bool(np.corrcoef(before + after - 2 * now, now)[0, 1] ** 2 > 0.998)


def _gust(windows: Windows, path: Floats) -> float:
    """From how much more the misfit changes in half a second than in one sample, which is encoder noise."""
    misfit = windows.position - path
    apart = int(np.clip(0.5 / windows.period, 2, misfit.shape[1] // 2))
    far = (misfit[:, apart:] - misfit[:, :-apart])[windows.real[:, apart - 1 :]]
    near = np.diff(misfit)[windows.real]
    return math.sqrt(max(float(np.mean(far**2) - np.mean(near**2)), 0.0) / ((apart - 1) * windows.period))
