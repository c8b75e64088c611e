"""The policy node's parameters."""

from typing import Self

from pydantic import Field, model_validator

from bench_arm.course import Course, Point
from chunk_policy.own import KEYS
from chunk_policy.settings import PolicySettings


class PolicyNodeSettings(PolicySettings):
    observe: list[str] = Field([], description="topics whose latest messages join the observation")
    posts: list[Point] | None = Field(None, description="where the policy is told that the posts stand [m]")
    course: Course = Field(
        default_factory=Course,
        description="what the demonstrations were made on; course.rate paces the chunks",
    )
    lockstep: bool = Field(False, description="answer every request, for a tracker in lock-step")

    @model_validator(mode="after")
    def _has_a_use(self) -> Self:
        if self.post_error:
            raise ValueError(
                "post_error is for the batch engine. In the node, give `posts` as they were seen."
            )
        for topic in set(self.observe) & set(KEYS):
            raise ValueError(f'observe has "{topic}", which is a key of the observation. Write "/{topic}".')
        return self
