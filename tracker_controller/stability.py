"""Whether a law's feedback settles on an arm, which may differ from the arm that the law believes."""

import numpy as np
from numpy.polynomial import Polynomial

from steadyhand_base.servo import ServoModel
from tracker_controller.formulas import loop_gain, stiffness_ceiling
from tracker_controller.laws import Law, Predictive


def error_left(law: Law, arm: ServoModel) -> float:
    """The share of an error that one tick's correction leaves, once it has acted. Joints are alike."""
    stiffness = law.share / (arm.dt * law.model.gain) if isinstance(law, Predictive) else law.stiffness
    return loop_gain(float(stiffness), float(arm.gain), arm.dt)


def is_stable(law: Law, arm: ServoModel) -> bool:
    """False if an error grows until the speed limit caps it. Joints are alike."""
    if not isinstance(law, Predictive):
        return float(law.stiffness) < stiffness_ceiling(arm.delay, float(arm.gain), arm.dt, float(arm.lag))
    # The loop's characteristic polynomial, in x, a delay of one tick. It settles if no root has |x| < 1.
    x, model = Polynomial([0, 1]), law.model
    real_lag, model_lag = (1 + float(each.lag) / arm.dt * (1 - x) for each in (arm, model))
    measured = float(arm.gain / model.gain) * Polynomial.basis(arm.delay + 1) * model_lag
    foreseen = x * (model_lag - Polynomial.basis(model.delay)) * real_lag
    loop = (1 - x) * real_lag * model_lag + float(law.share) * (measured + foreseen)
    return bool(np.all(np.abs(loop.trim(1e-12).roots()) > 1 - 1e-9))


def settles_from_chunk_to_chunk(stiffness: float, arm: ServoModel, chunk: int) -> bool:
    """Whether the plain laws settle on relative chunks that are each played whole, as soon as asked for.

    Each one starts from where the arm is, and so forgets the error. A short one can calm a loop that
    `is_stable` refuses.
    """
    error, speed, *in_flight = np.eye(2 + arm.delay)
    arriving, *in_flight = *in_flight, -stiffness * float(arm.gain) * error
    speed = speed + arm.dt / (float(arm.lag) + arm.dt) * (arriving - speed)
    with np.errstate(all="ignore"):
        whole = np.linalg.matrix_power(np.array([error + arm.dt * speed, speed, *in_flight]), chunk)[1:, 1:]
    return bool(np.isfinite(whole).all() and np.abs(np.linalg.eigvals(whole)).max() < 1)
