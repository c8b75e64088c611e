import numpy as np
import pytest
import yaml

from steadyhand_base.servo import Servo, ServoModel
from tracker_controller.formulas import stiffness_ceiling
from tracker_controller.settings import TrackerSettings
from tracker_controller.tuning.advice import advise
from tracker_controller.tuning.parameter_files import tracker_file, trajectory_controller_file
from tracker_controller.tuning.plans import Plans
from tracker_controller.tuning.verdict import Estimate, JointFit


def fitted(name="a", delay=0.08, lag=0.05, gain=0.85, kind="velocity", explained=0.99):
    estimates = (Estimate(value, 0.01) for value in (delay, lag, gain))
    return JointFit(name, kind, (), *estimates, period=0.01, speed=0.4, explained=explained)


@pytest.mark.parametrize("explained", [0.8, 0.99])
@pytest.mark.parametrize("delays", [(0.0, 0.0), (0.03, 0.05), (0.02, 0.2), (0.3, 0.3)])
@pytest.mark.parametrize("lag", [0.001, 0.15])
def test_the_advised_tracker_settles_on_an_arm_a_little_worse_than_the_fit(delays, lag, explained):
    fits = [fitted(name, delay, lag, explained=explained) for name, delay in zip("ab", delays, strict=True)]
    law = advise(fits, Plans()).settings.law(np.full(2, np.inf))
    servos = [Servo(ServoModel(0.01, round(delay * 100) + 1, lag, 0.85 * 1.05), (1,)) for delay in delays]
    poses = [np.zeros(2)]
    for _ in range(600):
        command = law.command(np.ones(2), None, poses[-1])
        law.sent(command)
        speeds = [servo.step(command[[joint]])[0] for joint, servo in enumerate(servos)]
        poses.append(poses[-1] + 0.01 * np.array(speeds))
    assert np.max(poses) < 1.35
    assert np.abs(np.array(poses[-100:]) - 1).max() < 0.01


def test_prediction_is_advised_for_a_late_arm_that_the_model_fits():
    assert advise([fitted()], Plans()).settings.tracker == "predictive"
    assert advise([fitted(explained=0.8)], Plans()).settings.tracker == "feedforward"
    assert advise([fitted(delay=0, lag=0.001)], Plans()).settings.tracker == "feedforward"


def test_a_chunk_outlasts_the_policy():
    settings = advise([fitted()], Plans(inference_time=0.8, chunk_rate=30)).settings
    assert settings.latency == 24
    assert settings.chunk >= settings.latency + settings.replan >= 48


def test_a_joint_that_was_not_measured_keeps_its_place():
    advice = advise(
        [fitted("a"), JointFit("b", "velocity"), fitted("c"), fitted("d", kind="position")], Plans()
    )
    assert advice.settings.joints == ["a", "b", "c"]
    assert [note.split(": ")[1] for note in advice.notes] == ["b.", "d."]


def test_nothing_is_advised_from_a_gain_in_other_units():
    assert advise([fitted(gain=57.3)], Plans()) is None


@pytest.mark.parametrize("kind", ["velocity", "position"])
def test_the_files_hold_the_advice(kind):
    advice = advise([fitted("on", kind=kind), fitted("1: x", kind=kind)], Plans())
    ours = yaml.safe_load(tracker_file(advice))["/**/tracker"]["ros__parameters"]
    assert TrackerSettings.parse(ours) == advice.settings
    theirs = yaml.safe_load(trajectory_controller_file(advice))["joint_trajectory_controller"][
        "ros__parameters"
    ]
    assert (theirs["joints"], theirs["command_interfaces"]) == (["on", "1: x"], [kind])
    assert ("gains" in theirs) == (kind == "velocity")
    for gains in theirs.get("gains", {}).values():
        assert all(isinstance(value, float) for value in gains.values())
        assert 0 < gains["p"] < stiffness_ceiling(8, 0.85, 0.01, 0.05) * 2 / 3
