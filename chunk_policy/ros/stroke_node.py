"""The stroke policy node: plays each phase of a push as chunks of one kind."""

import math

import numpy as np
from pydantic import Field
from steadyhand.srv import SetStroke

from chunk_policy.ros.server import PolicyServer
from chunk_policy.stroke import StrokePolicy
from steadyhand_base.chunk import Kind
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.settings import Settings


class StrokeSettings(Settings):
    kind: Kind = Field("absolute", description="the kind of chunk")


class StrokeNode(ShellNode[StrokeSettings]):
    def __init__(self) -> None:
        super().__init__("stroke", StrokeSettings)
        self._policy = StrokePolicy(self.settings.kind)
        self.create_service(SetStroke, "set_stroke", self._on_stroke)
        self._server = PolicyServer(self, self._policy, lockstep=True)
        self._server.listening = False  # What is asked before the first stroke was for an earlier node.

    def _on_stroke(self, request: SetStroke.Request, response: SetStroke.Response) -> SetStroke.Response:
        positions, joints = np.array(request.positions), request.joints
        if not (0 < request.rate < math.inf and np.isfinite(positions).all()):
            response.error = "rate should be above 0, and every number finite."
        elif not 0 < joints <= len(positions) or len(positions) % joints:
            response.error = f"{len(positions)} positions are no whole number of poses of {joints} joints."
        else:
            self._policy.play(positions.reshape(-1, 1, joints), 1 / request.rate)
            self._server.listening = True
        return response


def main() -> int:
    return run_node(StrokeNode)
