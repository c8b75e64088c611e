"""The two searches of the fit: a scan of every delay, and least squares from there."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.signal import fftconvolve

from steadyhand_base.arrays import Floats
from tracker_controller.tuning.noise import Weighting, by_path, memories
from tracker_controller.tuning.response import Guess, Response
from tracker_controller.tuning.windows import Windows

SHORTEST_LAG = 0.05
"""In sample periods. Below this a lag leaves no trace."""
LONGEST_LAG = 5.0
"""In seconds."""
_LAG_NUDGE = 1e-5


def scan(windows: Windows, weigh: Weighting) -> Guess:
    """The best of all whole-sample delays and a ladder of lags. A periodic command has false minima."""
    period, reach = windows.period, round(windows.longest_delay / windows.period)
    count = round(np.ptp(windows.time, axis=1).max() / period) + 1
    even = windows.time[:, :1] + period * np.arange(-reach, count)
    inside = even[:, reach + 1 :] <= windows.time[:, -1:]
    steps = np.diff(np.interp(even[:, reach:], windows.time.ravel(), windows.position.ravel()))
    moved = weigh(steps) * inside

    def slide(longer: Floats, shorter: Floats) -> Floats:
        return fftconvolve(longer, shorter[:, ::-1], mode="valid", axes=1).sum(axis=0)[::-1]

    best, best_score = Guess(0.0, period, 0.0), 0.0
    for lag in np.geomspace(period / 3, max(1.0, period), 10):
        response = Response(windows.command, windows.kind, Guess(0.0, lag, 1.0))
        told = weigh(np.diff(response(even)))
        overlap, power = slide(told, moved), slide(told**2, inside * 1.0)
        gain = overlap / (np.abs(power) + 1e-9 * power.max() + 1e-300)
        # Between accounts that fit alike, believe the prompt one that moves the way that it was told.
        score = gain * overlap * np.where(gain > 0, 1.0, 0.8) * np.linspace(1.0, 0.9, reach + 1)
        if score.max() > best_score:
            late = int(score.argmax())
            best, best_score = Guess(late * period, lag, float(gain[late])), score[late]
    return best


@dataclass(frozen=True)
class Solution:
    guess: Guess
    weigh: Weighting
    misfit: Floats
    """(steps,): what is left unexplained."""
    slopes: Floats
    """(steps, unknowns): how the misfit changes with delay, lag, gain and the rest, in that order."""
    sloped_lag: float
    """The lag at which the slopes were taken [s]."""
    least_noise: float
    """A log with no noise at all still can't tell apart two servos that fit it alike."""

    @property
    def cost(self) -> float:
        return float(self.misfit @ self.misfit)

    def beats(self, other: "Solution") -> bool:
        """Whether it fits better by more than chance."""
        return self.cost < other.cost * (1 - 10 / len(other.misfit))

    @cached_property
    def covariance(self) -> Floats:
        """Of delay, lag and gain: the textbook figure, or the scatter between parts of the log if larger."""
        scale = np.linalg.norm(self.slopes, axis=0) + 1e-150
        slopes = self.slopes / scale
        inverse = np.linalg.inv(slopes.T @ slopes + 1e-13 * np.eye(len(scale)))
        parts = np.array([part.sum(axis=0) for part in np.array_split(slopes * self.misfit[:, None], 24)])
        textbook = inverse * max(self.cost / len(self.misfit), self.least_noise**2)
        scatter = inverse @ parts.T @ parts @ inverse
        larger = max(textbook, scatter, key=lambda option: np.prod(np.diag(option)[:3]))
        return larger[:3, :3] / np.outer(scale[:3], scale[:3])


