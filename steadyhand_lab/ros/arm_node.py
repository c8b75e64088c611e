"""One simulated arm's plant, tracker and policy nodes, composed in one process.

They keep their names and topics. DDS hands a message over within a process without waking a thread.
"""

from pydantic import Field

from bench_arm.node_settings import PlantNodeSettings
from bench_arm.ros.plant_node import PlantNode
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.settings import Settings
from steadyhand_lab.graph.policy_settings import PolicyNodeSettings
from steadyhand_lab.ros.policy_node import PolicyNode
from tracker_controller.ros.tracker_node import TrackerNode
from tracker_controller.settings import TrackerSettings


class ArmSettings(Settings):
    plant: PlantNodeSettings = Field(description="the plant's parameters")
    tracker: TrackerSettings = Field(description="the tracker's parameters")
    policy: PolicyNodeSettings = Field(description="the policy's parameters")


class ArmNode(ShellNode[ArmSettings]):
    def __init__(self) -> None:
        super().__init__("arm", ArmSettings)
        self._guests = PolicyNode(self), TrackerNode(self), PlantNode(self)

    def close(self) -> None:
        for guest in self._guests:
            guest.close()


def main() -> int:
    return run_node(ArmNode)
