"""The arm's geometry, and the slalom that it carries a cup through."""

from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.kinematics import pose_at, tip_xy
from steadyhand_base.settings import Settings

MAX_STEPS = 20_000

Length = Annotated[float, Field(ge=0.001, le=10)]
Coordinate = Annotated[float, Field(ge=-100, le=100)]
Point = tuple[Coordinate, Coordinate]


class Course(Settings):
    """The cup starts on the left, passes above the first post, below the second, and so on."""

    links: tuple[Length, ...] = Field(
        (0.5, 0.5), min_length=2, max_length=12, description="link lengths, from the base outwards [m]"
    )
    rate: float = Field(20.0, ge=1, le=1000, description="control steps a second [Hz]")
    speed_limit: float = Field(1.5, gt=0, le=100, description="commands are clipped to this [rad/s]")
    joint_limits: tuple[Point, ...] | None = Field(
        None, description="each joint's hard stops, as [low, high] [rad]"
    )
    time_limit: float = Field(11.75, gt=0, le=3600, description="how long a run may take [s]")
    posts: tuple[Point, ...] = Field(
        ((-0.3, 0.55), (-0.1, 0.55), (0.1, 0.55), (0.3, 0.55), (0.5, 0.55)),
        min_length=1,
        max_length=100,
        description="the posts' centres as [x, y], from left to right [m]",
    )
    post_radius: Length = Field(0.015, description="radius of a post [m]")
    cup_radius: Length = Field(0.035, description="radius of the cup [m]")
    start: Point = Field((-0.5, 0.55), description="where the cup starts, as [x, y] [m]")
    jitter: float = Field(0.01, ge=0, le=1, description="standard deviation of the start's y [m]")
    finish: Coordinate = Field(0.58, description="a run finishes when the cup's x passes this [m]")
    swing: Length = Field(0.10, description="how far from each post's centre the expert aims [m]")
    look_ahead: Length = Field(0.06, description="how far ahead along x the expert aims [m]")
    speed: Length = Field(0.15, description="how fast the expert moves the cup [m/s]")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(a >= b for a, b in pairwise([self.start[0], *(x for x, _ in self.posts), self.finish])):
            raise ValueError("x must rise from start, through each of posts, to finish.")
        if not 1 <= self.steps <= MAX_STEPS:
            raise ValueError(f"time_limit × rate is {self.steps} steps. Keep it from 1 to {MAX_STEPS}.")
        limits = self.joint_limits
        if limits is not None and (len(limits) != self.joints or any(low >= high for low, high in limits)):
            raise ValueError(f"joint_limits should be {self.joints} pairs of [low, high], one for each link.")
        return self

    @property
    def dt(self) -> float:
        return 1 / self.rate

    @property
    def steps(self) -> int:
        return round(self.time_limit * self.rate)

    @property
    def joints(self) -> int:
        return len(self.links)

    @property
    def contact(self) -> float:
        """The cup touches a post when their centres are closer than this [m]."""
        return self.post_radius + self.cup_radius

    @property
    def goal(self) -> float:
        """The x that the expert slows towards [m]. It lies past the finish, so that the cup does cross."""
        return self.finish + self.look_ahead / 3

    def start_pose(self, offsets: Floats) -> Floats:
        """Poses (runs, joints) with the cup `offsets` [m] above the start."""
        x, y = self.start
        return pose_at(self.links, np.stack([np.full_like(offsets, x), y + offsets], axis=-1))

    def finished(self, pose: Floats) -> Bools:
        """Whether the cup is on the mat, for poses (..., joints)."""
        return self.cup(pose)[0] > self.finish

    def touches(self, posts: Floats, cup: Floats) -> Bools:
        """Whether the cup at (..., 2) touches each of `posts`, (..., posts)."""
        return np.linalg.norm(cup[..., None, :] - posts, axis=-1) < self.contact

    def cup(self, pose: Floats) -> tuple[Floats, Floats]:
        """The cup's x and y [m]. Single precision is good to a micrometre, and its sines are far faster."""
        return tip_xy(self.links, pose.astype(np.float32, copy=False))


class Layout(Settings):
    """How the posts were moved after the demonstrations were recorded."""

    shift: float = Field(0.0, ge=-10, le=10, description="how far all the posts move up [m]")
    tilt: float = Field(0.0, ge=-10, le=10, description="slope added to the row of posts, about its middle")

    def posts(self, course: Course) -> Floats:
        """The posts' centres, (posts, 2) [m]."""
        posts = np.array(course.posts)
        posts[:, 1] += self.shift + self.tilt * (posts[:, 0] - posts[:, 0].mean())
        return posts
