"""How long the real-time tracker's tick takes with 7 joints at 500 Hz, how steady it is, and what it costs.

The tracker, an arm and the sway policy each run in a process of their own, over DDS. A tick is the whole
timer callback, publishing included. The baseline is a node that hears the same states and publishes zeros.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from bench_arm.plant import joint_names
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import RELIABLE
from steadyhand_base.settings import Settings
from steadyhand_lab.graph.description import Graph, Process
from steadyhand_lab.graph.supervisor import command_line, started
from tracker_controller.laws import LAWS
from tracker_controller.ros.realtime import RealTime
from tracker_controller.ros.tracker_node import TrackerNode

JOINTS, RATE, TICKS = joint_names(7), 500.0, 3000


class Arm(ShellNode[Settings]):
    def __init__(self) -> None:
        super().__init__("arm", Settings)
        self._pose, self._speed = np.zeros((2, len(JOINTS)))
        self._states = self.create_publisher(JointState, "joint_states", RELIABLE)
        self.create_subscription(Float64MultiArray, "commands", self._on_command, RELIABLE)
        self.create_timer(1 / RATE, self._publish)

    def _on_command(self, command: Float64MultiArray) -> None:
        self._speed = np.array(command.data)

    def _publish(self) -> None:
        self._pose += self._speed / RATE
        self._states.publish(JointState(name=JOINTS, position=self._pose, velocity=self._speed))


class Stopwatch:
    """Times the ticks for which `counts()`, prints the figures and ends the node."""

    def __init__(self, node: ShellNode, tick: Callable[[], None], counts: Callable[[], object]) -> None:
        self._node, self._tick, self._counts = node, tick, counts
        self._spans: list[tuple[float, float]] = []

    def __call__(self) -> None:
        start = time.perf_counter()
        self._tick()
        if self._counts():
            self._spans.append((start, time.perf_counter() - start))
            if len(self._spans) == 1:
                self._cpu = time.process_time()
            elif len(self._spans) == TICKS:
                self._report()

    def _report(self) -> None:
        starts, lengths = np.transpose(self._spans)
        share = (time.process_time() - self._cpu) / (starts[-1] - starts[0])
        jitter = np.percentile(np.abs(np.diff(starts) - 1 / RATE), 99)
        print(json.dumps([*1e3 * np.percentile(lengths, [50, 99]), 1e3 * jitter, share]))
        self._node.finish()


def timed_tracker() -> TrackerNode:
    tick, RealTime.tick = RealTime.tick, lambda _: watch()
    node = TrackerNode()
    watch = Stopwatch(node, lambda: tick(node.driver), lambda: node.controller.tracker.timeline.remaining)
    return node


def timed_baseline() -> ShellNode:
    node, heard = ShellNode("baseline", Settings), {}
    commands = node.create_publisher(Float64MultiArray, "commands", RELIABLE)
    zeros = Float64MultiArray(data=[0.0] * len(JOINTS))
    node.create_subscription(
        JointState, "joint_states", lambda state: heard.update(last=state), qos_profile_sensor_data
    )
    node.create_timer(1 / RATE, Stopwatch(node, lambda: commands.publish(zeros), lambda: heard))
    return node


def main() -> None:
    sway = Graph("tick", (Process("sway_node", {"rate": 30.0}),))
    with tempfile.TemporaryDirectory() as scratch, started(sway, Path(scratch)) as run:
        myself = [sys.executable, __file__]
        with subprocess.Popen([*myself, "arm"], env=run.environment) as arm:
            try:
                print(f"{'':14}{'median':>10}{'99th':>10}{'jitter, 99th':>14}{'of a core':>11}")
                for name, words in {"baseline": ["baseline"], **{law: _tracker(law) for law in LAWS}}.items():
                    line = subprocess.check_output([*myself, *words], env=run.environment, timeout=120)
                    median, worst, jitter, share = json.loads(line)
                    print(f"{name:14}{median:7.3f} ms{worst:7.3f} ms{jitter:11.3f} ms{share:11.0%}")
            finally:
                arm.terminate()


def _tracker(law: str) -> list[str]:
    given = {"joints": JOINTS, "rate": RATE, "chunk_rate": 30.0, "tracker": law, "delay": 0.004, "latency": 3}
    words = command_line(Process("tracker_node", given))
    return ["tracker", *words[words.index("--ros-args") :], "--log-level", "warn"]


if __name__ == "__main__":
    if len(sys.argv) > 1:
        sys.exit(run_node({"arm": Arm, "tracker": timed_tracker, "baseline": timed_baseline}[sys.argv[1]]))
    main()
