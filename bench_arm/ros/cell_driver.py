"""Drives the arm that carries the jaw through a stroke policy and a lock-step tracker across the graph."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.srv import SetStroke

from bench_arm.cell.carried import ARM
from bench_arm.plant import joint_names
from bench_arm.ros.cell_truth import Truth
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import patience, until
from steadyhand_base.ros.packing import command_values, state_stencil
from steadyhand_base.ros.peers import Peer, follow_from_now
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_base.ros.worker import POLL_SECONDS, Worker


class GraphDriver:
    """Its methods block, so they are for the worker's thread."""

    def __init__(self, node: ShellNode[Any], worker: Worker, truth: Truth) -> None:
        self._node, self._worker, self._truth = node, worker, truth
        self._commands: SimpleQueue[bytes] = SimpleQueue()
        self._state = state_stencil(joint_names(ARM.joints))
        self._states = node.create_publisher(JointState, "joint_states", LOSSLESS)
        self._policy = node.create_client(SetStroke, "set_stroke")
        self._peers: list[Peer] = []
        follow_from_now(node, Float64MultiArray, "commands", self._commands.put)

    def begin(self, path: Floats) -> None:
        request = SetStroke.Request(rate=ARM.rate, joints=ARM.joints, positions=path.ravel().tolist())

        node, commands = self._node, self._node.resolve_topic_name("commands")
        self._peers.clear()

        async def hand_over() -> str:
            await until(node, self._policy.service_is_ready, "the stroke policy")
            await until(node, lambda: node.count_publishers(commands), "the tracker")
            self._peers += [Peer(node, "chunk", "the stroke policy"), Peer(node, "commands", "the tracker")]
            return (await self._policy.call_async(request)).error

        check = patience("the stroke policy or the tracker did not answer", self._peers)
        if error := self._worker.wait(hand_over, check):
            raise SteadyhandError(f"the stroke policy refused a stroke: {error}")
        while not self._commands.empty():
            self._commands.get()
        self._truth.tick()  # A gap in the stamps tells the tracker to start afresh.

    def command(self, pose: Floats) -> Floats:
        self._states.publish(self._state.fill(self._truth.time, pose[0].tolist()))
        check = patience("the tracker did not answer", self._peers)
        while True:
            with suppress(Empty):
                command = np.array([command_values(self._commands.get(timeout=POLL_SECONDS))])
                break
            self._worker.check()
            check()
        if command.shape != pose.shape or not np.isfinite(command).all():
            raise SteadyhandError(f"a command is not {ARM.joints} finite numbers.")
        return command
