"""docs/real-arm.md from end to end, on the MuJoCo arm: record it, tune from the bag, and track."""

import json
from pathlib import Path

import numpy as np
from probing import Probe
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.msg import Chunk

from bench_arm.plant import joint_names
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.cli.main import main
from steadyhand_lab.graph.real_arm import RealArmOptions, real_arm_graph
from steadyhand_lab.graph.supervisor import started

TRUE_DELAY = 0.04
EXAMPLE = Path(__file__).parents[3] / "config" / "tracker.yaml"


def swayed(config, folder, seconds):
    """Rock the arm, and return each joint's median distance from the policy's targets [rad]."""
    graph = real_arm_graph(RealArmOptions(config=config, simulated=True, sway=0.2))
    with started(graph, folder, record=True) as run, Probe(run) as probe:
        chunks = probe.listen(Chunk, "simulated/chunk")
        probe.until(lambda: chunks)
        states = probe.listen(JointState, "simulated/joint_states", 1000)
        probe.until(lambda: len(states) > 100 * seconds)
    times, poses = (
        [to_seconds(state.header.stamp) for state in states],
        np.array([state.position for state in states]),
    )
    due = np.array([to_seconds(chunk.header.stamp) + 5 / chunk.rate for chunk in chunks])
    targets = np.array([np.reshape(chunk.values, (-1, 6))[4] for chunk in chunks])
    errors = targets - np.transpose([np.interp(due, times, joint) for joint in poses.T])
    return np.median(np.abs(errors[(times[100] < due) & (due < times[-1])]), axis=0)


def test_settings_from_the_arms_own_bag_track_far_better_than_a_guess(tmp_path, capsys):
    guess = {"joints": joint_names(6), "stiffness": 3.0, "state_timeout": 5.0}
    (tmp_path / "guess.json").write_text(json.dumps({"tracker": {"ros__parameters": guess}}))
    before = swayed(tmp_path / "guess.json", tmp_path / "before", seconds=12)

    assert main(["tune", str(tmp_path / "before" / "bag"), "--json", "--out", str(tmp_path / "tuned")]) == 0
    tuned = json.loads(capsys.readouterr().out)
    # A busy machine adds a delay of its own, which is as real as the arm's.
    assert TRUE_DELAY - 0.02 < np.median([joint["delay"] for joint in tuned["joints"]]) < TRUE_DELAY + 0.06

    after = swayed(tuned["files"]["tracker"], tmp_path / "after", seconds=5)
    assert after.mean() < before.mean() / 2


def test_the_arm_stops_when_any_node_is_killed_and_goes_on_when_it_is_back(probe):
    probe = probe(real_arm_graph(RealArmOptions(config=EXAMPLE, simulated=True, sway=0.1)))
    commands = probe.listen(Float64MultiArray, "simulated/forward_velocity_controller/commands")

    def moving():
        return commands and any(commands[-1].data)

    probe.until(moving)
    probe.restart("simulated/brake")  # It is the new one that has to stop the arm for the tracker.
    probe.until(lambda: "watching" in probe.log("simulated/brake"))
    for name in ("tracker", "sway", "six_joint"):
        label, first = f"simulated/{name}", len(commands)
        probe.until(lambda first=first: len(commands) > first + 50 and moving())
        probe.kill(label)
        probe.until(lambda: not moving())
        probe.run.start(probe.run.processes[label])
    probe.until(moving)
