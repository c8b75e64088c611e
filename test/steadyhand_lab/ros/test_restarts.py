"""The recorder and each node of the lock-step graphs are killed and started again, as by a user's launcher.

A probe takes a killed server for ready for 20 s, and a call to it is lost. So a new probe calls the next.
"""

import json

import numpy as np
import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from probing import Probe
from sensor_msgs.msg import JointState
from steadyhand.action import ClearTable, RunCourse
from steadyhand.msg import CellState, Decision
from steadyhand.srv import LayTable
from toy_arm import ToyArm, tracker
from visualization_msgs.msg import MarkerArray

from steadyhand_base.errors import InputError
from steadyhand_base.ros.wire import LATCHED, LOSSLESS
from steadyhand_lab.experiments.clearing import ClearSettings, clear_one
from steadyhand_lab.experiments.simulation import drive
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph, load_traces
from steadyhand_lab.graph.description import Graph
from steadyhand_lab.graph.glasses import cell_processes, glasses_graph
from steadyhand_lab.graph.watching import with_cell_view, with_view
from steadyhand_lab.logs.bag import read_bag
from steadyhand_lab.table_files import TableSource

TRIAL = Trial(runs=1)
TABLE = LayTable.Request(table="6")
CARRIED = ClearSettings(planner="nudge", jaw="absolute")


def assert_as_in_batch(answer):
    assert answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result.message
    assert_moved_as_in_batch(np.reshape(answer.result.positions, (-1, 2)))


def assert_moved_as_in_batch(poses):
    (batch,) = drive(TRIAL.new_plant(range(1)), [TRIAL])
    assert poses == pytest.approx(batch.poses[: len(poses), 0], abs=1e-6)


def assert_draws_after_a_restart(graph, label, group):
    graph.restart(label)
    heard = graph.listen(MarkerArray, "markers")
    graph.until(lambda: any(marker.ns == group for each in heard for marker in each.markers))


def assert_ends_well(graph, label):
    """A conductor that has ended is started once more."""
    graph.run.start(graph.run.processes[label])
    graph.until(lambda: graph.run.children[label].poll() is not None)
    assert graph.run.children[label].returncode == 0, graph.log(label)


def test_a_run_goes_on_exactly_or_names_the_node_and_the_next_is_right(probe):
    graph = probe(*(each for each in arm_graph("test", {"arm": TRIAL}).processes if not each.leads))

    def run_with_a_restart_of(label):
        graph.set_parameter("arm/plant", "pace", 0.5)
        steps = []
        ended = graph.send_goal(RunCourse, "arm/run_course", RunCourse.Goal(), steps).get_result_async()
        graph.until(lambda: steps and steps[-1].step > 2)
        graph.restart(label)
        graph.set_parameter("arm/plant", "pace", 0.0)
        return graph.result(ended)

    assert_as_in_batch(run_with_a_restart_of("arm/policy"))
    assert run_with_a_restart_of("arm/tracker").result.message == "the tracker was restarted."
    assert_as_in_batch(graph.achieve(RunCourse, "arm/run_course", RunCourse.Goal()))


@pytest.mark.parametrize("label", ["arm/plant", "arm/arm"])
def test_a_restarted_plant_ends_the_experiment_and_takes_no_old_command(probe, label):
    graph = probe(arm_graph("test", {"arm": Trial(runs=1000)}, pace=5.0, composed=label == "arm/arm"))
    states = graph.listen(JointState, "arm/joint_states")
    graph.until(lambda: len(states) > 20)
    graph.restart(label)
    assert graph.until(graph.run.children["course"].poll) == 1
    assert "error: arm/plant was restarted." in graph.log("course")
    with Probe(graph.run) as newcomer:
        assert_as_in_batch(newcomer.achieve(RunCourse, "arm/run_course", RunCourse.Goal()))


