import numpy as np
import pytest

from steadyhand_base.servo import Servo, ServoModel
from tracker_controller.formulas import stiffness_ceiling
from tracker_controller.laws import LawSettings
from tracker_controller.stability import error_left, is_stable

DT = 0.05


def errors(law, arm, speed=0.0, start=0.0, ticks=400):
    """How far the arm is behind a ramp after each tick, at the moment that the law aims for."""
    servo, pose, behind = Servo(arm, (1,)), np.array([start]), []
    for tick in range(1, ticks + 1):
        command = law.command(np.array([speed * DT * (tick + law.lead)]), np.array([speed]), pose)
        law.sent(command)
        pose = pose + DT * servo.step(command)
        behind.append(speed * DT * tick - pose[0])
    return np.array(behind)


def test_the_proportional_law_trails_a_ramp_and_feedforward_does_not():
    arm = ServoModel(DT)
    trailing = errors(LawSettings(stiffness=5).law(arm), arm, speed=0.2)[-1]
    assert trailing == pytest.approx(0.2 * DT * (1 - 0.25) / 0.25)
    assert errors(LawSettings(tracker="feedforward", stiffness=5).law(arm), arm, 0.2)[-1] == pytest.approx(0)


@pytest.mark.parametrize(("delay", "lag", "gain"), [(0, 0, 1), (4, 0, 0.85), (6, 0.2, 0.6), (1, 0.5, 1.4)])
def test_the_predictive_law_follows_a_ramp_whatever_the_servo(delay, lag, gain):
    arm = ServoModel(DT, delay, lag, gain)
    assert errors(LawSettings(tracker="predictive").law(arm), arm, 0.2)[-1] == pytest.approx(0, abs=1e-9)


def test_the_prediction_is_the_pose_that_the_arm_then_has():
    arm = ServoModel(DT, delay=3, lag=0.1, gain=0.8, speed_limit=1.0)
    law, servo, pose = LawSettings(tracker="predictive").law(arm), Servo(arm, (2,)), np.zeros(2)
    poses, predicted = [], []
    for command in np.random.default_rng(0).normal(0, 1, (30, 2)):
        poses.append(pose)
        predicted.append(law.estimate(pose))
        law.sent(command)
        pose = pose + DT * servo.step(command)
    np.testing.assert_allclose(predicted[:-3], poses[3:], atol=1e-12)


@pytest.mark.parametrize("tracker", ["proportional", "feedforward", "predictive"])
def test_error_left_is_what_one_correction_leaves(tracker):
    arm = ServoModel(DT, delay=2, gain=0.85)
    law = LawSettings(tracker=tracker, stiffness=8, model_gain=1).law(arm)
    assert error_left(law, arm) == pytest.approx(errors(law, arm, start=-1)[2])


@pytest.mark.parametrize(("delay", "lag"), [(0, 0), (1, 0), (3, 0), (0, 0.1), (2, 0.15)])
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_the_loop_diverges_just_past_the_ceiling(delay, lag, share):
    arm = ServoModel(DT, delay, lag, 0.85)
    law = LawSettings(stiffness=share * stiffness_ceiling(delay, 0.85, DT, lag)).law(arm)
    assert (np.abs(errors(law, arm, start=1)[-50:]).max() < 1) == is_stable(law, arm) == (share < 1)


@pytest.mark.parametrize(
    ("believed", "stable"),
    [
        ({}, True),
        ({"model_delay": 2}, True),
        ({"model_delay": 4}, True),
        ({"model_lag": 0.2}, True),
        ({"model_delay": 0, "model_lag": 0, "stiffness": 60}, False),
        ({"model_gain": 0.2}, False),
    ],
)
def test_a_wrong_model_is_called_unstable_when_it_diverges(believed, stable):
    arm = ServoModel(DT, 3, 0.05, 0.85)
    law = LawSettings(tracker="predictive", **believed).law(arm)
    assert (np.abs(errors(law, arm, start=1)[-50:]).max() < 1) == is_stable(law, arm) == stable
