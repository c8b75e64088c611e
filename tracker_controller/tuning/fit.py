"""Fits one joint's delay, lag and gain to its log."""

from dataclasses import replace

import numpy as np

from tracker_controller.tuning.noise import Weighting, by_path
from tracker_controller.tuning.record import JointRecord
from tracker_controller.tuning.response import Guess
from tracker_controller.tuning.search import Problem, Solution, scan
from tracker_controller.tuning.verdict import NOT_ENOUGH_MOTION, JointFit, judge
from tracker_controller.tuning.windows import (
    LONGEST_DELAY,
    Windows,
    lay_out,
    liveliest,
    pieces_of,
    usual_period,
)

FEWEST_SAMPLES = 48
SEARCHED_SAMPLES = 2**13
FITTED_SAMPLES = 2**16
"""The search runs on the liveliest part of a long log, and its answer is then refined on more."""


def fit_joint(record: JointRecord) -> JointFit:
    period = usual_period([take.position.time for take in record.takes])
    pieces = pieces_of(record, period)
    untold = JointFit(record.name, record.kind)
    if sum(len(piece.position.time) for piece in pieces) < FEWEST_SAMPLES:
        return untold.noting(f"Too few samples: it takes {FEWEST_SAMPLES} while commands are being sent.")
    if all(np.ptp(piece.position.value) < 1e-6 for piece in pieces):
        return untold.noting(f"{NOT_ENOUGH_MOTION}: the joint never moves.")
    if all(np.ptp(piece.command.value) < 1e-9 for piece in pieces):
        return untold.noting(f"{NOT_ENOUGH_MOTION}: the command never changes.")

    searched = liveliest(pieces, SEARCHED_SAMPLES)
    rough = _rough(lay_out(searched, record.kind, period))
    # Delay can stand in for lag, so allow for both: a fit must not lean on commands from before the log.
    unknown_start = min(rough.delay + 2 * rough.lag + 3 * period, LONGEST_DELAY + period)
    found = _search(lay_out(searched, record.kind, period, unknown_start), rough)
    windows = lay_out(liveliest(pieces, FITTED_SAMPLES), record.kind, period, unknown_start)
    return judge(untold, windows, *_refine(windows, rough, found))


def _rough(windows: Windows) -> Guess:
    """Follow the path, with clipped commands if that is clearly better. Feedback can bias this."""
    weigh = by_path(windows.period)
    plain = Problem(windows, weigh).solve(scan(windows, weigh))
    if windows.kind == "position":
        return plain.guess
    largest = float(np.abs(windows.command.value).max())
    rival = Problem(windows, weigh).solve(replace(plain.guess, limit=0.7 * largest))
    clips = (rival.guess.limit or 0.0) < 0.98 * largest
    return rival.guess if clips and rival.cost < 0.7 * plain.cost else plain.guess


def _search(windows: Windows, rough: Guess) -> Guess:
    """Fit with the noise learned: from each start that a scan suggests, with the command held or ramped."""
    held = Problem(windows).solve(rough)
    for weigh in (Weighting(), held.weigh):
        other = scan(windows, weigh)
        # The scan's ladder of lags is coarse, and delay makes up the rest: nearer than this is the same fit.
        if abs(other.delay - held.guess.delay) > 1.5 * windows.period + held.guess.lag / 2:
            rival = Problem(windows).solve(replace(other, limit=rough.limit))
            held = rival if rival.beats(held) else held
    ramped = Problem(windows).solve(
        replace(held.guess, ramps=1.0, delay=held.guess.delay + windows.period / 2)
    )
    if held.beats(ramped) or ramped.beats(held):
        return min(held, ramped, key=lambda solution: solution.cost).guess
    # Their delays are half a sample apart. If the log can't choose, halfway is the least wrong.
    return replace(ramped.guess, ramps=0.5, delay=(held.guess.delay + ramped.guess.delay) / 2)


def _refine(windows: Windows, rough: Guess, found: Guess) -> tuple[Solution, float]:
    """The final fit, and the share of the motion that it explains.

    Learning the noise is exact for a joint that is as simple as the model. For any other, or where the
    log missed changes of the command, it chases fine detail, and following the path is truer.
    """
    exact = Problem(windows).solve(found)
    by_eye = Problem(windows, by_path(windows.period).within_band_of(np.diff(windows.position)))
    closest = by_eye.solve(min(exact.guess, replace(rough, ramps=found.ramps), key=by_eye.cost))
    motion, missed = by_eye.cost(Guess(0.0, exact.guess.lag, 0.0)), by_eye.cost(exact.guess)
    apart = np.abs(exact.guess.servo - closest.guess.servo) > 3 * np.sqrt(np.diag(closest.covariance))
    # Feedback biases a fit to the path, but little if the commands explain it or are positions themselves.
    disproved = closest.cost < 0.7 * missed or (windows.kind == "position" and apart.any())
    # Missed changes of the command are noise that a false lag of a sample or two smooths away.
    smoothed = found.ramps and closest.guess.lag + windows.period / 2 < exact.guess.lag < 2.5 * windows.period
    if (disproved or smoothed) and closest.cost < 0.1 * motion:
        return closest, 1 - closest.cost / motion
    return exact, 1 - missed / max(motion, 1e-300)
