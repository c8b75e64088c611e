"""The tracker for simulators: one command for each joint state, however long the policy takes."""

import math

from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.msg import Chunk, ChunkRequest

from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.ros.packing import StateReader, command_bytes
from steadyhand_base.ros.peers import follow_from_now
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LOSSLESS
from tracker_controller.controller import Controller
from tracker_controller.ros.messages import chunk_offer, request_bytes
from tracker_controller.settings import TrackerSettings


class LockStep:
    """A state whose stamp is not one tick after the last begins a new episode.

    States from before it started are passed over, so a simulator waits until `commands` has a publisher.
    """

    def __init__(self, node: ShellNode[TrackerSettings], controller: Controller) -> None:
        self._node = node
        self._controller = controller
        self._now = -math.inf
        self._awaited: tuple[int, float] | None = None
        """The episode and the stamp of the request that has no answer yet."""
        self._states = StateReader()
        follow_from_now(node, JointState, "joint_states", self._on_state)
        self._commands = node.create_publisher(Float64MultiArray, "commands", LOSSLESS)
        self._requests = node.create_publisher(ChunkRequest, "chunk_request", LOSSLESS)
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
            self._awaited = controller.episode, asked.stamp
            self._requests.publish(request_bytes(controller, asked))
        else:
            self._answer()

    def _on_chunk(self, chunk: Chunk) -> None:
        if chunk.failure:
            self._node.get_logger().error(f"stopped: {chunk.failure}")
            return
        awaited, settings, offer = self._awaited, self._controller.settings, chunk_offer(chunk)
        answers = awaited and offer.episode == awaited[0] and abs(offer.stamp - awaited[1]) < settings.dt / 2
        if chunk.episode and not answers:
            return
        latency = round(settings.latency * settings.rate / settings.chunk_rate)
        try:
            self._controller.offer(offer, self._now, latency if answers else 0)
        except InputError as error:
            self._node.finish(SteadyhandError(f"refused a chunk: {error}"))
            return
        if answers:
            self._awaited = None
            self._answer()

    def _answer(self) -> None:
        self._commands.publish(command_bytes(self._controller.tracker.step(self._controller.senses.pose)))
