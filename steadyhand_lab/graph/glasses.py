"""The glass cell as a graph: a cell and a planner, and a stroke policy and a tracker for the arm."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from bench_arm.cell.node_settings import CellNodeSettings
from glass_planner.settings import PlannerSettings
from steadyhand_base.storage import write_text
from steadyhand_lab.experiments.clearing import Cleared, ClearSettings
from steadyhand_lab.experiments.jaws import JawSettings, stray
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import TOPICS, tracker_settings
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.supervisor import run_graph
from steadyhand_lab.progress import progress
from steadyhand_lab.table_files import TableSource

LINGER_SECONDS = 3.0
_HANDOVER = ".cleared.json"
"""From the conductor to the command that started it, which removes it."""
_TABLES = TypeAdapter(list[Cleared])


def cell_processes(settings: ClearSettings, pace: float = 0.0) -> tuple[Process, ...]:
    """The simulated cell and its planner, waiting for a table and a goal."""
    carried = settings.jaw != "ideal"
    cell = settings.part(CellNodeSettings) | {"carried": carried, "stray": stray(settings), "pace": pace}
    processes = Process("planner_node", settings.part(PlannerSettings)), Process("cell_node", cell)
    if not carried:
        return processes
    arm = Trial.parse(settings.model_dump(include=set(JawSettings.model_fields) - {"jaw"}))
    tracker = Process("tracker_node", tracker_settings(arm, lockstep=True))
    return *processes, Process("stroke_node", {"kind": settings.jaw}), tracker


def glasses_graph(
    settings: ClearSettings, source: TableSource, pace: float = 0.0, report: bool = False
) -> Graph:
    """Clears the tables one after another. With `report`, the conductor writes the results and the page."""
    described = settings.part(ClearSettings) | source.part(TableSource)
    conductor = Process(
        "clearing_node", described | {"report": report, "linger": LINGER_SECONDS * (pace > 0)}, leads=True
    )
    topics = [
        "clock",
        "cell_events",
        "cell_motion",
        "decisions",
        *(TOPICS if settings.jaw != "ideal" else ()),
    ]
    processes = (*cell_processes(settings, pace), conductor)
    return Graph("glasses", processes, tuple(f"/{topic}" for topic in topics), described)


def run_glasses(settings: ClearSettings, source: TableSource, folder: Path) -> list[Cleared]:
    """Clear tables over ROS, and record the run in `folder`."""
    for _ in progress(
        run_graph(glasses_graph(settings, source), folder), "tables over ROS", len(source.read())
    ):
        pass
    tables = _TABLES.validate_json((folder / _HANDOVER).read_bytes())
    (folder / _HANDOVER).unlink()
    return tables


def hand_over(folder: Path, tables: Sequence[Cleared]) -> None:
    write_text(folder / _HANDOVER, _TABLES.dump_json(list(tables)).decode())
