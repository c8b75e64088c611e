"""The planner node: clears a table for each goal, and explains every decision."""

import math
from typing import Any

from rclpy.action.server import ServerGoalHandle
from steadyhand.action import ClearTable
from steadyhand.msg import Decision, Felt, PushPlan

from glass_planner.decisions import Action, Choice
from glass_planner.explaining import action_fields, explain
from glass_planner.loop import clear_table
from glass_planner.ros.remote_cell import Cancelled, RemoteCell
from glass_planner.settings import PlannerSettings, planner_factory
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.push_fields import felt_fields, push_fields
from steadyhand_base.ros.actions import serve
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_base.ros.worker import Worker

_UNSET = {"spare": math.nan, "topple_chance": math.nan, "predicted": [math.nan] * 2, "landed": [math.nan] * 2}


class PlannerNode(ShellNode[PlannerSettings]):
    def __init__(self) -> None:
        super().__init__("planner", PlannerSettings)
        self._new_planner = planner_factory(self.settings)
        self._worker = Worker(self)
        self._cell = RemoteCell(self, self._worker)
        self._decisions = self.create_publisher(Decision, "decisions", LOSSLESS)
        serve(self, ClearTable, "clear_table", self._on_goal)

    def close(self) -> None:
        self._worker.close()

    async def _on_goal(self, goal: ServerGoalHandle) -> ClearTable.Result:
        if self._worker.busy:
            result = ClearTable.Result(error="another clearing is under way.")
        else:
            result = await self._worker.run(lambda: self._clear(goal))
        (goal.canceled if goal.is_cancel_requested else goal.abort if result.error else goal.succeed)()
        return result

    def _clear(self, goal: ServerGoalHandle) -> ClearTable.Result:
        result = ClearTable.Result()

        def tell(**fields: Any) -> None:
            self._worker.check()
            decision = Decision(round=goal.request.round, **_UNSET | fields)
            result.decisions.append(decision)
            self._decisions.publish(decision)
            goal.publish_feedback(ClearTable.Feedback(decision=decision))

        try:
            budget = self._cell.begin(lambda: goal.is_cancel_requested)
            planner = self._new_planner(self._cell.facts)
            clearing = clear_table(self._cell, planner, lambda action: tell(**_fields(action)), budget)
        except Cancelled:
            tell(kind=Decision.END, explanation="the clearing was cancelled")
        except SteadyhandError as error:
            result.error = str(error)
            tell(kind=Decision.END, explanation=result.error)
        else:
            for glass, reason in clearing.refusals.items():
                tell(kind=Decision.REFUSE, glass=int(glass), explanation=reason)
            tell(kind=Decision.END, looks=clearing.looks, thinking=clearing.thinking)
        return result


def _fields(action: Action) -> dict[str, Any]:
    fields = action_fields(action) | {"explanation": explain(action)}
    if isinstance(action, Choice):
        fields["plan"] = PushPlan(**push_fields(action.push))
        fields["felt"] = Felt(**felt_fields(action.felt)) if action.felt else Felt()
    return fields


def main() -> int:
    return run_node(PlannerNode)
