"""Control steps a second of the lock-step graph, against bare rclpy's round trips between two processes.

The graph's time runs from the end of its first run to the end of its last. So it leaves out start-up, and
includes the policy, the action for each run and the conductor's work between runs.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from steadyhand_base.chunk import KINDS
from steadyhand_base.discovery import discovery_environment
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import arm_graph, by_namespace, load_traces
from steadyhand_lab.graph.domains import reserved_domain
from steadyhand_lab.graph.supervisor import run_graph

ROUNDS = 3
BARE = [sys.executable, str(Path(__file__).with_name("bare_rclpy.py"))]


def bare_trips(seconds: float = 1.0) -> float:
    with reserved_domain() as domain:
        environment = os.environ | discovery_environment("LOCALHOST") | {"ROS_DOMAIN_ID": str(domain)}
        with subprocess.Popen([*BARE, "pong"], env=environment) as pong:
            try:
                return float(
                    subprocess.check_output([*BARE, "ping", str(seconds)], env=environment, timeout=60)
                )
            finally:
                pong.kill()


def graph_steps(trials: list[Trial], record: bool = False) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        graph = arm_graph("benchmark", by_namespace(trials))
        ends = [time.perf_counter() for _ in run_graph(graph, Path(scratch), record)]
        steps = sum(len(trace.poses) - 1 for runs in load_traces(Path(scratch)) for trace in runs[1:])
    return steps / (ends[-1] - ends[0])


def compare(title: str, others: bool) -> None:
    rounds = [(bare_trips(), graph_steps([Trial(runs=20)])) for _ in range(ROUNDS)]
    bare, one_arm = (statistics.median(column) for column in zip(*rounds, strict=True))
    rates = {"one arm:": one_arm}
    if others:
        rates["one arm, chunks of 1:"] = graph_steps([Trial(runs=10, chunk=1)])
        rates["three arms, recorded:"] = graph_steps(
            [Trial(runs=10, kind=kind) for kind in KINDS], record=True
        )
    print(f"{title}\n  bare rclpy, default executor: {bare:6.0f} round trips a second")
    for label, rate in rates.items():
        print(f"  {label:<30}{rate:6.0f} control steps a second, {rate / bare:.2f} times the round trips")


def main() -> None:
    cores = os.sched_getaffinity(0)
    compare(f"On {len(cores)} cores (the first two rows are medians of {ROUNDS})", others=True)
    os.sched_setaffinity(0, {max(cores)})
    compare("With every process of both on one core", others=False)


if __name__ == "__main__":
    main()
