from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lsim
from servo_logs import Joint
from tune_accuracy import random_joint

from steadyhand_base.servo import Servo, ServoModel
from tracker_controller.tuning.fit import fit_joint
from tracker_controller.tuning.record import JointRecord, Signal, Take
from tracker_controller.tuning.response import Guess, Response

KNOWN = {
    "velocity": {},
    "position": {"kind": "position", "gain": 1.0, "rate": 50},
    "smooth": {"motion": "sines", "delay": 0.033, "lag": 0.06, "rate": 50},
    "no lag": {"kind": "position", "lag": 0.0, "motion": "sines", "rate": 50},
    "no delay": {"delay": 0.0},
    "long delay": {"delay": 0.45, "motion": "sines"},
    "tracked": {"stiffness": 4, "gust": 0.005, "noise": 0.002},
    "tracked in gusts": {"stiffness": 5, "gust": 0.02, "motion": "sines", "rate": 50},
    "tracked and clipped": {"stiffness": 6, "limit": 1.5, "gust": 0.005, "lag": 0.04},
}


def values(fit):
    return fit.delay.value, fit.lag.value, fit.gain.value


@pytest.mark.parametrize("uneven", [False, True])
@pytest.mark.parametrize("case", KNOWN)
def test_known_answers_are_found(case, uneven):
    joint = Joint(**KNOWN[case])
    fit = fit_joint(joint.record(joint.uneven() if uneven else None))
    assert joint.matches(*values(fit))
    assert abs(fit.delay.value - joint.delay) <= fit.delay.error


@pytest.mark.parametrize(("seed", "tracked"), [(1075, False), (1163, True), (1170, True), (1181, True)])
def test_commands_that_the_log_missed_are_not_taken_for_lag_or_for_less_delay(seed, tracked):
    joint = random_joint(seed, "velocity", tracked)
    assert joint.matches(*values(fit_joint(joint.record(joint.uneven()))))


@pytest.mark.parametrize("seed", [2080, 5125])
def test_a_fit_that_misses_says_that_it_is_rough(seed):
    joint = random_joint(seed, "velocity")
    fit = fit_joint(joint.record(joint.uneven()))
    assert joint.matches(*values(fit)) or "roughly" in " ".join(fit.notes)


def test_commands_may_come_at_their_own_rate():
    joint = Joint(rate=20, delay=0.042, lag=0.03)
    fit = fit_joint(joint.record(slice(3, None, 4), joint.ticks))
    assert values(fit) == pytest.approx((0.042, 0.03, 0.85), abs=0.004)


def test_feedback_does_not_bias_the_gain():
    """Most of this motion is gusts, where a plain fit to the path finds the controller."""
    gains = [
        fit_joint(Joint(stiffness=5, gust=0.2, motion="sines", rate=50, seed=seed).record()).gain
        for seed in range(4)
    ]
    assert np.mean([gain.value for gain in gains]) == pytest.approx(0.85, rel=0.05)
    assert sum(abs(gain.value - 0.85) < gain.error for gain in gains) >= 3


@pytest.mark.parametrize(("delay", "lag"), [(0, 0.0), (3, 0.0), (2, 0.15)])
def test_the_bench_servo_is_found_within_a_step(delay, lag):
    random = np.random.default_rng(0)
    commands = np.repeat(random.uniform(-1, 1, 200), 6)
    servo = Servo(ServoModel(0.05, delay, lag, 0.85), (1,))
    speeds = [servo.step(np.array([command]))[0] + 0.08 * random.normal() for command in commands]
    time, position = 0.05 * np.arange(1200), 0.05 * np.cumsum([0, *speeds[:-1]])
    fit = fit_joint(JointRecord("j", "velocity", (Take(Signal(time, position), Signal(time, commands)),)))
    assert values(fit) == pytest.approx((0.05 * delay, lag, 0.85), abs=0.035)


@pytest.mark.parametrize("kind", ["velocity", "position"])
def test_a_servo_of_second_order_gets_its_gain_and_how_far_it_trails(kind):
    delay, lag, gain = values(fit_joint(Joint(kind=kind, damping=0.9, noise=0).record()))
    assert (delay + lag, gain) == pytest.approx((0.18, 0.85), rel=0.08)


def test_short_episodes_that_start_on_the_move():
    joint = Joint(kind="position", motion="sines", rate=25)
    takes = [joint.record(slice(start, start + 3000, 40)).takes[0] for start in range(0, 57_000, 4000)]
    assert joint.matches(*values(fit_joint(JointRecord("j", "position", tuple(takes)))))


def test_glitches_and_a_hole_change_nothing():
    joint = Joint()
    joint.position[5000::3000] = 6.0
    steps = np.arange(len(joint.time))[joint.ticks]
    assert joint.matches(*values(fit_joint(joint.record(steps[(steps < 20_000) | (steps > 26_000)]))))


@pytest.mark.parametrize(
    ("noise", "seed", "uneven"), [(0, 0, False), (0.001, 0, False), (0.0001, 10, False), (0.0001, 1, True)]
)
@pytest.mark.parametrize("kind", ["velocity", "position"])
def test_one_sine_cannot_tell_delay_from_lag(kind, noise, seed, uneven):
    joint = Joint(kind=kind, motion="sine", noise=noise, seed=seed)
    fit = fit_joint(joint.record(joint.uneven()[300:] if uneven else np.arange(3000, 60_000, 10)))
    assert fit.delay is None
    assert fit.lag is None
    assert "can't tell" in fit.notes[0]


@pytest.mark.parametrize(
    "still",
    [
        {"motion": "none", "noise": 0},
        {"motion": "none"},
        {"motion": "none", "stiffness": 5},
        {"gain": 0.0},
        {"gain": 0.0, "kind": "position"},
    ],
)
def test_an_arm_that_never_moves_is_not_fitted(still):
    fit = fit_joint(Joint(seconds=20, **still).record())
    assert (fit.delay, fit.lag, fit.gain) == (None, None, None)
    assert fit.notes[0].startswith("Not enough motion")


def test_a_delay_past_the_search_is_not_reported_as_a_shorter_one():
    assert fit_joint(Joint(delay=1.6, rate=25).record()).delay is None


def test_a_few_samples_are_too_few():
    assert "Too few samples" in fit_joint(Joint(seconds=0.3).record()).notes[0]


def test_a_reversed_joint_is_named():
    fit = fit_joint(Joint(gain=-1, seconds=20).record())
    assert fit.gain.value == pytest.approx(-1, abs=0.01)
    assert "sign" in fit.notes[0]


@pytest.mark.parametrize("ramps", [0, 1])
@pytest.mark.parametrize(("kind", "poles"), [("position", [0.2, 1]), ("velocity", [0.2, 1, 0])])
def test_the_response_agrees_with_scipy(kind, poles, ramps):
    time = np.linspace(0, 3, 31)
    command = np.append(0, np.random.default_rng(0).normal(size=30))
    response = Response(Signal(time, command), kind, replace(Guess(0, 0.2, 1), ramps=ramps))
    assert response(time) == pytest.approx(lsim(([1], poles), command, time, interp=ramps)[1], abs=1e-9)
