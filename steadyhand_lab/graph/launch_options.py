"""The launch files' own arguments."""

from pathlib import Path

from pydantic import Field

from steadyhand_base.settings import Settings


class LaunchOptions(Settings):
    rviz: bool = Field(False, description="show the run in rviz, at a pace that can be watched")
    record: bool = Field(True, description="store the run as a rosbag2")
    out: Path | None = Field(None, description="where files go (default: a new folder under runs/)")


class RunOptions(LaunchOptions):
    runs: int = Field(5, ge=1, description="how many runs of each kind")
    lockstep: bool = Field(True, description="step once each command is in; false runs in real time")
    composed: bool = Field(False, description="in lock-step, give each arm's nodes one process, for speed")
    pace: float | None = Field(
        None, ge=0, description="simulated seconds a second (default: 1 with rviz; otherwise 0, no limit)"
    )
