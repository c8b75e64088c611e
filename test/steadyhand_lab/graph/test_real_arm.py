from pathlib import Path

import pytest

from steadyhand_base.errors import InputError
from steadyhand_lab.graph.real_arm import RealArmOptions, real_arm_graph

EXAMPLE = Path(__file__).parents[3] / "config" / "tracker.yaml"


def graph_of(config=EXAMPLE, **options):
    return real_arm_graph(RealArmOptions.parse({"config": config} | options))


def written(folder, text):
    (folder / "tracker.yaml").write_text(text)
    return folder / "tracker.yaml"


def test_the_example_is_wired_to_the_usual_controller_in_the_users_domain():
    graph = graph_of(namespace="/left/")
    tracker, brake = graph.processes
    assert (
        tracker.remappings["commands"]
        == brake.remappings["commands"]
        == "/forward_velocity_controller/commands"
    )
    assert {"/joint_states", "/left/chunk"} <= set(graph.topics)
    assert graph.joins
    assert graph.environment()["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"


def test_a_simulated_arm_shares_no_topic_with_a_real_one():
    simulated = graph_of(simulated=True, commands="/forward_velocity_controller/commands")
    assert set(simulated.topics) & set(graph_of().topics) == {"/diagnostics"}


def test_other_nodes_in_the_file_are_passed_over(tmp_path):
    text = """
/**: {ros__parameters: {use_sim_time: true, update_rate: 100}}
left:
  tracker: {ros__parameters: {joints: [a], output: position}}
/right/tracker: {ros__parameters: {joints: [c], speed_limit: 9.0}}
controller_manager: {ros__parameters: {joints: [b]}}
"""
    (tracker,) = graph_of(written(tmp_path, text), namespace="left").processes
    assert tracker.parameters == {"joints": ["a"], "output": "position", "use_sim_time": True}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("joints: [a]", {}, "no `ros__parameters`"),
        ("[1, 2]", {}, "no `ros__parameters`"),
        ("tracker: {ros__parameters: {joints: [a], limits: {a: {speed: }}}}", {}, "a.speed has no value"),
        ("tracker: {ros__parameters: {joints: [a], stifness: 3}}", {}, '"stifness" is not a key'),
        ("tracker: {ros__parameters: {joints: [a], 7: 3}}", {}, '"7" is not a key'),
        ("tracker: {ros__parameters: {joints: [a], lag: [2020-01-01]}}", {}, "lag"),
        ("tracker: {ros__parameters: &loop {joints: [a], limits: *loop}}", {}, "nested"),
        ("tracker: {ros__parameters: {joints: [a], delay: 0.2, stiffness: 9}}", {}, "ceiling of 7.66"),
        ("tracker: {ros__parameters: {joints: [a]}}", {"simulated": True}, "joint_1"),
        ("tracker: {ros__parameters: {joints: [a]}}", {"urdf": "absent.urdf"}, "can't be read"),
        ("tracker: {ros__parameters: {joints: [a]}}", {"sway": 0.1, "policy": "p.py"}, "one of them"),
        ("tracker: {ros__parameters: {joints: [a]}}", {"namespace": "left arm"}, "namespace"),
        ("tracker: {ros__parameters: {joints: [a]}}", {"commands": "/my-controller"}, "commands"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        graph_of(written(tmp_path, text), **options)
