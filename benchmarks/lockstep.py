"""Control steps a second of the lock-step graph, against bare rclpy's round trips between two processes.

The graph's time runs from the end of its first run to the end of its last. So it leaves out start-up, and
includes the policy, the action for each run and the conductor's work between runs. It is timed with each
arm's three nodes composed in one process, and with a process for each node.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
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


def graph_steps(trials: list[Trial], composed: bool, record: bool = False) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        graph = arm_graph("benchmark", by_namespace(trials), composed=composed)
        ends = [time.perf_counter() for _ in run_graph(graph, Path(scratch), record)]
        steps = sum(len(trace.poses) - 1 for runs in load_traces(Path(scratch)) for trace in runs[1:])
    return steps / (ends[-1] - ends[0])


def compare(title: str, cases: dict[str, tuple[list[Trial], bool]], rounds: int) -> None:
    """Each case is its trials, and whether they are recorded."""
    trips, steps = [], defaultdict(list)
    for _ in range(rounds):
        trips.append(bare_trips())
        for (label, (trials, record)), composed in product(cases.items(), (True, False)):
            steps[label, composed].append(graph_steps(trials, composed, record))
    bare = statistics.median(trips)
    print(f"{title}. Bare rclpy makes {bare:.0f} round trips a second.")
    print(f"  {'control steps a second':<24}{'composed':>18}{'a process a node':>18}")
    for label in cases:
        rates = (statistics.median(steps[label, composed]) for composed in (True, False))
        print(f"  {label:<24}", *(f"{rate:10.0f} ({rate / bare:.2f}x)" for rate in rates), sep="", flush=True)


def main() -> None:
    cores, one_arm = os.sched_getaffinity(0), {"one arm": ([Trial(runs=40)], False)}
    compare(f"On {len(cores)} cores, medians of {ROUNDS}", one_arm, ROUNDS)
    others = {
        "one arm, chunks of 1": ([Trial(runs=10, chunk=1)], False),
        "three arms, recorded": ([Trial(runs=20, kind=kind) for kind in KINDS], True),
    }
    compare(f"On {len(cores)} cores", others, rounds=1)
    os.sched_setaffinity(0, {max(cores)})
    compare("With every process of both on one core", one_arm, rounds=1)


if __name__ == "__main__":
    main()
