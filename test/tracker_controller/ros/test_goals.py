import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from steadyhand.action import FollowChunk
from toy_arm import JOINTS, ToyArm, chunk, tracker
from trajectory_msgs.msg import JointTrajectory

from tracker_controller.ros.messages import point_message


def test_goals_are_refused_cancelled_taken_over_and_reached(probe):
    probe = probe(tracker())
    arm = ToyArm(probe)
    arm.ready()

    def send(message, feedback=None):
        return probe.send_goal(FollowChunk, "follow_chunk", FollowChunk.Goal(chunk=message), feedback)

    refused = probe.result(send(chunk([[0.0, np.nan]])).get_result_async())
    assert refused.status == GoalStatus.STATUS_ABORTED
    assert "wrist is nan" in refused.result.message

    cruise, feedback = chunk(np.full((2000, 2), 0.02), "velocity"), []
    handle = send(cruise, feedback)
    probe.until(lambda: arm.moving and feedback and feedback[-1].progress > 0)
    handle.cancel_goal_async()
    assert probe.result(handle.get_result_async()).status == GoalStatus.STATUS_CANCELED
    probe.until(lambda: not arm.moving)

    overtaken = send(cruise).get_result_async()
    reached = probe.result(send(chunk(np.linspace([0, 0], [0.2, -0.1], 10))).get_result_async())
    assert probe.result(overtaken).result.message == "a later chunk took over."
    assert reached.status == GoalStatus.STATUS_SUCCEEDED
    probe.until(lambda: np.allclose(arm.pose, [0.2, -0.1], atol=0.01))


def test_follow_joint_trajectory_keeps_to_the_standard_codes(probe):
    action = pytest.importorskip(
        "control_msgs.action", reason="control_msgs is not installed"
    ).FollowJointTrajectory
    from control_msgs.msg import JointTolerance

    probe = probe(tracker())
    arm, feedback = ToyArm(probe), []
    arm.ready()

    def follow(target, names=JOINTS, seconds=0.4, **more):
        trajectory = JointTrajectory(joint_names=names, points=[point_message(np.array(target), seconds)])
        goal = action.Goal(trajectory=trajectory, **more)
        return probe.achieve(action, "tracker/follow_joint_trajectory", goal, feedback).result.error_code

    assert follow([0.1, 0.2]) == action.Result.SUCCESSFUL
    assert list(feedback[-1].desired.positions) == pytest.approx([0.1, 0.2], abs=0.05)
    assert follow([0.1, 0.2], names=["shoulder", "elbow"]) == action.Result.INVALID_JOINTS
    assert follow([0.1, 45.0]) == action.Result.INVALID_GOAL
    arm.obeys = False
    tight = [JointTolerance(name="wrist", position=0.05)]
    assert follow([0.1, 3.0], seconds=20, path_tolerance=tight) == action.Result.PATH_TOLERANCE_VIOLATED
    brief = point_message(np.zeros(2), 0.1).time_from_start
    assert follow([0.1, 0.5], goal_time_tolerance=brief) == action.Result.GOAL_TOLERANCE_VIOLATED
    probe.until(lambda: not arm.moving)
