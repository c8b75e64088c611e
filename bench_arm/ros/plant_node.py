"""The plant node: a simulated arm that runs the course, one goal a run."""

import math
import time
from typing import Any

import numpy as np
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.action import RunCourse

from bench_arm.node_settings import GAP_SECONDS, PlantNodeSettings
from bench_arm.plant import Plant, joint_names
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import serve, until
from steadyhand_base.ros.packing import command_values, state_stencil
from steadyhand_base.ros.peers import Peer, follow_from_now
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LOSSLESS, RELIABLE, to_stamp
from steadyhand_base.stamps import to_seconds

WATCH_SECONDS = 0.05
SILENCE_SECONDS = {True: 120.0, False: 1.0}  # with no command, before a run is given up; by lockstep


class PlantNode(ShellNode[PlantNodeSettings]):
    live = frozenset({"pace"})

    def __init__(self, host: ShellNode[Any] | None = None) -> None:
        super().__init__("plant", PlantNodeSettings, host)
        course, lockstep = self.settings.course, self.settings.lockstep
        self._goal: ServerGoalHandle | None = None
        self._now = self._due = 0.0
        self._state = state_stencil(joint_names(course.joints))
        self._states = self.create_publisher(JointState, "joint_states", LOSSLESS if lockstep else RELIABLE)
        if lockstep:
            follow_from_now(self, Float64MultiArray, "commands", self._on_command)
        else:
            self.create_subscription(Float64MultiArray, "commands", self._on_command, RELIABLE, raw=True)
            self.create_timer(course.dt, self._advance)
        self.create_timer(WATCH_SECONDS, self._watch)
        serve(self, RunCourse, "run_course", self._run)

    async def _run(self, goal: ServerGoalHandle) -> RunCourse.Result:
        commands = self.resolve_topic_name("commands")
        try:
            await until(self, lambda: self.count_publishers(commands), "the tracker")
            if self._goal:
                raise SteadyhandError("another run is under way.")
        except SteadyhandError as error:
            goal.abort()
            return RunCourse.Result(message=str(error))
        settings, index = self.settings, goal.request.run
        self._goal, self._over, self._heard = goal, Future(), time.monotonic()
        self._plant = Plant.at_start(settings, settings.course, settings.seed, range(index, index + 1))
        self._poses = [self._plant.pose]
        self._command = np.zeros_like(self._plant.pose)
        self._cancelled = False
        self._tracker = Peer(self, "commands", "the tracker")
        self._located_at, self._leeway = self._plant.pose[0], 0.0
        self._start = max(to_seconds(goal.request.start), self._now + GAP_SECONDS)
        if not settings.lockstep:
            self._start = self.get_clock().now().nanoseconds * 1e-9
        self._publish()
        result = await self._over
        (goal.canceled if goal.is_cancel_requested else goal.abort if result.message else goal.succeed)()
        return result

    def _on_command(self, data: bytes) -> None:
        if not self._goal:
            return
        values = command_values(data)
        if len(values) != self.settings.course.joints or not math.isfinite(sum(values)):
            self._end(f"a command is not {self.settings.course.joints} finite numbers.")
            return
        self._command, self._heard = np.array([values]), time.monotonic()
        if self.settings.lockstep:
            self._advance()

    def _advance(self) -> None:
        # In lock-step a run ends only once its last state is answered, so no command is left in flight.
        if not self._goal:
            return
        course, pace = self.settings.course, self.settings.pace
        if self._cancelled:
            self._end("cancelled.")
        elif self._arrived:
            self._end("")
        else:
            if pace and self.settings.lockstep:
                self._due = max(self._due + course.dt / pace, time.monotonic())
                time.sleep(max(0.0, self._due - time.monotonic()))
            self._poses.append(self._plant.step(self._command))
            self._publish()

    def _publish(self) -> None:
        course = self.settings.course
        self._now = self._start + (len(self._poses) - 1) * course.dt
        angles = self._plant.pose[0].tolist()
        self._states.publish(self._state.fill(self._now, angles))
        # Worked out now, while the tracker is busy with the state.
        self._arrived = len(self._poses) > course.steps or self._on_the_mat(angles)

    def _on_the_mat(self, angles: list[float]) -> bool:
        """The cup is located only once the joints have turned far enough to have brought it there."""
        if math.dist(angles, self._located_at) < self._leeway:
            return False
        course = self.settings.course
        lever = sum(course.links) * math.sqrt(course.joints)  # no radian of turning moves the cup further
        self._located_at = angles
        self._leeway = (course.finish - float(course.cup(self._plant.pose)[0][0])) / lever
        return bool(course.finished(self._plant.pose)[0])

    def _watch(self) -> None:
        if not self._goal:
            return
        self._cancelled = self._goal.is_cancel_requested
        self._goal.publish_feedback(RunCourse.Feedback(step=len(self._poses) - 1, stamp=to_stamp(self._now)))
        silence = time.monotonic() - self._heard
        if silence > (patience := SILENCE_SECONDS[self.settings.lockstep]):
            self._end(f"no command came for {patience:g} s. Are the tracker and the policy running?")
        elif silence > WATCH_SECONDS and self.settings.lockstep:
            try:
                self._tracker.check()
            except SteadyhandError as error:
                self._end(str(error))

    def _end(self, fault: str) -> None:
        positions = np.ravel(self._poses).tolist()
        self._goal = None
        self._over.set_result(
            RunCourse.Result(message=fault, start=to_stamp(self._start), positions=positions)
        )


def main() -> int:
    return run_node(PlantNode)
