"""Draws the simulated cell and the planner's decisions as markers."""

from steadyhand.msg import CellState, Decision

from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import LOSSLESS, RELIABLE
from steadyhand_base.settings import Settings
from steadyhand_lab.ros.easel import Easel
from steadyhand_lab.views.cell_scene import CellScene


class CellViewNode(ShellNode[Settings]):
    def __init__(self) -> None:
        super().__init__("cell_view", Settings)
        scene = CellScene()
        self._easel = Easel(self, scene.for_rviz)
        self._easel.follow(CellState, "cell_events", LOSSLESS, scene.moved)
        self._easel.follow_while_watched(CellState, "cell_motion", RELIABLE, scene.moved)
        self._easel.follow(Decision, "decisions", LOSSLESS, scene.decided)

    def close(self) -> None:
        self._easel.draw()


def main() -> int:
    return run_node(CellViewNode)
