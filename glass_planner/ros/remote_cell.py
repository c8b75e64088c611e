"""The `Cell` protocol over ROS: any node that keeps the contract in docs/glasses-on-ros.md."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from steadyhand import action, srv
from steadyhand.msg import PushPlan

from steadyhand_base.cell import BENCHMARK, CellFacts
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.push_fields import as_felt, push_fields
from steadyhand_base.pushing import Budget, Felt, Look, Push
from steadyhand_base.ros.actions import patience, until
from steadyhand_base.ros.peers import Peer
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.worker import Worker


class Cancelled(Exception):
    """The clearing was cancelled, and the cell is at rest."""


class RemoteCell:
    """Its methods block, so they are for the worker's thread. Each clearing starts with `begin`."""

    def __init__(self, node: ShellNode[Any], worker: Worker) -> None:
        self.facts = BENCHMARK
        self._node, self._worker = node, worker
        self._cancelled: Callable[[], bool] = lambda: False
        services = {"describe": srv.Describe, "look": srv.Look, "take": srv.Take}
        self._clients = {name: node.create_client(service, name) for name, service in services.items()}
        self._pusher = ActionClient(node, action.Push, "push")

    def begin(self, cancelled: Callable[[], bool]) -> Budget:
        """Wait for the cell, learn its facts, and return what is left of this table's budget."""
        self._cancelled = cancelled
        self._worker.wait(lambda: until(self._node, self._is_there, "the cell"), self._check_cancel)
        self._server = Peer(self._node, "push/_action/status", "the cell")
        described = self._call("describe", srv.Describe.Request())
        try:
            self.facts = CellFacts.parse(json.loads(described.facts or "{}"), "the cell's facts")
        except (ValueError, RecursionError) as error:
            raise SteadyhandError(f"the cell's facts are not JSON: {error}") from None
        budget = Budget(self.facts)
        budget.looks, budget.pushes = described.looks, Counter(described.pushed)
        return budget

    def look(self) -> Look:
        seen = self._call("look", srv.Look.Request())

        def column(name: str, dtype: type = float) -> np.ndarray:
            return np.array([getattr(glass, name) for glass in seen.glasses], dtype)

        xy = np.column_stack([column("x"), column("y")])
        sizes = column("height"), column("widest"), column("foot")
        return Look(seen.kind, column("id", int), column("standing", bool), xy, *sizes, seen.stray)

    def take(self, glass: int) -> None:
        self._call("take", srv.Take.Request(glass=int(glass)))

    def push(self, push: Push) -> Felt:
        self._check_cancel()
        goal = action.Push.Goal(plan=PushPlan(**push_fields(push)))
        handle = self._worker.wait(lambda: self._pusher.send_goal_async(goal), self._patience("push"))
        if not handle.accepted:
            raise SteadyhandError("the cell rejected a push.")
        stopping = False

        def relay_cancel() -> None:
            nonlocal stopping
            self._server.check()
            if self._cancelled() and not stopping:
                stopping = True
                self._worker.wait(handle.cancel_goal_async, self._server.check)

        try:
            answer = self._worker.wait(handle.get_result_async, relay_cancel)
        except SteadyhandError:  # This node is ending. A real jaw must not go on without it.
            handle.cancel_goal_async()
            raise
        if answer.status != GoalStatus.STATUS_SUCCEEDED:
            self._check_cancel()
            raise SteadyhandError(f"the cell gave up a push: {answer.result.error or 'it was cancelled.'}")
        felt = answer.result.felt
        if not np.isfinite([felt.touch_distance if felt.touched else 0, felt.peak_force, felt.pushed]).all():
            raise SteadyhandError("what the cell felt in a push holds a NaN or an infinity.")
        return as_felt(felt)

    def _call(self, name: str, request: Any) -> Any:
        self._check_cancel()
        response = self._worker.wait(lambda: self._clients[name].call_async(request), self._patience(name))
        if response.error:
            raise SteadyhandError(f"the cell's {name} failed: {response.error}")
        return response

    def _patience(self, name: str) -> Callable[[], None]:
        return patience(f"the cell did not answer {name}", [self._server])

    def _is_there(self) -> bool:
        return self._pusher.server_is_ready() and all(
            each.service_is_ready() for each in self._clients.values()
        )

    def _check_cancel(self) -> None:
        if self._cancelled():
            raise Cancelled