class Problem:
    """The misfit of a guess over the windows. Each window has its own unknown start, which is solved for.

    With no weighting given, the forecast of the noise is fitted along with the servo.
    """

    def __init__(self, windows: Windows, weigh: Weighting | None = None) -> None:
        self._windows, self._weigh = windows, weigh
        self._real, self._moved, self._waited = windows.real, np.diff(windows.position), np.diff(windows.time)

    def solve(self, start: Guess) -> Solution:
        bounds, period = self._bounds(start), self._windows.period
        forecast = [] if self._weigh else list(self._first_forecast(start))
        low, high = np.transpose([*bounds.values(), *[(-np.inf, np.inf)] * len(forecast)])

        def named(values: Floats) -> tuple[Guess, Weighting]:
            fields: dict[str, Any] = dict(zip(bounds, map(float, values), strict=False))
            return replace(start, **fields), self._weigh or Weighting(values[len(bounds) :])

        found = least_squares(
            lambda values: self._misfit(*named(values)),
            np.clip([getattr(start, name) for name in bounds] + forecast, low, high),
            lambda values: self._slopes(*named(values)),
            bounds=(low, high),
            method="dogbox",
            x_scale="jac",
            ftol=0.3 / self._real.sum(),
            gtol=None,
            max_nfev=25,
        )
        guess, weigh = named(found.x)
        # Far below one sample the cost is flat, which would read as knowing nothing at all.
        lag = max(guess.lag, period / 2)
        slopes = found.jac if lag == guess.lag else self._slopes(replace(guess, lag=lag), weigh)
        return Solution(guess, weigh, found.fun, slopes, lag, 1e-4 * float(weigh(self._moved).std()))

    def cost(self, guess: Guess) -> float:
        return float(np.sum(self._misfit(guess, self._weigh or Weighting()) ** 2))

    def path(self, guess: Guess) -> Floats:
        """(windows, samples): where the guess would take the joint from its commands alone."""
        error = np.pad(np.cumsum(self._error(guess), axis=1), ((0, 0), (1, 0)))
        starts = np.stack([np.ones_like(error), self._settling(guess)], axis=-1)
        return self._windows.position - error + (starts @ (np.linalg.pinv(starts) @ error[..., None]))[..., 0]

    def _misfit(self, guess: Guess, weigh: Weighting) -> Floats:
        return self._without_starts(self._error(guess)[None], guess, weigh)[0][0][self._real]

    def _bounds(self, guess: Guess) -> dict[str, tuple[float, float]]:
        """The unknowns, in the order of their slopes."""
        bounds = {
            "delay": (0.0, self._windows.longest_delay),
            "lag": (SHORTEST_LAG * self._windows.period, LONGEST_LAG),
            "gain": (-np.inf, np.inf),
        }
        if self._windows.kind == "velocity":
            bounds["creep"] = (-np.inf, np.inf)
        if guess.limit is not None:
            bounds["limit"] = (guess.limit / 100, np.inf)
        return bounds

    def _first_forecast(self, guess: Guess) -> Floats:
        error = self._error(guess)
        error -= self._without_starts(error[None], guess, by_path(self._windows.period))[1]
        return np.linalg.lstsq(memories(error)[:, self._real].T, error[self._real], rcond=None)[0]

    def _told(self, guess: Guess) -> Floats:
        response = Response(self._windows.command, self._windows.kind, guess)
        return np.diff(response(self._windows.time - guess.delay))

    def _error(self, guess: Guess) -> Floats:
        return self._moved - guess.gain * self._told(guess) - guess.creep * self._waited

    def _settling(self, guess: Guess) -> Floats:
        return np.exp((self._windows.time[:, :1] - self._windows.time) / guess.lag)

    def _without_starts(self, steps: Floats, guess: Guess, weigh: Weighting) -> tuple[Floats, Floats]:
        """For (columns, windows, steps): the surprise that no start explains, and the steps of that start."""
        first_error = np.zeros_like(self._moved)
        first_error[:, 0] = 1.0
        starts = np.stack([first_error, np.diff(self._settling(guess))], axis=1)
        basis = weigh(starts) * self._real[:, None]
        left = weigh(steps).swapaxes(0, 1) * self._real[:, None]
        shares = left @ basis.swapaxes(1, 2) @ np.linalg.pinv(basis @ basis.swapaxes(1, 2), 1e-12)
        return (left - shares @ basis).swapaxes(0, 1), (shares[:, :1] @ starts)[:, 0]

    def _slopes(self, guess: Guess, weigh: Weighting) -> Floats:
        response = Response(self._windows.command, self._windows.kind, guess)
        time, reach = self._windows.time - guess.delay, 0.1 * self._windows.period
        told = np.diff(response(time))

        # A held command puts corners in the cost, so the delay's slope is taken across a little of each side.
        sooner, later = (np.diff(response(time + sign * reach)) for sign in (1, -1))
        columns = [
            self._moved - guess.gain * told - guess.creep * self._waited,
            guess.gain * (sooner - later) / (2 * reach),
            -told,
        ]
        if self._windows.kind == "velocity":
            columns.append(-self._waited)
        if guess.limit is not None:
            wider = self._told(replace(guess, limit=1.001 * guess.limit))
            columns.append(guess.gain * (told - wider) / (0.001 * guess.limit))
        (misfit, by_delay, *others), start = self._without_starts(np.stack(columns), guess, weigh)
        # The lag also shapes how each window's unknown start dies away, so its slope is of the whole misfit.
        slower = replace(guess, lag=(1 + _LAG_NUDGE) * guess.lag)
        nudged = self._without_starts(self._error(slower)[None], slower, weigh)[0][0]
        slopes = [by_delay, (nudged - misfit) / (_LAG_NUDGE * guess.lag), *others]
        if self._weigh is None:
            slopes += list(-memories(columns[0] - start))
        return np.stack(slopes)[:, self._real].T
