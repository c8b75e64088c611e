"""One setting of the arm bench: a cell of a sweep."""

from typing import Any, Self

from pydantic import Field

from bench_arm.course import Course, Layout
from bench_arm.plant import Plant, PlantSettings
from chunk_policy.settings import PolicySettings
from steadyhand_base.settings import Settings
from tracker_controller.laws import LawSettings
from tracker_controller.stability import is_stable, settles_from_chunk_to_chunk
from tracker_controller.timing import Timing
from tracker_controller.tracker import Tracker

MAX_RUNS = 10**8


class Sampling(Settings):
    runs: int = Field(200, ge=1, le=MAX_RUNS, description="how many runs of each setting")
    seed: int = Field(0, ge=0, lt=2**63, description="chooses the starts and the gusts")


class Knobs(Layout, PlantSettings, LawSettings, Timing, PolicySettings):
    """The settings that are one number or word, and so can be a flag, a control or a list in a grid."""


class Trial(Sampling, Knobs):
    course: Course = Field(default_factory=Course, description="the arm and the posts")

    def new_plant(self, runs: range) -> Plant:
        return Plant.at_start(self, self.course, self.seed, runs)

    def new_tracker(self) -> Tracker:
        return Tracker(self, self.law(self.servo(self.course)))

    def shortened(self) -> Self:
        """The same runs for less work: without the steps of a chunk that the next always replaces."""
        if not self.replan or self.seam not in ("blend", "replace") or self.is_own:
            return self
        fade = round(self.fade / self.course.dt) if self.seam == "blend" else 0
        return self.model_copy(update={"chunk": min(self.chunk, self.latency + self.replan + fade + 1)})

    @property
    def work(self) -> int:
        """How many steps all the runs simulate, or plan if that is more."""
        steps = self.course.steps
        return self.runs * max(steps, steps // self.interval * self.chunk, self.chunk)

    @property
    def unstable(self) -> bool:
        """Whether the tracker's feedback diverges.

        Velocities have none. Nor do relative chunks of one step, whose target moves with the arm.
        """
        single = (self.kind, self.chunk, self.tracker) == ("relative", 1, "proportional")
        if self.kind == "velocity" or single:
            return False
        arm = self.servo(self.course)
        if is_stable(self.law(arm), arm):
            return False
        one_by_one = not self.latency and self.interval == self.chunk > 1
        if self.kind == "relative" and self.tracker != "predictive" and one_by_one:
            return not settles_from_chunk_to_chunk(self.stiffness, arm, self.chunk)
        return True

    def described(self) -> dict[str, Any]:
        """The settings as JSON. The course is there only if it is the user's own."""
        return self.model_dump(mode="json", exclude={"course"} if self.course == Course() else None)
