"""The real-time tracker in its own process, over DDS."""

import math
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from steadyhand.msg import Chunk, ChunkRequest
from toy_arm import JOINTS, RATE, ToyArm, chunk, tracker
from trajectory_msgs.msg import JointTrajectory

from steadyhand_base.ros.wire import to_stamp
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.supervisor import command_line
from tracker_controller.ros.messages import point_message

CRUISE = chunk(np.full((2000, 2), 0.02), "velocity")


def cruising(probe, **changes):
    probe = probe(tracker(**changes))
    arm = ToyArm(probe)
    chunks = arm.ready()
    chunks.publish(CRUISE)
    probe.until(lambda: arm.moving)
    return probe, arm, chunks


def test_untidy_states_from_a_best_effort_driver_give_the_same_commands(probe):
    probe = probe(tracker(tracker="proportional"))
    arm = ToyArm(probe, obeys=False)
    arm.ready().publish(chunk([[0.05, -0.02]]))
    for velocity, (shoulder, wrist) in (([], (0.01, 0.02)), ([math.nan] * 3, (0.02, 0.01))):
        state = JointState(
            name=["wrist", "lift", "shoulder"], position=[wrist, 9.0, shoulder], velocity=velocity
        )
        arm.state = lambda state=state: state
        wanted = [10 * (0.05 - shoulder), 10 * (-0.02 - wrist)]
        probe.until(lambda wanted=wanted: arm.moving and np.allclose(arm.commands[-1], wanted))


def test_bad_chunks_are_refused_with_their_cause_and_move_nothing(probe):
    probe = probe(tracker(limits={"wrist": {"lower": -math.pi, "upper": math.pi}}))
    arm, reports = ToyArm(probe), probe.listen(DiagnosticArray, "/diagnostics")
    chunks = arm.ready()
    simulated = chunk([[0.1, 0.1]])
    simulated.header.stamp = to_stamp(101.0)
    faults = {
        "wrist is nan at step 1": chunk([[0.1, 0.1], [0.1, math.nan]]),
        "degrees": chunk([[0.1, 45.0]]),
        "use_sim_time": simulated,
    }
    for cause, bad in faults.items():
        sender = probe.node.create_timer(0.1, lambda bad=bad: chunks.publish(bad))
        probe.until(lambda cause=cause: reports and cause in reports[-1].status[0].message)
        sender.cancel()
        assert reports[-1].status[0].level == DiagnosticStatus.WARN
    assert not np.any(arm.commands)


def test_after_a_reset_or_a_stop_an_earlier_chunk_moves_nothing(probe):
    probe, arm, chunks = cruising(probe)
    earlier = chunk([[1.0, 1.0]])
    earlier.header.stamp = probe.node.get_clock().now().to_msg()
    assert probe.call(Trigger, "tracker/reset").success
    probe.until(lambda: not arm.moving)
    chunks.publish(earlier)
    probe.until(lambda: "before the last reset" in probe.log("tracker"))
    assert not arm.hear(10).any()

    probe.call(Trigger, "tracker/stop")
    chunks.publish(CRUISE)
    assert not arm.hear(10).any()
    probe.call(Trigger, "tracker/reset")
    probe.node.create_timer(0.1, lambda: chunks.publish(CRUISE))
    probe.until(lambda: arm.moving)


def test_a_slow_policy_is_told_the_chunk_length_that_it_needs(probe):
    probe = probe(tracker(chunk=16, replan=8))
    arm, requests = ToyArm(probe), probe.listen(ChunkRequest, "chunk_request")
    chunks = arm.ready()
    probe.until(lambda: len(requests) > 4)
    late = requests[-4]
    chunks.publish(chunk(np.zeros((16, 2)), header=late.header, episode=late.episode))
    probe.until(lambda: "+ replan interval 8" in probe.log("tracker"))
    assert "a chunk of 16 steps came" in probe.log("tracker")


