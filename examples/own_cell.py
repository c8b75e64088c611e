"""The least that a cell needs for the planner node: Describe, Look, Take and Push.

Its glasses are entries of a dictionary, and slide straight ahead. Put your camera, gripper and arm
in their place. docs/glasses-on-ros.md gives the contract.
"""

import json
import math
import os
from contextlib import suppress

import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node
from steadyhand.action import Push
from steadyhand.msg import Felt, SeenGlass
from steadyhand.srv import Describe, Look, Take

from steadyhand_base.discovery import discovery_environment

WIDTH, FOOT, HEIGHT, JAW_WIDTH = 0.08, 0.076, 0.155, 0.027


class OwnCell(Node):
    def __init__(self) -> None:
        super().__init__("own_cell")
        self.glasses = {7: (0.45, -0.26), 12: (0.55, -0.25), 30: (0.36, -0.12)}
        self.create_service(Describe, "describe", self.describe)
        self.create_service(Look, "look", self.look)
        self.create_service(Take, "take", self.take)
        # A group of its own and a second thread let a request to cancel in while the arm moves.
        accept = {"cancel_callback": lambda _goal: CancelResponse.ACCEPT}
        ActionServer(self, Push, "push", self.push, callback_group=ReentrantCallbackGroup(), **accept)

    def describe(self, _request: Describe.Request, _response: Describe.Response) -> Describe.Response:
        return Describe.Response(facts=json.dumps({"looks_per_table": 80}))

    def look(self, _request: Look.Request, _response: Look.Response) -> Look.Response:
        seen = [
            SeenGlass(id=glass, standing=True, x=x, y=y, height=HEIGHT, widest=WIDTH, foot=FOOT)
            for glass, (x, y) in self.glasses.items()
        ]
        return Look.Response(kind="straight_glass", glasses=seen)

    def take(self, request: Take.Request, _response: Take.Response) -> Take.Response:
        if self.glasses.pop(request.glass, None) is None:
            return Take.Response(error=f"glass {request.glass} is not on the table.")
        return Take.Response()

    def push(self, goal: ServerGoalHandle) -> Push.Result:
        plan = goal.request.plan
        if goal.is_cancel_requested:  # Check this while your arm moves, too. Then back off and lift.
            goal.canceled()
            return Push.Result()
        (x, y), cos, sin = self.glasses[plan.glass], math.cos(plan.heading), math.sin(plan.heading)
        east, north = x - plan.start[0], y - plan.start[1]
        aside = min(max(abs(north * cos - east * sin) - JAW_WIDTH / 2, 0), WIDTH / 2)
        touch = east * cos + north * sin - math.sqrt((WIDTH / 2) ** 2 - aside**2)
        self.glasses[plan.glass] = x + plan.travel * cos, y + plan.travel * sin
        goal.succeed()
        return Push.Result(felt=Felt(touched=True, touch_distance=touch, peak_force=1.0, pushed=plan.travel))


if __name__ == "__main__":
    os.environ.update(discovery_environment())  # This machine only, unless STEADYHAND_DISCOVERY says more.
    rclpy.init()
    executor = MultiThreadedExecutor(num_threads=2)
    executor.add_node(OwnCell())
    with suppress(KeyboardInterrupt):
        while rclpy.ok():
            executor.spin_once(timeout_sec=0.5)  # With no timeout, rclpy can sleep through SIGTERM.
