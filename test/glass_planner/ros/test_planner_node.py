import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus
from rclpy.action import ActionServer
from steadyhand.action import ClearTable, Push
from steadyhand.msg import CellState, Felt, SeenGlass
from steadyhand.srv import Describe, LayTable, Look, Take

from steadyhand_base.cell import BENCHMARK
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_lab.experiments.clearing import ClearSettings
from steadyhand_lab.graph.description import Process
from steadyhand_lab.graph.glasses import cell_processes
from steadyhand_lab.graph.ledger import sort_rounds

EXAMPLE = Path(__file__).parents[3] / "examples" / "own_cell.py"
NUDGE = Process("planner_node", {"planner": "nudge"})


def clear(graph, feedback=None):
    return graph.achieve(ClearTable, "clear_table", ClearTable.Goal(), feedback)


def of_kind(kind, decisions):
    return [each for each in decisions if each.kind == kind]


@pytest.mark.parametrize("planner", ["nudge", "default"])
def test_the_planner_clears_a_cell_that_only_keeps_the_contract(probe, planner):
    graph = probe(Process("planner_node", {"planner": planner}))
    cell = subprocess.Popen(
        [sys.executable, EXAMPLE], env=os.environ | {"ROS_DOMAIN_ID": str(graph.run.domain)}
    )
    try:
        answer = clear(graph)
        left = graph.call(Look, "look").glasses
    finally:
        cell.terminate()
        cell.wait()
    decisions = answer.result.decisions
    assert (answer.status, answer.result.error) == (GoalStatus.STATUS_SUCCEEDED, "")
    assert not left, decisions[-2].explanation
    assert sorted(each.glass for each in of_kind("take", decisions)) == [7, 12, 30]
    assert 0 < decisions[-1].looks <= 80
    assert of_kind("landed", decisions)
    for push in of_kind("landed", decisions):
        assert 0 <= sum(push.vetoed) < push.candidates
        assert all(
            f"{count} {veto}" in push.explanation
            for veto, count in zip(push.vetoes, push.vetoed, strict=True)
            if count
        )
        assert (
            f"{1000 * math.dist(push.predicted, push.landed):.1f} mm from its predicted" in push.explanation
        )


def test_a_faulty_cell_gets_a_reason_and_no_more_pushes(probe):
    graph = probe(NUDGE)
    pushes, cell = [], {"facts": "", "x": 0.55, "error": ""}

    def look(*_):
        sizes = {"standing": True, "y": -0.26, "height": 0.13, "widest": 0.08, "foot": 0.076}
        glasses = [SeenGlass(id=0, x=0.45, **sizes), SeenGlass(id=1, x=cell["x"], **sizes)]
        return Look.Response(kind="straight_glass", glasses=glasses, error=cell["error"])

    def push(goal):
        pushes.append(goal.request.plan)
        goal.succeed()
        return Push.Result(felt=Felt(touched=True, touch_distance=math.nan))

    graph.node.create_service(Describe, "describe", lambda *_: Describe.Response(facts=cell["facts"]))
    graph.node.create_service(Look, "look", look)
    graph.node.create_service(Take, "take", lambda *_: Take.Response())
    ActionServer(graph.node, Push, "push", push)

    cell["x"] = math.nan
    answer = clear(graph)
    assert answer.status == GoalStatus.STATUS_SUCCEEDED
    assert ["NaN" in each.explanation for each in of_kind("refuse", answer.result.decisions)] == [True, True]

    for fault, cause in [
        ({"x": 0.55, "error": "the lens is covered."}, "the lens is covered"),
        ({"error": "", "facts": "{"}, "not JSON"),
        ({"facts": '{"zones": 1}'}, '"zones" is not a key'),
    ]:
        cell.update(fault)
        answer = clear(graph)
        assert answer.status == GoalStatus.STATUS_ABORTED
        assert cause in answer.result.error
    assert not pushes

    cell["facts"] = ""
    assert "NaN" in clear(graph).result.error
    assert len(pushes) == 1


def test_a_cancelled_clearing_lifts_the_jaw_and_the_next_goal_finishes_the_table(probe):
    graph = probe(*cell_processes(ClearSettings(planner="nudge", jaw="absolute")))
    events = graph.listen(CellState, "cell_events", LOSSLESS)
    motion = graph.listen(CellState, "cell_motion", 10_000)
    assert not graph.call(LayTable, "lay_table", LayTable.Request(table="4")).error
    assert graph.set_parameter("cell", "pace", 0.5).successful
    feedback = []
    goal = graph.send_goal(ClearTable, "clear_table", ClearTable.Goal(), feedback)
    graph.until(lambda: any(state.happening == "feel" for state in motion))
    assert "another clearing" in clear(graph).result.error
    graph.result(goal.cancel_goal_async())
    assert graph.set_parameter("cell", "pace", 0.0).successful
    cancelled = graph.result(goal.get_result_async())

    assert cancelled.status == GoalStatus.STATUS_CANCELED
    assert [each.kind for each in cancelled.result.decisions] == ["push", "end"]
    graph.until(lambda: [each.decision.kind for each in feedback[:1]] == ["push"])
    graph.until(
        lambda: (
            motion[-1].happening == "lift"
            and motion[-1].jaw.position.z == pytest.approx(BENCHMARK.travel_height)
        )
    )

    finished = clear(graph)
    assert finished.status == GoalStatus.STATUS_SUCCEEDED
    decisions = [*cancelled.result.decisions, *finished.result.decisions]
    graph.until(lambda: sort_rounds(events, decisions)[0].is_whole)
    assert set(sort_rounds(events, decisions)[0].cleared().fates) == {"racked"}


def test_a_planner_that_is_stopped_cancels_its_push(probe):
    graph = probe(*cell_processes(ClearSettings(planner="nudge")))
    motion = graph.listen(CellState, "cell_motion", 10_000)
    graph.call(LayTable, "lay_table", LayTable.Request(table="4"))
    graph.set_parameter("cell", "pace", 0.05)
    graph.send_goal(ClearTable, "clear_table", ClearTable.Goal())
    graph.until(lambda: len(motion) > 1)
    graph.run.children["planner"].terminate()
    graph.until(lambda: graph.run.children["planner"].poll() is not None)
    graph.set_parameter("cell", "pace", 0.0)
    graph.until(lambda: motion[-1].happening == "lift")
    assert {state.happening for state in motion} == {"descend", "lift"}