def test_the_arm_stops_when_joint_states_do_and_does_not_go_on_with_the_old_plan(probe):
    probe = probe(tracker(state_timeout=0.5))
    arm = ToyArm(probe)
    chunks = arm.ready()
    sender = probe.node.create_timer(0.1, lambda: chunks.publish(CRUISE))
    probe.until(lambda: arm.moving)
    sender.cancel()
    arm.timer.cancel()
    said = len(probe.log("tracker"))
    probe.until(lambda: "no position for shoulder, wrist" in probe.log("tracker")[said:] and not arm.moving)
    arm.timer.reset()
    probe.until(lambda: "ready for chunks" in probe.log("tracker")[said:])
    assert not arm.hear(10).any()


def test_a_stall_drops_a_plan_and_nothing_else_and_is_not_blamed_on_the_arm(probe):
    probe = probe(tracker(state_timeout=1.5))
    arm, requests = ToyArm(probe), probe.listen(ChunkRequest, "chunk_request")
    chunks, child = arm.ready(), probe.run.children["tracker"]

    def stall():
        child.send_signal(signal.SIGSTOP)
        over = time.monotonic() + 1.7
        probe.until(lambda: time.monotonic() > over)
        requests.clear()
        child.send_signal(signal.SIGCONT)
        return probe.until(lambda: requests)[-1].episode

    assert probe.until(lambda: requests)[-1].episode == stall()
    chunks.publish(CRUISE)
    probe.until(lambda: arm.moving)
    stall()
    probe.until(lambda: "It stalled" in probe.log("tracker") and not arm.moving)
    assert "has had no position" not in probe.log("tracker")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_last_command_after_a_signal_is_zero(probe, number):
    probe, arm, _ = cruising(probe)
    child = probe.run.children["tracker"]
    child.send_signal(number)
    probe.until(lambda: child.poll() is not None and not arm.moving)
    assert child.returncode == 0


FAULTY_TRACKER = """
import sys
from tracker_controller.controller import Controller
from tracker_controller.ros.tracker_node import main
step = Controller.step
Controller.step = lambda self: 1 / 0 if self.senses.pose[0] > 0.005 else step(self)
sys.exit(main())
"""


def test_the_last_command_after_an_exception_is_zero(probe, monkeypatch):
    probe = probe()
    monkeypatch.setenv("ROS_DOMAIN_ID", str(probe.run.domain))
    words = command_line(tracker())
    arguments = words[words.index("--ros-args") :]
    with subprocess.Popen(
        [sys.executable, "-c", FAULTY_TRACKER, *arguments], stderr=subprocess.PIPE
    ) as child:
        try:
            arm, chunks = ToyArm(probe), probe.publisher(Chunk, "chunk")
            probe.node.create_timer(0.1, lambda: chunks.publish(CRUISE))
            probe.until(lambda: child.poll() is not None and np.any(arm.commands) and not arm.moving)
        finally:
            child.kill()
        assert b"ZeroDivisionError" in child.stderr.read()


def test_a_paused_or_rewound_clock_stops_the_arm_and_names_use_sim_time(probe):
    probe = probe(tracker(use_sim_time=True, state_timeout=1.0))
    arm, clock, now = ToyArm(probe), probe.publisher(Clock, "/clock"), [101.0]

    def advance():
        now[0] += 1 / RATE
        clock.publish(Clock(clock=to_stamp(now[0])))

    ticking = probe.node.create_timer(1 / RATE, advance)
    chunks = arm.ready()
    for upset, cause in (
        (ticking.cancel, "/clock is silent or paused"),
        (lambda: now.insert(0, 50.0), "jumped"),
    ):
        sender = probe.node.create_timer(0.1, lambda: chunks.publish(CRUISE))
        probe.until(lambda: arm.moving)
        sender.cancel()
        arm.hear(10)
        said = len(probe.log("tracker"))
        upset()
        probe.until(lambda c=cause, said=said: c in probe.log("tracker")[said:] and not arm.moving)
        assert "use_sim_time" in probe.log("tracker")[said:]
        ticking.reset()
        assert not arm.hear(10).any()
    assert np.max(arm.commands) == pytest.approx(0.02)


