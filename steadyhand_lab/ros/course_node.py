"""Conducts the arm bench: sends every arm down the course, run after run, and keeps the clock."""

import numpy as np
from builtin_interfaces.msg import Time
from pydantic import Field
from rclpy.action import ActionClient
from rosgraph_msgs.msg import Clock
from steadyhand.action import RunCourse
from steadyhand.msg import Chunk

from bench_arm.node_settings import GAP_SECONDS
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import achieve, pause, together, until
from steadyhand_base.ros.peers import Peer
from steadyhand_base.ros.shell import run_node
from steadyhand_base.ros.wire import LOSSLESS, RELIABLE, to_stamp
from steadyhand_base.stamps import to_seconds
from steadyhand_lab.experiments.measures import Trace
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import save_traces
from steadyhand_lab.graph.retrace import retrace
from steadyhand_lab.ros.conductor import Conductor, ConductorSettings


class CourseSettings(ConductorSettings):
    namespaces: list[str] = Field(description="one for each arm")
    trials: list[Trial] = Field(description="one for each arm")
    lockstep: bool = Field(True, description="whether the arms run in lock-step, on this node's /clock")
    report: bool = Field(False, description="score the runs, and write the report")


class _Arm:
    def __init__(self, node: "CourseNode", space: str, trial: Trial) -> None:
        self.trial = trial
        self.traces: list[Trace] = []
        self._node = node
        self._space = space
        self._chunks: list[Chunk] = []
        self._untraced: RunCourse.Result | None = None
        self._plant = ActionClient(node, RunCourse, f"{space}/run_course")
        qos = LOSSLESS if node.settings.lockstep else RELIABLE
        node.create_subscription(Chunk, f"{space}/chunk", lambda chunk: self._chunks.append(chunk), qos)

    async def appear(self) -> None:
        await until(self._node, self._plant.server_is_ready, f"{self._space}/plant")
        self._server = Peer(self._node, f"{self._space}/joint_states", f"{self._space}/plant")
        await self._publisher("commands", "tracker")
        await self._publisher("chunk", "policy")

    async def run(self, index: int, start: float) -> None:
        goal = RunCourse.Goal(run=index, start=to_stamp(start))
        answer = await achieve(self._plant, goal, self._server, lambda step: self._node.tell_time(step.stamp))
        result = answer.result
        if result.message or not result.positions:
            raise SteadyhandError(f"{self._space}/plant gave up run {index}: {result.message}")
        self._untraced = result

    async def trace(self) -> None:
        """Work out the last run's trace. It can go on while the next run does."""
        if not (result := self._untraced):
            return
        self._untraced, course, index = None, self.trial.course, len(self.traces)
        start, poses = to_seconds(result.start), np.reshape(result.positions, (-1, course.joints))

        def traced() -> bool:
            trace, whole = retrace(self.trial, start, poses, self._chunks)
            self.traces[index:] = [trace]
            return whole or not self._node.settings.lockstep

        await until(self._node, traced, f"a chunk of {self._space}/policy")
        end = start + len(poses) * course.dt
        self._chunks = [chunk for chunk in self._chunks if to_seconds(chunk.header.stamp) > end]

    async def _publisher(self, topic: str, name: str) -> None:
        full = self._node.resolve_topic_name(f"{self._space}/{topic}")
        await until(self._node, lambda: self._node.count_publishers(full), f"{self._space}/{name}")


class CourseNode(Conductor[CourseSettings]):
    def __init__(self) -> None:
        super().__init__("course", CourseSettings)
        settings = self.settings
        self._arms = [_Arm(self, *each) for each in zip(settings.namespaces, settings.trials, strict=True)]
        self._time = 0.0
        self._clock_topic = self.create_publisher(Clock, "/clock", RELIABLE) if settings.lockstep else None

    async def conduct(self) -> None:
        trials = self.settings.trials
        for arm in self._arms:
            await arm.appear()
        runs = max(trial.runs for trial in trials)
        span = max(trial.course.steps * trial.course.dt for trial in trials) + 2 * GAP_SECONDS
        for index in range(runs):
            start = GAP_SECONDS + index * span
            self.tell_time(to_stamp(start))
            going = [arm.run(index, start) for arm in self._arms if index < arm.trial.runs]
            await together(self, *going, *(arm.trace() for arm in self._arms))
            self.announce(f"run {index + 1} of {runs} is over")
            if not self.settings.lockstep:
                await pause(self, GAP_SECONDS + 4 * max(trial.course.dt for trial in trials))
        for arm in self._arms:
            await arm.trace()
        traces = [arm.traces for arm in self._arms]
        save_traces(self.settings.folder, trials, traces)
        if self.settings.report:
            self._report(traces)

    def tell_time(self, stamp: Time) -> None:
        """/clock follows whichever arm is furthest on."""
        if self._clock_topic and to_seconds(stamp) > self._time:
            self._time = to_seconds(stamp)
            self._clock_topic.publish(Clock(clock=stamp))

    def _report(self, traces: list[list[Trace]]) -> None:
        # Imported late, since scoring and drawing would double the time that the graph takes to start.
        from steadyhand_lab.experiments.results import scored
        from steadyhand_lab.reports.cells import write_cells
        from steadyhand_lab.reports.comparison import write_report

        results, folder = scored(self.settings.trials, traces), self.settings.folder
        rows = [result.row() for result in results]
        write_cells(folder, rows)
        for row in rows:
            self.announce(f"{row['kind']}: {row['success']:.0%} of {row['runs']} runs reached the mat")
        self.announce(f"Report: {write_report(folder, results)}")


def main() -> int:
    return run_node(CourseNode)
