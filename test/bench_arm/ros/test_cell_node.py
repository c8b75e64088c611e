import json
import math

import pytest
from action_msgs.msg import GoalStatus
from steadyhand.action import Push
from steadyhand.msg import CellState, PushPlan
from steadyhand.srv import Describe, LayTable, Look, Take

from bench_arm.cell.tables import numbered_table
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_lab.graph.description import Process

TABLE = numbered_table(0).model_dump(mode="json")
GLASS = TABLE["glasses"][0] | {"x": 0.45, "y": -0.26}
ALONE = json.dumps(TABLE | {"glasses": [GLASS]})


def eastward(x=GLASS["x"], **changes):
    plan = {"start": [x - GLASS["widest"] / 2 - 0.01, GLASS["y"]], "reach": 0.03, "travel": 0.02}
    return Push.Goal(plan=PushPlan(**plan | changes))


def test_a_cancelled_push_stops_backs_off_and_lifts_and_the_next_one_works(probe):
    graph = probe(Process("cell_node", {"pace": 1.0}))
    motion = graph.listen(CellState, "cell_motion", 10_000)
    graph.call(LayTable, "lay_table", LayTable.Request(table=ALONE))
    phases = []
    goal = graph.send_goal(Push, "push", eastward(travel=0.3), phases)
    graph.until(lambda: phases and phases[-1].phase == "push")
    assert "under way" in graph.call(Look, "look").error
    assert "under way" in graph.achieve(Push, "push", eastward()).result.error
    graph.result(goal.cancel_goal_async())
    graph.set_parameter("cell", "pace", 0.0)
    answer = graph.result(goal.get_result_async())

    assert answer.status == GoalStatus.STATUS_CANCELED
    assert 0 < answer.result.felt.pushed < 0.29
    graph.until(
        lambda: (
            motion[-1].happening == "lift"
            and motion[-1].jaw.position.z == pytest.approx(BENCHMARK.travel_height)
        )
    )
    assert list(dict.fromkeys(state.happening for state in motion))[-3:] == ["push", "retreat", "lift"]
    (seen,) = graph.call(Look, "look").glasses
    assert seen.x == pytest.approx(GLASS["x"] + answer.result.felt.pushed, abs=0.004)

    again = graph.achieve(Push, "push", eastward(seen.x))
    assert again.status == GoalStatus.STATUS_SUCCEEDED
    assert again.result.felt.pushed == pytest.approx(0.02)


def test_bad_calls_are_answered_with_their_cause_and_change_nothing(probe):
    graph = probe(Process("cell_node"))
    events = graph.listen(CellState, "cell_events", LOSSLESS)
    assert "no table is laid" in graph.call(Look, "look").error
    for text, cause in [
        ("ten", "neither a number nor JSON"),
        ("-1", "table is -1"),
        ('{"table": 1}', "missing"),
    ]:
        assert cause in graph.call(LayTable, "lay_table", LayTable.Request(table=text)).error
    assert graph.call(LayTable, "lay_table", LayTable.Request(table=ALONE)).round == 0
    assert "Choose from: [0]" in graph.call(Take, "take", Take.Request(glass=3)).error
    for goal, cause in [
        (eastward(glass=3), "glass 3"),
        (eastward(heading=math.nan), "heading"),
        (eastward(travel=-0.01), "travel"),
        (eastward(start=[0.1, 0.0]), "reach"),
    ]:
        answer = graph.achieve(Push, "push", goal)
        assert answer.status == GoalStatus.STATUS_ABORTED
        assert cause in answer.result.error
    assert not graph.call(Describe, "describe").pushed

    in_the_air = eastward(start=[0.55, -0.1], reach=0.001)
    errors = [graph.achieve(Push, "push", in_the_air).result.error for _ in range(5)]
    assert errors[:4] == [""] * 4
    assert "no push left" in errors[4]
    assert list(graph.call(Describe, "describe").pushed) == [0] * 4
    graph.call(Take, "take", Take.Request(glass=0))
    graph.until(lambda: events and events[-1].happening == "taken")
    assert [event.happening for event in events] == ["laid", *["pushed"] * 4, "taken"]
