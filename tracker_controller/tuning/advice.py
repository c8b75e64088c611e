"""From fitted joints to settings for a tracker, each with its reason."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from tracker_controller.formulas import stiffness_ceiling, velocity_drift
from tracker_controller.settings import TrackerSettings
from tracker_controller.tuning.plans import Plans
from tracker_controller.tuning.verdict import PLAUSIBLE_GAINS, Estimate, JointFit

STIFFEST = 20.0
"""More than this [1/s] mostly magnifies encoder noise."""
CALM = 0.55
"""Stiffness × gain × the time by which a joint trails, at which a step overshoots by a few per cent.
Under a pure delay that is about a third of the ceiling, and under a lag it is less."""
TRUSTED = 0.95
"""The share of the motion that a model must explain for a law to predict with it."""


@dataclass(frozen=True)
class Advice:
    settings: TrackerSettings
    ceilings: list[float]
    """Each joint's stiffness ceiling without prediction [1/s]. Empty for position commands."""
    plain_stiffness: list[float]
    """What suits a law that doesn't predict [1/s]."""
    reasons: dict[str, str]
    notes: list[str]


class _Servo(NamedTuple):
    delay: float
    lag: float
    gain: float
    doubt: float


def usable(fit: JointFit) -> bool:
    return bool(fit.delay and fit.gain and PLAUSIBLE_GAINS[0] < fit.gain.value < PLAUSIBLE_GAINS[1])


def advise(fits: Sequence[JointFit], plans: Plans) -> Advice | None:
    """None if no joint's fit is good enough to set a tracker by."""
    if not any(map(usable, fits)):
        return None
    output = statistics.mode(fit.kind for fit in fits if usable(fit))
    driven = [fit for fit in fits if fit.kind == output]
    known = [fit for fit in driven if usable(fit)]
    rate = plans.rate or float(np.clip(_tidy(1 / max(fit.period for fit in known), 2), 10, 500))
    dt = 1 / rate

    measured = {fit.name: _ticked(fit, dt) for fit in known}
    slowest = _Servo(*np.max(list(measured.values()), axis=0))
    servos = [measured.get(fit.name, slowest) for fit in driven]
    delay = round(statistics.median_high(servo.delay for servo in servos) * rate) * dt
    lags = [max(0.0, servo.delay + servo.lag - delay) for servo in servos]  # the tracker has one delay
    ceilings = [
        min(stiffness_ceiling(late * rate, servo.gain, dt, slow) for late, slow in (servo[:2], (delay, lag)))
        for servo, lag in zip(servos, lags, strict=True)
        if output == "velocity"
    ]
    plain = [
        _tidy(min(STIFFEST, CALM / (servo.gain * (delay + lag + dt))), 2)
        for servo, lag in zip(servos, lags, strict=True)
        if output == "velocity"
    ]
    predicting = [_tidy(_predictive_stiffness(servo, delay, dt), 2) for servo in servos]
    trusted = all(fit.explained >= TRUSTED for fit in known)
    predict = trusted and bool(plain) and delay > 0 and min(predicting) > min(plain)

    chunk_rate = plans.chunk_rate or min(rate, 30.0)
    latency = math.ceil(plans.inference_time * chunk_rate - 1e-9)
    trail = max(servo.delay + servo.lag for servo in servos)
    replan = max(latency, math.ceil(max(trail, TrackerSettings.model_fields["fade"].default) * chunk_rate))
    values = {
        "joints": [fit.name for fit in driven],
        "output": output,
        "rate": rate,
        "tracker": "predictive" if predict else "feedforward",
        "stiffness": predicting if predict else plain,
        "delay": round(delay, 6),
        "lag": [round(lag, 4) for lag in lags],
        "gain": [_tidy(servo.gain, 3) for servo in servos],
        "chunk_rate": chunk_rate,
        "chunk": latency + 2 * replan,
        "latency": latency,
        "replan": replan,
        "state_timeout": _tidy(max(0.2, 4 * max(dt, *(fit.period for fit in known))), 2),
    }
    settings = TrackerSettings.parse({key: value for key, value in values.items() if value != []}, "advice")
    return Advice(
        settings, ceilings, plain, _reasons(settings, known, ceilings, trusted), _notes(fits, output)
    )


def _ticked(fit: JointFit, dt: float) -> _Servo:
    """The fit in the terms of `ServoModel`, whose lag acts once a tick. Delay plus lag is unchanged."""
    delay, lag, gain = (cast(Estimate, each) for each in (fit.delay, fit.lag, fit.gain))
    ticked = dt / math.expm1(dt / lag.value) if lag.value > dt / 50 else 0.0
    return _Servo(delay.value + lag.value - ticked, ticked, gain.value, delay.error)


def _predictive_stiffness(servo: _Servo, delay: float, dt: float) -> float:
    """As stiff as stays calm if the delay is off by all its doubt, or the gain by 15 %."""
    wrong_by = max(abs(servo.delay - delay), servo.doubt, dt, 0.15 * (servo.delay + servo.lag))
    closing = 0.5 / wrong_by
    return min(STIFFEST, closing / (1 - closing * dt))


def _reasons(
    tracker: TrackerSettings, known: list[JointFit], ceilings: list[float], trusted: bool
) -> dict[str, str]:
    if tracker.output == "position":
        return _timing_reasons(tracker) | {
            "kind": "The servos take positions, and an absolute target doesn't add up their errors.",
            "tracker": "The servos close their own loop, so the law only leads them by their lag.",
            "stiffness": "Not used with position commands.",
        }
    step = 1 / tracker.chunk_rate
    drift = max(
        velocity_drift(tracker.chunk, fit.gain.value, fit.gust / math.sqrt(step), step, 1, fit.speed * step)
        for fit in known
        if fit.gain
    )
    ceiling = f"the ceiling of {min(ceilings):.3g}/s"
    if tracker.tracker == "predictive":
        law = f"Without prediction, the delay holds stiffness well under {ceiling}."
        stiffness = "Stays calm if the delay is off by its whole interval, or the gain by 15 %."
    else:
        law = (
            "Prediction would gain nothing here." if trusted else "The model misses too much to predict with."
        )
        stiffness = f"Overshoots by a few per cent. At {ceiling}, the arm would ring without end."
    kind = (
        f"At the log's speeds, a joint would drift by up to {drift:.2g} (in its unit) in one velocity chunk."
    )
    return _timing_reasons(tracker) | {"kind": kind, "tracker": law, "stiffness": stiffness}


def _timing_reasons(tracker: TrackerSettings) -> dict[str, str]:
    return {
        "chunk": f"Steps at {tracker.chunk_rate:g} Hz: {tracker.latency} pass while the policy thinks, "
        f"{tracker.replan} are played, and as many cover a late answer.",
        "replan": "Long enough for the policy to answer, the arm to respond and a seam to blend.",
    }


def _notes(fits: Sequence[JointFit], output: str) -> list[str]:
    notes = []
    if guessed := [fit.name for fit in fits if fit.kind == output and not usable(fit)]:
        notes.append(f"Not measured, and so set like the slowest of the other joints: {', '.join(guessed)}.")
    if others := [fit.name for fit in fits if fit.kind != output]:
        notes.append(f"Left out, as one tracker sends only {output} commands: {', '.join(others)}.")
    return notes


def _tidy(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
