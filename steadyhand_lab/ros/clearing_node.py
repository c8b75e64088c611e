"""Conducts the glass cell: lays each table, asks the planner to clear it, and keeps the score."""

from collections import defaultdict

from action_msgs.msg import GoalStatus
from pydantic import Field
from rclpy.action import ActionClient
from steadyhand.action import ClearTable
from steadyhand.msg import CellState
from steadyhand.srv import LayTable

from bench_arm.cell.score import outcome
from bench_arm.cell.tables import Table
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import achieve, answer, pause, until
from steadyhand_base.ros.peers import Peer
from steadyhand_base.ros.shell import run_node
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_lab.experiments.clearing import Cleared, ClearSettings
from steadyhand_lab.graph.glasses import hand_over
from steadyhand_lab.graph.ledger import Round
from steadyhand_lab.ros.conductor import Conductor, ConductorSettings
from steadyhand_lab.table_files import TableSource


class ClearingSettings(ConductorSettings, ClearSettings, TableSource):
    report: bool = Field(False, description="tell each decision, and write the results and the report")
    linger: float = Field(0.0, ge=0, description="how long each finished table stays in view [s]")


class ClearingNode(Conductor[ClearingSettings]):
    def __init__(self) -> None:
        super().__init__("clearing", ClearingSettings)
        self._rounds: defaultdict[int, Round] = defaultdict(Round)
        self._cell = self.create_client(LayTable, "lay_table")
        self._planner = ActionClient(self, ClearTable, "clear_table")
        self.create_subscription(CellState, "cell_events", self._on_event, LOSSLESS)

    async def conduct(self) -> None:
        settings, sources = self.settings, self.settings.read()
        await until(self, self._cell.service_is_ready, "the cell")
        await until(self, self._planner.server_is_ready, "the planner")
        cell, planner = Peer(self, "cell_events", "the cell"), Peer(self, "decisions", "the planner")
        tables = [await self._clear(source, cell, planner) for source in sources]
        if not settings.report:
            hand_over(settings.folder, tables)
            return
        from steadyhand_lab.reports.clearing import write_results

        described = settings.part(ClearSettings) | settings.part(TableSource)
        self.announce(f"Report: {write_results(settings.folder, described, tables)}")

    async def _clear(self, source: Table | int, cell: Peer, planner: Peer) -> Cleared:
        text = str(source) if isinstance(source, int) else source.model_dump_json()
        laid = await answer(self, self._cell.call_async(LayTable.Request(table=text)), cell)
        if laid.error:
            raise SteadyhandError(f"the cell refused a table: {laid.error}")
        ended = await achieve(self._planner, ClearTable.Goal(round=laid.round), planner, self._on_feedback)
        if ended.status != GoalStatus.STATUS_SUCCEEDED:
            raise SteadyhandError(f"the planner gave up: {ended.result.error or 'it was cancelled.'}")
        messages = self._rounds[laid.round]
        for decision in ended.result.decisions:
            messages.decided(decision)
        await until(self, lambda: messages.is_whole, "an event of the cell")
        cleared = self._rounds.pop(laid.round).cleared()
        racked = f"{cleared.fates.count('racked')} of {len(cleared.fates)} glasses racked"
        self.announce(f"table {cleared.table.table} is {outcome(cleared.fates)}: {racked}")
        if self.settings.linger:
            await pause(self, self.settings.linger)
        return cleared

    def _on_event(self, event: CellState) -> None:
        self._rounds[event.round].events.append(event)

    def _on_feedback(self, feedback: ClearTable.Feedback) -> None:
        decision = feedback.decision
        if self.settings.report and decision.kind in (decision.TAKE, decision.LANDED):
            self.announce(decision.explanation)
        elif self.settings.report and decision.kind == decision.REFUSE:
            self.announce(f"Leave glass {decision.glass}: {decision.explanation}.")


def main() -> int:
    return run_node(ClearingNode)
