"""The sway node: rocks each joint about where it stands."""

from pydantic import Field

from chunk_policy.ros.server import PolicyServer
from chunk_policy.sway import Sway
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_base.settings import Settings


class SwaySettings(Settings):
    amplitude: float = Field(0.1, gt=0, le=1, description="the furthest that a joint strays [rad or m]")
    rate: float = Field(20.0, ge=0.1, le=2000, description="steps a second [Hz]")


class SwayNode(ShellNode[SwaySettings]):
    def __init__(self) -> None:
        super().__init__("sway", SwaySettings)
        PolicyServer(self, Sway(self.settings.amplitude, 1 / self.settings.rate), lockstep=False)


def main() -> int:
    return run_node(SwayNode)
