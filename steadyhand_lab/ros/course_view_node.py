"""Draws the course, and each arm's trail and live chunk, as markers."""

from pydantic import Field
from sensor_msgs.msg import JointState
from steadyhand.msg import Chunk

from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.ros.wire import RELIABLE
from steadyhand_base.settings import Settings
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.ros.easel import Easel
from steadyhand_lab.views.course_scene import CourseScene


class CourseViewSettings(Settings):
    namespaces: list[str] = Field(min_length=1, description="one for each arm")
    trials: list[Trial] = Field(min_length=1, description="one for each arm")


class CourseViewNode(ShellNode[CourseViewSettings]):
    def __init__(self) -> None:
        super().__init__("course_view", CourseViewSettings)
        scene = CourseScene(dict(zip(self.settings.namespaces, self.settings.trials, strict=True)))
        self._easel = Easel(self, scene.shapes)
        for space, arm in scene.arms.items():
            self._easel.follow(JointState, f"{space}/joint_states", RELIABLE, arm.moved)
            self._easel.follow(Chunk, f"{space}/chunk", RELIABLE, arm.planned)

    def close(self) -> None:
        self._easel.draw()


def main() -> int:
    return run_node(CourseViewNode)
