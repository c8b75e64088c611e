"""Drives the arm that carries the jaw through a stroke policy and a lock-step tracker across the graph."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from steadyhand.srv import SetStroke

from bench_arm.cell.carried import ARM
from bench_arm.plant_settings import joint_names
from bench_arm.ros.cell_truth import Truth
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import PATIENCE_SECONDS, until
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LOSSLESS
from steadyhand_base.ros.worker import POLL_SECONDS, Worker


class GraphDriver:
    """Its methods block, so they are for the worker's thread."""

    def __init__(self, node: ShellNode[Any], worker: Worker, truth: Truth) -> None:
        self._node, self._worker, self._truth = node, worker, truth
        self._commands: SimpleQueue[Float64MultiArray] = SimpleQueue()
        self._state = JointState(name=joint_names(ARM.joints))
        self._states = node.create_publisher(JointState, "joint_states", LOSSLESS)
        self._policy = node.create_client(SetStroke, "set_stroke")
        node.create_subscription(
            Float64MultiArray, "commands", lambda sent: self._commands.put(sent), LOSSLESS
        )

    def begin(self, path: Floats) -> None:
        request = SetStroke.Request(rate=ARM.rate, joints=ARM.joints, positions=path.ravel().tolist())

        async def hand_over() -> str:
            await until(self._node, self._policy.service_is_ready, "the stroke policy")
            return (await self._policy.call_async(request)).error

        if error := self._worker.wait(hand_over, _deadline("the stroke policy")):
            raise SteadyhandError(f"the stroke policy refused a stroke: {error}")
        while not self._commands.empty():
            self._commands.get()
        self._truth.tick()  # A gap in the stamps tells the tracker to start afresh.

    def command(self, pose: Floats) -> Floats:
        self._state.header.stamp, self._state.position = self._truth.stamp, pose[0].tolist()
        self._states.publish(self._state)
        check_deadline = _deadline("the tracker")
        while True:
            with suppress(Empty):
                command = np.array([self._commands.get(timeout=POLL_SECONDS).data])
                break
            self._worker.check()
            check_deadline()
        if command.shape != pose.shape or not np.isfinite(command).all():
            raise SteadyhandError(f"a command is not {ARM.joints} finite numbers.")
        return command


def _deadline(who: str) -> Callable[[], None]:
    end = time.monotonic() + PATIENCE_SECONDS

    def check() -> None:
        if time.monotonic() > end:
            raise SteadyhandError(f"{who} did not answer within {PATIENCE_SECONDS:g} s.")

    return check
