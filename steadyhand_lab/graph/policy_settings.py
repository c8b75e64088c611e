"""The policy node's parameters."""

from pydantic import Field

from bench_arm.course import Course, Point
from chunk_policy.settings import PolicySettings


class PolicyNodeSettings(PolicySettings):
    observe: list[str] = Field([], description="topics whose latest messages join the observation")
    posts: list[Point] | None = Field(None, description="where the policy is told that the posts stand [m]")
    course: Course = Field(
        default_factory=Course,
        description="what the demonstrations were made on; course.rate paces the chunks",
    )
    lockstep: bool = Field(False, description="answer every request, for a tracker in lock-step")
