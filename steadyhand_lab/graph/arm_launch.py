"""What the arm bench's launch files share."""

from typing import Any

from pydantic import create_model

from steadyhand_base.chunk import Kind
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph, by_namespace
from steadyhand_lab.graph.description import Graph
from steadyhand_lab.graph.launch_options import RunOptions
from steadyhand_lab.graph.launching import launch_description
from steadyhand_lab.graph.watching import with_view

WATCHED_PACE = 1.0
_TRIAL_FIELDS: dict[str, Any] = {
    name: (field.annotation, field)
    for name, field in Trial.model_fields.items()
    if name not in ("kind", "runs")
}


def arm_launch(name: str, *kinds: Kind) -> Any:
    """The launch description that runs these kinds of chunk side by side, on the same gusts."""

    def describe(options: Any) -> Graph:
        given = options.model_dump(include={*_TRIAL_FIELDS, "runs"})
        trials = by_namespace([Trial.parse(given | {"kind": kind}) for kind in kinds])
        pace = WATCHED_PACE * options.rviz if options.pace is None else options.pace
        graph = arm_graph(name, trials, options.lockstep, pace, report=True, composed=options.composed)
        watched = options.rviz or options.record or pace or not options.lockstep
        return with_view(graph, trials, options.rviz) if watched else graph

    return launch_description(create_model("ArmOptions", __base__=RunOptions, **_TRIAL_FIELDS), describe)
