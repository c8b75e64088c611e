"""The cell node: the simulated table behind the Describe, Look, Take and Push contract."""

import json
import time
from collections.abc import Callable
from typing import Any

from rclpy.action.server import ServerGoalHandle
from steadyhand.action import Push
from steadyhand.msg import CellState, Felt, SeenGlass
from steadyhand.srv import Describe, LayTable, Look, Take

from bench_arm.cell.carried import CarriedJaw
from bench_arm.cell.motion import WATCH_PERIOD, Phase
from bench_arm.cell.node_settings import CellNodeSettings
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import Table, numbered_table
from bench_arm.ros.cell_driver import GraphDriver
from bench_arm.ros.cell_truth import Truth
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.push_fields import as_push, felt_fields
from steadyhand_base.ros.actions import serve
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.worker import POLL_SECONDS, Worker

LINGER_SECONDS = 1.5
"""In a paced run, the simulated time for which a new table or a take stays in view."""
LONGEST_LINGER = 3.0


class CellNode(ShellNode[CellNodeSettings]):
    live = frozenset({"pace"})

    def __init__(self) -> None:
        super().__init__("cell", CellNodeSettings)
        self._worker, self._truth = Worker(self), Truth(self)
        self._driver = GraphDriver(self, self._worker, self._truth) if self.settings.carried else None
        self._cell: SimulatedCell | None = None
        if self.settings.table is not None:
            self._lay(numbered_table(self.settings.table))
        self._offer(LayTable, "lay_table", self._on_lay)
        self._offer(Describe, "describe", self._on_describe)
        self._offer(Look, "look", self._on_look)
        self._offer(Take, "take", self._on_take)
        serve(self, Push, "push", self._on_push)

    def close(self) -> None:
        self._worker.close()

    def _offer(self, service: Any, name: str, answer: Callable[[Any], dict[str, Any]]) -> None:
        def respond(request: Any, _response: Any) -> Any:
            try:
                return service.Response(**answer(request))
            except SteadyhandError as error:
                return service.Response(error=str(error))

        self.create_service(service, name, respond)

    def _require_rest(self) -> None:
        if self._worker.busy:
            raise SteadyhandError("a push is under way.")

    def _idle_cell(self) -> SimulatedCell:
        self._require_rest()
        if self._cell is None:
            raise SteadyhandError("no table is laid. Call lay_table, or set the parameter table.")
        return self._cell

    def _lay(self, table: Table) -> None:
        settings, jaw = self.settings, None
        if self._driver:
            jaw = CarriedJaw(settings, self._driver, settings.stray, settings.seed, table.table)
        self._cell = SimulatedCell(table, settings.seed, settings, jaw)
        self._truth.laid(self._cell)

    def _linger(self) -> None:
        if self.settings.pace:
            self._wait_until(time.monotonic() + min(LINGER_SECONDS / self.settings.pace, LONGEST_LINGER))

    def _wait_until(self, due: float) -> None:
        while not self.finished and (left := due - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))

    def _on_lay(self, request: LayTable.Request) -> dict[str, Any]:
        self._require_rest()
        try:
            given = json.loads(request.table)
        except (ValueError, RecursionError):
            raise InputError("table is neither a number nor JSON.") from None
        self._lay(numbered_table(given) if type(given) is int and given >= 0 else Table.parse(given, "table"))
        self._linger()
        return {"round": self._truth.round}

    def _on_describe(self, _request: Describe.Request) -> dict[str, Any]:
        cell = self._idle_cell()
        pushed = list(cell.budget.pushes.elements())
        return {"facts": cell.facts.model_dump_json(), "looks": cell.budget.looks, "pushed": pushed}

    def _on_look(self, _request: Look.Request) -> dict[str, Any]:
        look = self._idle_cell().look()
        columns = {"id": look.ids, "x": look.xy[:, 0], "y": look.xy[:, 1]}
        columns |= {name: getattr(look, name) for name in ("standing", "height", "widest", "foot")}
        glasses = [
            SeenGlass(**{name: column[row].item() for name, column in columns.items()})
            for row in range(len(look.ids))
        ]
        return {"kind": look.kind, "glasses": glasses, "stray": look.stray}

    def _on_take(self, request: Take.Request) -> dict[str, Any]:
        cell = self._idle_cell()
        cell.take(request.glass)
        self._truth.settled(cell, CellState.TAKEN, glass=request.glass)
        self._linger()
        return {}

    async def _on_push(self, goal: ServerGoalHandle) -> Push.Result:
        try:
            cell = self._idle_cell()
            felt = await self._worker.run(lambda: self._push(cell, goal))
        except SteadyhandError as error:
            goal.abort()
            return Push.Result(error=str(error))
        (goal.canceled if goal.is_cancel_requested else goal.succeed)()
        return Push.Result(felt=felt)

    def _push(self, cell: SimulatedCell, goal: ServerGoalHandle) -> Felt:
        push, told, due = as_push(goal.request.plan), "", time.monotonic()

        def watch(phase: Phase) -> bool:
            nonlocal told, due
            self._worker.check()
            self._truth.moved(cell, phase, push.glass)
            if phase != told:
                told = phase
                goal.publish_feedback(Push.Feedback(phase=phase))
            if pace := self.settings.pace:
                due = max(due + WATCH_PERIOD / pace, time.monotonic())
                self._wait_until(due)
            return not goal.is_cancel_requested

        states = len(cell.history)
        try:
            return Felt(**felt_fields(cell.push(push, watch)))
        finally:
            if len(cell.history) > states:
                self._truth.settled(cell, CellState.PUSHED, glass=push.glass)


def main() -> int:
    return run_node(CellNode)
