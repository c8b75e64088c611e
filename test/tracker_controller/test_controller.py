"""The faults that people meet on real arms, tick by tick against a simulated one."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand_base.errors import InputError
from steadyhand_base.servo import Servo, ServoModel
from tracker_controller.controller import Controller
from tracker_controller.goal import Goal, Tolerances
from tracker_controller.intake import Offer
from tracker_controller.settings import TrackerSettings

JOINTS = ["shoulder", "wrist"]
EPOCH = 1.8e9


class Rig:
    """An arm at 100 Hz with a policy at 20 Hz."""

    def __init__(self, pose=(0.0, 0.0), wraps=False, **changes):
        self.controller = Controller(TrackerSettings.parse({"joints": JOINTS} | changes))
        chosen = self.controller.settings
        self.servo = Servo(ServoModel(0.01, round(chosen.delay * 100), chosen.lag[0]), (2,))
        self.pose, self.now, self.wraps = np.array(pose), EPOCH, wraps
        self.poses, self.outputs, self.targets = [], [], []
        self.controller.begin(self.now)
        self.sense()

    def sense(self):
        reported = (self.pose + math.pi) % math.tau - math.pi if self.wraps else self.pose
        self.controller.senses.read(JOINTS, reported.tolist(), self.now)

    def offer(self, values, kind="absolute", age=0.0, names=JOINTS, **more):
        offer = Offer(kind, names, np.ravel(values).tolist(), self.now - age, **{"rate": 20.0} | more)
        return self.controller.offer(offer, self.now)

    def run(self, ticks):
        for _ in range(ticks):
            output = self.controller.step()
            if self.controller.settings.output == "velocity":
                self.pose = self.pose + 0.01 * self.servo.step(output)
            elif output is not None and output.ndim == 1:
                self.pose = output + self.controller.senses.turns
            self.now += 0.01
            self.sense()
            self.poses.append(self.pose)
            self.outputs.append(output)
            self.targets.append(self.controller.tracker.timeline.target)
        return self.pose

    def ramp(self, start, steps=16, speed=0.5):
        return np.outer(start + speed * np.arange(1, steps + 1) / 20, [1, 1])


def test_a_late_ramp_never_steps_the_reference_back():
    rig = Rig()
    rig.offer(rig.ramp(0.0))
    rig.run(50)
    rig.offer(rig.ramp(0.15), age=0.2)
    rig.run(50)
    assert np.diff(rig.targets, axis=0) == pytest.approx(0.005, abs=1e-9)


def test_a_late_first_chunk_starts_from_its_beginning():
    rig = Rig()
    rig.run(70)
    rig.offer(rig.ramp(0.0), age=0.7)
    rig.run(1)
    assert rig.targets[-1] == pytest.approx(0.005)


def test_ticks_missed_before_a_first_chunk_begins_skip_none_of_it():
    rig = Rig()
    rig.offer(rig.ramp(0.0))
    rig.controller.miss(3)
    rig.run(1)
    assert rig.targets[-1] == pytest.approx(0.005)


def test_it_holds_when_chunks_stop_and_resumes_without_running_ahead():
    rig = Rig()
    rig.offer(rig.ramp(0.0, steps=4))
    assert rig.run(100) == pytest.approx(0.1, abs=1e-3)
    rig.offer(rig.ramp(0.1), age=0.3)
    rig.run(1)
    assert rig.targets[-1] == pytest.approx(0.105)


def test_it_lets_go_after_a_long_hold():
    rig = Rig(hold_timeout=0.5)
    rig.offer(rig.ramp(0.0, steps=4))
    rig.run(40)
    rig.pose = rig.pose + 0.2
    rig.run(40)
    assert np.all(rig.outputs[45] < 0)
    assert not rig.outputs[-1].any()


def test_a_constant_relative_chunk_moves_once_from_the_observed_pose():
    rig = Rig(pose=(0.3, 0.3), hold_timeout=5)
    rig.run(10)
    rig.pose = rig.pose + 0.05
    rig.run(20)
    rig.offer(np.full((16, 2), 0.1), "relative", age=0.25)
    assert rig.run(300) == pytest.approx(0.4, abs=1e-4)


def test_a_gripper_stays_absolute_in_a_relative_chunk():
    rig = Rig(pose=(0.3, 0.3), absolute_joints=["wrist"], hold_timeout=5)
    rig.offer(np.full((16, 2), 0.1), "relative")
    assert rig.run(300) == pytest.approx([0.4, 0.1], abs=1e-4)


def test_a_chunk_too_short_for_the_latency_names_the_length_needed():
    with pytest.raises(InputError, match=r"at least 32 steps: latency 24 \+ replan interval 8"):
        Rig(chunk=16, latency=24, replan=8)


@pytest.mark.parametrize("episode", [0, 1])
def test_nothing_moves_for_a_chunk_from_before_a_reset(episode):
    rig = Rig()
    rig.offer(rig.ramp(0.0))
    stopped_at = rig.run(30)
    rig.controller.halt(rig.now)
    with pytest.raises(InputError, match="before the last reset"):
        rig.offer(rig.ramp(0.1), age=0.1, episode=episode)
    assert rig.run(50) == pytest.approx(stopped_at, abs=0)


@pytest.mark.parametrize("law", ["proportional", "feedforward", "predictive"])
def test_speed_stays_level_across_five_seams_a_second(law):
    rig = Rig(tracker=law, stiffness=10)
    for index in range(15):
        rig.offer(rig.ramp(0.1 * index))
        rig.run(20)
    assert np.array(rig.outputs[100:]) == pytest.approx(0.5, rel=0.01)


def test_a_chunk_is_matched_by_name():
    clean, shuffled = Rig(), Rig()
    values = clean.ramp(0.0) * [1, -2]
    clean.offer(values)
    shuffled.offer(
        np.column_stack([values[:, 1], values[:, 0] + 9, values[:, 0]]), names=["wrist", "lift", "shoulder"]
    )
    assert np.array_equal(clean.run(50), shuffled.run(50))


def test_a_stamp_on_another_clock_names_use_sim_time():
    rig = Rig()
    with pytest.raises(InputError, match=r"stamped 101\.0 s.*use_sim_time"):
        rig.offer(rig.ramp(0.0), age=rig.now - 101)


@pytest.mark.parametrize("output", ["velocity", "position"])
def test_only_a_continuous_joint_takes_the_short_way(output):
    limits = {"shoulder": {"lower": -math.pi, "upper": math.pi}, "wrist": {"continuous": True}}
    rig = Rig(pose=(3.13, 3.13), wraps=True, limits=limits, output=output, speed_limit=3, hold_timeout=9)
    rig.offer([[-3.13, -3.13]])
    assert rig.run(600) == pytest.approx([-3.13, math.tau - 3.13], abs=1e-4)
    assert np.ptp(np.array(rig.poses)[:, 1]) < 0.03


@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("kind", ["velocity", "relative", "absolute"])
def test_one_bad_number_refuses_the_whole_chunk(kind, bad):
    rig = Rig()
    values = rig.ramp(0.0)
    values[11, 1] = bad
    with pytest.raises(InputError, match=f"wrist is {bad} at step 11"):
        rig.offer(values, kind)
    assert not rig.run(20).any()


@pytest.mark.parametrize("kind", ["velocity", "relative", "absolute"])
def test_degrees_are_refused_with_a_hint(kind):
    rig = Rig(limits={"wrist": {"lower": -math.pi, "upper": math.pi}})
    with pytest.raises(InputError, match=r"wrist has a \w+ of 45 .*degrees"):
        rig.offer([[0.0, 45.0]], kind)


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"kind": "delta"}, "Choose from: velocity"),
        ({"names": ["shoulder", "elbow"]}, "lacks wrist"),
        ({"values": [0.0] * 3}, "3 values"),
        ({"values": []}, "0 values"),
        ({"rate": 0.0}, "rate is 0"),
        ({"rate": 1e-9}, "past the limit"),
        ({"origin": [0.0]}, "origin has 1"),
        ({"origin": [0.0, math.nan]}, "origin of wrist is nan"),
        ({"values": [0.0] * 4, "times": [0.2, 0.2]}, "rise from point to point"),
    ],
)
def test_a_malformed_chunk_is_refused_by_name(fault, named):
    with pytest.raises(InputError, match=named):
        Rig().offer(**{"values": [0.0, 0.0]} | fault)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    output=st.sampled_from(["velocity", "position"]),
    kind=st.sampled_from(["velocity", "absolute"]),
    seed=st.integers(0, 1000),
)
def test_no_chunk_takes_a_joint_past_its_limits(output, kind, seed):
    limit = {"lower": -0.2, "upper": 0.2, "speed": 0.7}
    rig = Rig(limits=dict.fromkeys(JOINTS, limit), output=output, delay=0.05, lag=0.05)
    rng = np.random.default_rng(seed)
    for _ in range(4):
        rig.offer(
            np.repeat(rng.choice([-1, 1], (2, 2)), 10, axis=0) * (3 if kind == "velocity" else 0.2), kind
        )
        rig.run(80)
    assert np.abs(rig.poses).max() <= 0.2 + 1e-9
    assert 0 < np.abs(np.diff(rig.poses, axis=0)).max() <= 0.007 + 1e-9


def test_a_trajectory_with_speeds_is_followed_as_a_cubic():
    rig = Rig(output="position")
    times = np.array([0.3, 1.0])
    rig.offer(np.outer(0.3 * times**3, [1, 1]), times=times, speeds=np.repeat(0.9 * times**2, 2))
    rig.run(100)
    assert np.array(rig.outputs)[:, 0] == pytest.approx(0.3 * (np.arange(1, 101) / 100) ** 3)


def test_a_goal_is_reached_or_names_the_joint_that_is_stuck():
    verdicts = []
    for gain in ([1.0, 1.0], [1.0, 0.0]):
        rig = Rig()
        rig.servo = Servo(ServoModel(0.01, gain=np.array(gain)), (2,))
        goal = Goal(rig.controller, rig.offer(rig.ramp(0.0)), Tolerances(math.inf, 0.01, 1.0))
        while not (verdict := goal.verdict()):
            rig.run(1)
        verdicts.append(verdict)
    assert verdicts == [
        ("reached", ""),
        ("off_goal", "wrist is 0.4 from its target, past the tolerance of 0.01."),
    ]


@pytest.mark.parametrize("law", ["feedforward", "predictive"])
def test_a_chunk_with_no_stamp_is_played_whole_even_on_the_move(law):
    rig = Rig(tracker=law, delay=0.05)
    rig.offer(rig.ramp(0.0))
    rig.run(20)
    rig.now -= 0.008
    rig.offer([[0.3, 0.3]], "velocity", age=rig.now, rate=100.0)
    rig.run(2)
    assert np.array(rig.outputs[-2:])[:, 0] == pytest.approx([0.3, 0])


def test_an_answer_whose_time_has_passed_is_refused_with_the_length_needed():
    rig = Rig(replan=8)
    rig.offer(rig.ramp(0.0, steps=40))
    rig.run(130)
    with pytest.raises(InputError, match=r"at least 32: latency 24 \+ replan interval 8"):
        rig.offer(rig.ramp(0.05), age=1.2)


def test_a_goal_is_held_for_as_long_as_it_may_settle():
    rig = Rig(stiffness=1, tracker="proportional", hold_timeout=0.1)
    goal = Goal(rig.controller, rig.offer([[0.2, 0.2]]), Tolerances(math.inf, 0.01, 5.0))
    while not (verdict := goal.verdict()):
        rig.run(1)
    assert verdict == ("reached", "")


def test_a_short_chunk_that_takes_over_from_a_long_one_ends_on_its_own_target():
    rig = Rig(hold_timeout=5)
    rig.offer(rig.ramp(0.0, steps=100))
    rig.run(20)
    rig.offer([[-0.1, 0.0]])
    assert rig.run(300) == pytest.approx([-0.1, 0.0], abs=1e-4)


def test_by_default_speed_stays_level_though_each_answer_takes_some_ticks():
    rig, pending = Rig(), {}
    for tick in range(500):
        if asked := rig.controller.request():
            pending[tick + 7] = asked
        if asked := pending.pop(tick, None):
            planned = rig.targets[-7][0] - 0.005 if tick > 7 else 0.0
            rig.offer(rig.ramp(planned), age=rig.now - asked.stamp, episode=1)
        rig.run(1)
    assert np.array(rig.outputs[10:]) == pytest.approx(0.5, rel=0.01)
