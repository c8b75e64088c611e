"""The tracker's actions: FollowChunk, and FollowJointTrajectory where control_msgs is installed."""

import importlib.util
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rclpy.action.server import ServerGoalHandle
from steadyhand.action import FollowChunk

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.ros.actions import pause, serve
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.stamps import to_seconds
from tracker_controller.controller import Outdated
from tracker_controller.goal import End, Goal, Tolerances
from tracker_controller.intake import Offer, WrongJoints
from tracker_controller.ros.messages import chunk_offer, point_message, trajectory_offer
from tracker_controller.ros.realtime import RealTime

FEEDBACK_SECONDS = 0.02
_REFUSALS: dict[type[InputError], End] = {WrongJoints: "wrong_joints", Outdated: "outdated"}
_ERROR_CODES: dict[End, str] = {
    "reached": "SUCCESSFUL",
    "interrupted": "INVALID_GOAL",
    "invalid": "INVALID_GOAL",
    "wrong_joints": "INVALID_JOINTS",
    "outdated": "OLD_HEADER_TIMESTAMP",
    "off_path": "PATH_TOLERANCE_VIOLATED",
    "off_goal": "GOAL_TOLERANCE_VIOLATED",
}


class Goals:
    def __init__(self, node: ShellNode[Any], driver: RealTime) -> None:
        self._node = node
        self._driver = driver
        self._controller = driver.controller
        serve(node, FollowChunk, "follow_chunk", self._follow_chunk)
        if importlib.util.find_spec("control_msgs"):
            from control_msgs.action import FollowJointTrajectory

            self._standard = FollowJointTrajectory
            serve(node, FollowJointTrajectory, "~/follow_joint_trajectory", self._follow_trajectory)

    async def _follow_chunk(self, handle: ServerGoalHandle) -> FollowChunk.Result:
        def feedback(goal: Goal) -> FollowChunk.Feedback:
            return FollowChunk.Feedback(progress=goal.progress, error=goal.error.tolist())

        settings = self._controller.settings
        tolerances = Tolerances(math.inf, settings.goal_tolerance, settings.hold_timeout)
        _, message, error = await self._follow(
            handle, lambda: chunk_offer(handle.request.chunk), tolerances, feedback
        )
        return FollowChunk.Result(message=message, error=error)

    async def _follow_trajectory(self, handle: ServerGoalHandle) -> Any:
        request, settings, senses = handle.request, self._controller.settings, self._controller.senses

        def feedback(goal: Goal) -> Any:
            message = self._standard.Feedback(
                joint_names=settings.joints,
                desired=point_message(goal.target - senses.turns, goal.elapsed),
                actual=point_message(senses.pose - senses.turns, goal.elapsed),
                error=point_message(goal.error, goal.elapsed),
            )
            message.header.stamp = self._node.get_clock().now().to_msg()
            return message

        tolerances = Tolerances(
            _per_joint(request.path_tolerance, settings.joints, math.inf),
            _per_joint(request.goal_tolerance, settings.joints, settings.goal_tolerance),
            to_seconds(request.goal_time_tolerance) or settings.hold_timeout,
        )
        end, message, _ = await self._follow(
            handle, lambda: trajectory_offer(request.trajectory), tolerances, feedback
        )
        result = self._standard.Result
        return result(error_code=getattr(result, _ERROR_CODES[end]), error_string=message)

    async def _follow(
        self,
        handle: ServerGoalHandle,
        read: Callable[[], Offer],
        tolerances: Tolerances,
        feedback: Callable[[Goal], Any],
    ) -> tuple[End, str, list[float]]:
        """See a goal through to its final state. Returns how it ended, why, and the error left."""
        driver = self._driver
        try:
            goal = driver.goal = Goal(self._controller, driver.take(read()), tolerances)
        except InputError as error:
            handle.abort()
            return _REFUSALS.get(type(error), "invalid"), f"refused: {error}", []
        verdict = None
        while not verdict:
            await pause(self._node, FEEDBACK_SECONDS)
            if handle.is_cancel_requested and driver.goal is goal:
                driver.halt("cancelled.")
            verdict = goal.verdict() if driver.goal is goal else ("interrupted", driver.interruption)
            handle.publish_feedback(feedback(goal))
        end, message = verdict
        if end == "reached":
            driver.goal = None
            handle.succeed()
        else:
            if driver.goal is goal:
                driver.halt(message)
            (handle.canceled if handle.is_cancel_requested else handle.abort)()
        return end, message, goal.error.tolist()


def _per_joint(tolerances: Sequence[Any], joints: Sequence[str], default: float) -> Floats:
    """In a JointTolerance, zero asks for the default and a negative number for no limit."""
    given = {
        each.name: each.position if each.position > 0 else math.inf for each in tolerances if each.position
    }
    return np.array([given.get(name, default) for name in joints])
