"""The plant node's parameters."""

from pydantic import Field

from bench_arm.course import Course
from bench_arm.plant import PlantSettings

GAP_SECONDS = 1.0  # between two runs, which is how a tracker tells them apart


class PlantNodeSettings(PlantSettings):
    course: Course = Field(default_factory=Course, description="the arm and the posts")
    seed: int = Field(0, ge=0, lt=2**63, description="chooses the starts and the gusts")
    lockstep: bool = Field(True, description="step once each command is in, rather than on a timer")
    pace: float = Field(0.0, ge=0, description="in lock-step, simulated seconds a second (0: no limit)")
