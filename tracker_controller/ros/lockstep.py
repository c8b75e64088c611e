"""The tracker for simulators: one command for each joint state, however long the policy takes."""

import math

from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.msg import Chunk, ChunkRequest

from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.unpacking import StateReader
from steadyhand_base.ros.wire import LOSSLESS
from tracker_controller.controller import Controller
from tracker_controller.ros.messages import chunk_offer, request_message
from tracker_controller.settings import TrackerSettings


class LockStep:
    """A state whose stamp is not one tick after the last begins a new episode."""

    def __init__(self, node: ShellNode[TrackerSettings], controller: Controller) -> None:
        self._node = node
        self._controller = controller
        self._now = -math.inf
        self._asked: ChunkRequest | None = None
        self._states = StateReader()
        self._command = Float64MultiArray()
        self._commands = node.create_publisher(Float64MultiArray, "commands", LOSSLESS)
        self._requests = node.create_publisher(ChunkRequest, "chunk_request", LOSSLESS)
        node.create_subscription(JointState, "joint_states", self._on_state, LOSSLESS, raw=True)
        node.create_subscription(Chunk, "chunk", self._on_chunk, LOSSLESS)

    def close(self) -> None:
        """The simulator waits for each command, so there is no motion to stop."""

    def _on_state(self, data: bytes) -> None:
        controller, (now, names, positions) = self._controller, self._states.read(data)
        if self._now == -math.inf:
            controller.begin(now)
        elif abs(controller.lateness(now)) > controller.settings.dt / 2:
            controller.halt(now)
        self._now = now
        controller.senses.read(names, positions, now)
        if silent := controller.senses.silent(since=now):
            self._node.finish(SteadyhandError(f"a joint state has no position for {', '.join(silent)}."))
        elif asked := controller.request():
            self._asked = request_message(controller, asked)
            self._requests.publish(self._asked)
        else:
            self._answer()

    def _on_chunk(self, chunk: Chunk) -> None:
        if chunk.failure:
            self._node.get_logger().error(f"stopped: {chunk.failure}")
            return
        asked, settings = self._asked, self._controller.settings
        answers = asked and (chunk.episode, chunk.header.stamp) == (asked.episode, asked.header.stamp)
        if chunk.episode and not answers:
            return
        latency = round(settings.latency * settings.rate / settings.chunk_rate)
        try:
            self._controller.offer(chunk_offer(chunk), self._now, latency if answers else 0)
        except InputError as error:
            self._node.finish(SteadyhandError(f"refused a chunk: {error}"))
            return
        if answers:
            self._asked = None
            self._answer()

    def _answer(self) -> None:
        self._command.data = self._controller.tracker.step(self._controller.senses.pose).tolist()
        self._commands.publish(self._command)