def test_a_clearing_names_the_node_and_the_next_goal_clears_the_table(probe):
    graph = probe(*cell_processes(CARRIED))
    motion = graph.listen(CellState, "cell_motion", 10_000)

    for label, name in {"tracker": "tracker", "stroke": "stroke policy", "cell": "cell"}.items():
        graph.set_parameter("cell", "pace", 0.0)
        assert not graph.call(LayTable, "lay_table", TABLE).error
        graph.set_parameter("cell", "pace", 0.2)
        pushes = len(motion)
        ended = graph.send_goal(ClearTable, "clear_table", ClearTable.Goal()).get_result_async()
        graph.until(lambda pushes=pushes: len(motion) > pushes + 2)
        graph.restart(label)
        assert f"the {name} was restarted." in graph.result(ended).result.error
    with Probe(graph.run) as newcomer:
        assert not newcomer.call(LayTable, "lay_table", TABLE).error
    answer = graph.achieve(ClearTable, "clear_table", ClearTable.Goal())
    assert answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result.error
    assert {"landed", "take", "end"} <= {each.kind for each in answer.result.decisions}


def test_a_restarted_planner_ends_the_experiment_and_the_jaw_is_lifted(probe):
    graph = probe(glasses_graph(ClearSettings(planner="nudge"), TableSource(numbers="4"), pace=2.0))
    events = graph.listen(CellState, "cell_events", LOSSLESS)
    motion = graph.listen(CellState, "cell_motion", 10_000)
    graph.until(lambda: motion)
    graph.restart("planner")
    assert graph.until(graph.run.children["clearing"].poll) == 1
    assert "error: the planner was restarted." in graph.log("clearing")
    graph.until(lambda: events and (events[-1].happening, motion[-1].happening) == ("pushed", "lift"))


def test_a_restarted_course_node_is_refused_while_the_old_run_lasts_and_then_gets_it_right(probe, tmp_path):
    graph = probe(with_view(arm_graph("test", {"arm": TRIAL}, pace=0.1), {"arm": TRIAL}, rviz=False))
    goals = graph.listen(GoalStatusArray, "arm/run_course/_action/status", LATCHED)
    states = graph.listen(JointState, "arm/joint_states")
    graph.until(lambda: states)
    assert_draws_after_a_restart(graph, "course_view", "arm/cup")
    graph.restart("course")
    assert graph.until(graph.run.children["course"].poll) == 1
    assert "another run is under way." in graph.log("course")

    graph.set_parameter("arm/plant", "pace", 0.0)
    graph.until(lambda: goals and any(each.status == each.STATUS_SUCCEEDED for each in goals[-1].status_list))
    assert_ends_well(graph, "course")
    ((trace,),) = load_traces(tmp_path)
    assert_moved_as_in_batch(trace.poses[:, 0])


def test_a_restarted_clearing_node_is_refused_while_the_old_table_lasts_and_then_clears_it(probe, tmp_path):
    settings = ClearSettings(planner="nudge")
    whole = glasses_graph(settings, TableSource(numbers="4"), pace=1.0, report=True)
    graph = probe(with_cell_view(whole, settings.jaw, rviz=False))
    decisions = graph.listen(Decision, "decisions", LOSSLESS)
    graph.until(lambda: decisions)
    graph.set_parameter("cell", "pace", 0.05)
    assert_draws_after_a_restart(graph, "cell_view", "glass_0")
    graph.restart("clearing")
    assert graph.until(graph.run.children["clearing"].poll) == 1
    assert "is under way." in graph.log("clearing")

    graph.set_parameter("cell", "pace", 0.0)
    graph.until(lambda: decisions[-1].kind == "end")
    assert_ends_well(graph, "clearing")
    (table,) = json.loads((tmp_path / "results.json").read_text())["per_table"]
    assert table == json.loads(json.dumps(clear_one(settings, 4).row()))


def test_a_restarted_recorder_leaves_the_old_bag_as_it_is(probe, tmp_path):
    graph = probe(Graph("test", (tracker(),), topics=("/commands",)), record=True)
    ToyArm(graph)
    graph.until(lambda: any(file.stat().st_size > 5000 for file in tmp_path.glob("bag/*.mcap")))
    graph.kill("recorder")
    (file,) = tmp_path.glob("bag/*.mcap")
    recorded = file.read_bytes()
    graph.run.start(graph.run.processes["recorder"])
    with pytest.raises(InputError, match=r"recorder: bag: .* exists already"):
        graph.until(graph.run.check)
    assert file.read_bytes() == recorded
    assert list(read_bag(file).messages("/commands"))