def test_stiffness_changes_live_but_not_past_the_ceiling(probe):
    probe = probe(tracker(tracker="proportional", delay=0.1, stiffness=2.0))
    arm = ToyArm(probe, obeys=False)
    arm.ready().publish(chunk([[0.1, 0.1]]))
    probe.until(lambda: arm.moving and np.allclose(arm.commands[-1], 0.2))
    assert "ceiling of 14.2" in probe.set_parameter("tracker", "stiffness", 20.0).reason
    assert not probe.set_parameter("tracker", "rate", 10.0).successful
    assert probe.set_parameter("tracker", "stiffness", 4).successful
    probe.until(lambda: np.allclose(arm.commands[-1], 0.4))


def test_a_trajectory_becomes_position_commands_within_the_speed_limit(probe):
    probe = probe(tracker(output="position", speed_limit=0.5))
    arm = ToyArm(probe, pose=(0.3, 0.3), obeys=False)
    arm.ready()
    trajectory = JointTrajectory(joint_names=JOINTS, points=[point_message(np.array([0.5, 0.2]), 0.1)])
    probe.publisher(JointTrajectory, "joint_trajectory").publish(trajectory)
    probe.until(lambda: arm.commands and np.allclose(arm.commands[-1], [0.5, 0.2]))
    assert np.abs(np.diff([[0.3, 0.3], *arm.commands], axis=0)).max() == pytest.approx(0.5 / RATE)


def test_chunks_are_handed_on_as_joint_trajectory_controller_takes_them(probe):
    process = tracker(output="trajectory", rate=40.0)
    process.remappings["commands"] = "trajectories"
    probe = probe(process)
    arm, sent = ToyArm(probe), probe.listen(JointTrajectory, "trajectories")
    chunks = arm.ready()
    probe.call(Trigger, "tracker/reset")  # An answer shows that it has found every earlier listener.
    ramp = np.outer(np.arange(1, 201), [0.01, -0.01])
    chunks.publish(chunk(ramp))
    probe.until(lambda: sent)
    points = sent[0].points
    assert (sent[0].joint_names, to_seconds(sent[0].header.stamp)) == (JOINTS, 0)
    assert np.array([point.positions for point in points]) == pytest.approx(ramp)
    assert [to_seconds(point.time_from_start) for point in points] == pytest.approx(np.arange(1, 201) / 20)
    assert not any(point.velocities for point in points)
    probe.call(Trigger, "tracker/stop")
    probe.until(lambda: len(sent[-1].points) == 1)


def test_the_arm_comes_to_rest_when_the_policy_dies(probe):
    probe = probe(tracker(hold_timeout=0.3), Process("sway_node"))
    arm, chunks = ToyArm(probe), probe.listen(Chunk, "chunk")
    probe.until(lambda: len(chunks) > 2 and arm.moving)
    probe.run.children["sway"].kill()
    probe.until(lambda: not arm.hear(round(RATE)).any())


def test_a_restarted_tracker_begins_an_episode_that_the_policy_has_not_seen(probe):
    probe = probe(tracker())
    requests = probe.listen(ChunkRequest, "chunk_request")
    ToyArm(probe)
    before = probe.until(lambda: requests)[0].episode
    probe.restart("tracker")
    restarted = probe.node.get_clock().now().nanoseconds * 1e-9
    probe.until(lambda: to_seconds(requests[-1].header.stamp) > restarted + 0.1)
    assert requests[-1].episode not in (0, before)


def test_a_policy_that_fails_stops_the_arm_at_once(probe):
    probe, arm, chunks = cruising(probe)
    chunks.publish(Chunk(failure="the camera is dark."))
    probe.until(lambda: "the camera is dark" in probe.log("tracker") and not arm.moving)


def test_an_arm_that_is_not_heard_and_commands_that_are_not_are_told_of(probe):
    wiring = {"commands": "mistyped/commands"}
    processes = replace(tracker(), remappings=wiring), Process("brake_node", remappings=wiring)
    probe = probe(Graph("test", processes, topics=("/mistyped/commands",)), record=True)
    probe.until(lambda: probe.node.count_subscribers("/mistyped/commands") == 2)
    probe.until(lambda: "no message has come on /joint_states" in probe.log("tracker"))
    ToyArm(probe).ready().publish(CRUISE)
    probe.until(lambda: "no controller listens to /mistyped/commands" in probe.log("tracker"))
