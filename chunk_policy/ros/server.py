"""Serves any policy to a tracker: a ChunkRequest in, a Chunk out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile
from steadyhand.msg import Chunk, ChunkRequest

from chunk_policy.ros.topics import Topics, Unobserved
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import SteadyhandError
from steadyhand_base.policy import Observation, Policy
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LAST_WORD, LOSSLESS, RELIABLE
from steadyhand_base.stamps import to_seconds

_NEWEST = QoSProfile(depth=1)  # A slow policy skips the requests that it was too busy for.
_RETRY_SECONDS = 0.05


class PolicyServer:
    """A policy that fails stops the arm and ends the node.

    `observe` names topics whose latest messages go into the observation, and `posts` is passed on as it is.
    """

    def __init__(
        self,
        node: ShellNode[Any],
        policy: Policy,
        lockstep: bool,
        posts: Floats | None = None,
        observe: Sequence[str] = (),
    ) -> None:
        self.listening = True
        self._node = node
        self._policy = policy
        self._posts = posts
        self._topics = Topics(node, observe) if observe else None
        self._episode = 0
        self._request: ChunkRequest | None = None
        self._chunks = node.create_publisher(Chunk, "chunk", LOSSLESS if lockstep else RELIABLE)
        node.create_subscription(
            ChunkRequest, "chunk_request", self._on_request, LOSSLESS if lockstep else _NEWEST
        )
        if observe:
            node.create_timer(_RETRY_SECONDS, self._serve)

    def _on_request(self, request: ChunkRequest) -> None:
        if self.listening:
            self._request = request
            self._serve()

    def _serve(self) -> None:
        request = self._request
        if request is None or self._node.finished:
            return
        answer = Chunk(header=request.header, episode=request.episode, joint_names=request.joint_names)
        try:
            self._fill(answer, request)
        except Unobserved as gap:
            self._node.get_logger().warning(f"waiting: {gap}", throttle_duration_sec=2.0)
            return
        except Exception as error:
            answer.failure = (
                str(error) if isinstance(error, SteadyhandError) else f"the policy raised {error!r}"
            )
            self._node.finish(error)
        self._request = None
        self._chunks.publish(answer)
        if answer.failure:
            self._chunks.wait_for_all_acked(LAST_WORD)

    def _fill(self, answer: Chunk, request: ChunkRequest) -> None:
        extras = self._topics.latest() if self._topics else None
        if request.episode != self._episode:
            self._episode = request.episode
            self._policy.reset()
        pose, stamp = np.array([request.position]), to_seconds(request.header.stamp)
        asked = Observation(pose, stamp, request.steps, self._posts, extras, request.joint_names)
        chunk = self._policy.infer(asked)
        answer.kind, answer.rate = chunk.kind, 1 / chunk.period
        answer.origin, answer.values = chunk.origin.ravel().tolist(), chunk.values.ravel().tolist()
