"""Each node of the lock-step graphs is killed and started again, as only a user's own launcher would.

A probe takes a killed server for ready for 20 s, and a call to it is lost. So a new probe calls the next.
"""

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from probing import Probe
from sensor_msgs.msg import JointState
from steadyhand.action import ClearTable, RunCourse
from steadyhand.msg import CellState
from steadyhand.srv import LayTable

from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_lab.experiments.clearing import ClearSettings
from steadyhand_lab.experiments.simulation import drive
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph
from steadyhand_lab.graph.glasses import cell_processes, glasses_graph
from steadyhand_lab.table_files import TableSource

TRIAL = Trial(runs=1)
TABLE = LayTable.Request(table="6")
CARRIED = ClearSettings(planner="nudge", jaw="absolute")


def assert_as_in_batch(answer):
    assert answer.status == GoalStatus.STATUS_SUCCEEDED, answer.result.message
    poses = np.reshape(answer.result.positions, (-1, 2))
    (batch,) = drive(TRIAL.new_plant(range(1)), [TRIAL])
    assert poses == pytest.approx(batch.poses[: len(poses), 0], abs=1e-6)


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


def test_a_restarted_plant_ends_the_experiment_and_takes_no_old_command(probe):
    graph = probe(arm_graph("test", {"arm": Trial(runs=1000)}, pace=5.0))
    states = graph.listen(JointState, "arm/joint_states")
    graph.until(lambda: len(states) > 20)
    graph.restart("arm/plant")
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
