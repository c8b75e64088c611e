"""Whether the real-time graph stays flat: `endurance.py [MINUTES [GOALS]]`, by default 0.3 and 600.

The six-joint arm sways under the tracker, with the recorder on. Then the tracker is sent one-tick goals, one
after another. Each phase prints a row for each of its fifths: the median latency, and each node's memory.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.task import Future
from steadyhand.action import FollowChunk
from steadyhand.msg import Chunk, ChunkRequest

from bench_arm.plant import joint_names
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.graph.real_arm import RealArmOptions, real_arm_graph
from steadyhand_lab.graph.supervisor import Run, started

CONFIG = Path(__file__).parents[1] / "config" / "tracker.yaml"
PARTS = 5


def phase(title: str, run: Run, measure: Callable[[], list[float]]) -> None:
    print(f"{title}\n{'count':>8}{'latency':>11}", *(f"{label.split('/')[-1]:>11}" for label in run.children))
    for _ in range(PARTS):
        latencies = measure()
        run.check()
        sizes = (f"{_megabytes(child.pid):8.1f} MB" for child in run.children.values())
        print(f"{len(latencies):8}{1e3 * statistics.median(latencies):8.2f} ms", *sizes, flush=True)


def sway(node: Node, run: Run, minutes: float) -> None:
    sent: dict[float, int] = {}
    waits: list[float] = []

    def heard(message: Chunk | ChunkRequest, about: dict) -> None:
        """A request and its answer share a stamp, and may be heard in either order."""
        stamp, now = to_seconds(message.header.stamp), about["source_timestamp"]
        if stamp in sent:
            waits.append(abs(now - sent.pop(stamp)) * 1e-9)
        else:
            sent[stamp] = now

    topics = {"chunk_request": ChunkRequest, "chunk": Chunk}
    listeners = [node.create_subscription(kind, topic, heard, 100) for topic, kind in topics.items()]
    while not waits:
        run.check()
        rclpy.spin_once(node, timeout_sec=0.1)

    def measure() -> list[float]:
        waits.clear()
        rclpy.spin_until_future_complete(node, Future(), timeout_sec=60 * minutes / PARTS)
        return waits

    phase(f"{minutes:g} minutes of chunks, from sending a request to sending its answer", run, measure)
    for listener in listeners:
        node.destroy_subscription(listener)


def goals(node: Node, run: Run, count: int) -> None:
    client = ActionClient(node, FollowChunk, "follow_chunk")
    client.wait_for_server()
    goal = FollowChunk.Goal(
        chunk=Chunk(kind="velocity", joint_names=joint_names(6), rate=100.0, values=[0.0] * 6)
    )
    faults = []

    def awaited(future: Future) -> object:
        node.executor.spin_until_future_complete(future, 30)
        return future.result()

    def one() -> float:
        start = time.perf_counter()
        answer = awaited(awaited(client.send_goal_async(goal)).get_result_async())
        if answer.status != GoalStatus.STATUS_SUCCEEDED:
            faults.append(answer.result.message)
        return time.perf_counter() - start

    phase(f"{count} goals, from sending to result", run, lambda: [one() for _ in range(count // PARTS)])
    print(f"{len(faults)} goals failed.", *set(faults))


def _megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) / 1024


def main(minutes: float = 0.3, count: float = 600) -> None:
    graph = real_arm_graph(RealArmOptions(config=CONFIG, simulated=True, sway=0.2))
    with tempfile.TemporaryDirectory() as scratch, started(graph, Path(scratch), record=True) as run:
        rclpy.init(args=[], domain_id=run.domain, signal_handler_options=rclpy.SignalHandlerOptions.NO)
        node = rclpy.create_node("endurance", namespace="simulated")
        sway(node, run, minutes)
        executor = EventsExecutor()  # The default one keeps old tasks, and slows with every goal.
        executor.add_node(node)
        goals(node, run, int(count))
        executor.shutdown()
        print("The tracker logged:", run.log("simulated/tracker").read_text(), sep="\n")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
