"""The planner clears a table, with the jaw on the arm. `--show-args` lists the settings."""

from typing import Literal

from launch import LaunchDescription
from pydantic import Field

from steadyhand_base.chunk import Kind
from steadyhand_lab.experiments.clearing import SHOWCASE, ClearSettings
from steadyhand_lab.graph.description import Graph
from steadyhand_lab.graph.glasses import glasses_graph
from steadyhand_lab.graph.launch_options import LaunchOptions
from steadyhand_lab.graph.launching import launch_description
from steadyhand_lab.graph.watching import with_cell_view
from steadyhand_lab.table_files import TableSource

WATCHED_PACE = 2.0


class Options(ClearSettings, TableSource, LaunchOptions):
    jaw: Literal["ideal", Kind] = Field("absolute", description=ClearSettings.model_fields["jaw"].description)
    numbers: str | None = Field(None, description=f"tables by number (default: {SHOWCASE})")
    pace: float | None = Field(
        None, ge=0, description="simulated seconds a second (default: 2 with rviz; otherwise 0, no limit)"
    )


def describe(options: Options) -> Graph:
    source = options if options.tables or options.numbers else TableSource(numbers=str(SHOWCASE))
    source.read()
    pace = WATCHED_PACE * options.rviz if options.pace is None else options.pace
    graph = glasses_graph(options, source, pace, report=True)
    watched = options.rviz or options.record or pace
    return with_cell_view(graph, options.jaw, options.rviz) if watched else graph


def generate_launch_description() -> LaunchDescription:
    return launch_description(Options, describe)
