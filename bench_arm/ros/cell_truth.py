"""Publishes the simulated cell's time and true state, for scoring and drawing."""

import math
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion
from rosgraph_msgs.msg import Clock
from steadyhand.msg import CellState

from bench_arm.cell.motion import WATCH_PERIOD, Phase
from bench_arm.cell.simulated import SimulatedCell
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LOSSLESS, RELIABLE, to_stamp


class Truth:
    def __init__(self, node: ShellNode[Any]) -> None:
        self.round = -1
        self._ticks = 0
        self._events = node.create_publisher(CellState, "cell_events", LOSSLESS)
        self._motion = node.create_publisher(CellState, "cell_motion", RELIABLE)
        self._clock = node.create_publisher(Clock, "/clock", RELIABLE)

    @property
    def time(self) -> float:
        return self._ticks * WATCH_PERIOD

    def tick(self) -> None:
        self._ticks += 1
        if self._clock.get_subscription_count():
            self._clock.publish(Clock(clock=to_stamp(self.time)))

    def laid(self, cell: SimulatedCell) -> None:
        self.round += 1
        self.settled(cell, CellState.LAID, table=cell.table.model_dump_json())

    def settled(self, cell: SimulatedCell, happening: str, **fields: Any) -> None:
        self.tick()
        self._events.publish(self._state(cell, happening, **fields))

    def moved(self, cell: SimulatedCell, phase: Phase, glass: int) -> None:
        self.tick()
        if self._motion.get_subscription_count():
            self._motion.publish(self._state(cell, phase, glass=glass))

    def _state(self, cell: SimulatedCell, happening: str, **fields: Any) -> CellState:
        world, half = cell.world, cell.world.heading / 2
        state = CellState(
            round=self.round,
            happening=happening,
            glasses=[_pose(*pose) for pose in world.poses.tolist()],
            on_table=cell.on_table.tolist(),
            jaw=_pose(*world.tip.tolist(), math.cos(half), 0.0, 0.0, math.sin(half)),
            looks=cell.budget.looks,
            **fields,
        )
        state.header.stamp, state.header.frame_id = to_stamp(self.time), "world"
        return state


def _pose(*pose: float) -> Pose:
    x, y, z, qw, qx, qy, qz = pose
    return Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(w=qw, x=qx, y=qy, z=qz))
