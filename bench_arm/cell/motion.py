"""The phases of a push: descend, feel, push, retreat and lift."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Literal

import numpy as np

from bench_arm.cell.world import World
from steadyhand_base.arrays import Floats
from steadyhand_base.pushing import Felt, Jaw, Push

Phase = Literal["descend", "feel", "push", "retreat", "lift"]
Watcher = Callable[[Phase], bool]
"""Called every `WATCH_PERIOD` of simulated time. It returns False to cancel the push."""
WATCH_PERIOD = 0.05


class IdealJaw:
    """Goes exactly where it is told."""

    stray = 0.0

    def follow(self, xy: Floats, targets: Floats, dt: float) -> Generator[Floats, None, None]:
        yield targets


class Stroke:
    """The jaw on the line of one push. `along` is how far it has come from the start [m]."""

    def __init__(self, world: World, jaw: Jaw, push: Push, watch: Watcher | None = None) -> None:
        self.world, self.jaw, self.watch = world, jaw, watch
        self.start, self.forward = np.array(push.start), push.forward
        self.along = 0.0
        self.peak_force = 0.0
        self.cancelled = False
        world.place_jaw(np.append(self.start, world.facts.travel_height), push.heading)

    def descend(self) -> bool:
        """Each of `descend`, `feel` and `push` says whether the force stopped it."""
        facts = self.world.facts
        return self._go("descend", 0, facts.push_height, facts.lift_speed, facts.touch_force)

    def feel(self, distance: float) -> bool:
        facts = self.world.facts
        return self._go("feel", distance, facts.push_height, facts.feel_speed, facts.touch_force)

    def push(self, distance: float) -> bool:
        facts = self.world.facts
        return self._go("push", distance, facts.push_height, facts.push_speed, facts.jam_force)

    def retreat(self) -> None:
        facts = self.world.facts
        self._go("retreat", -facts.retreat, facts.push_height, facts.push_speed, math.inf)

    def lift(self) -> None:
        facts = self.world.facts
        self._go("lift", 0, facts.travel_height, facts.lift_speed, math.inf)
        self.world.settle()

    def _go(self, phase: Phase, distance: float, height: float, speed: float, limit: float) -> bool:
        world, guarded = self.world, math.isfinite(limit)
        if self.cancelled and guarded:
            return False
        low = world.tip[2]
        steps = math.ceil(math.hypot(distance, height - low) / speed / world.timestep - 1e-6)
        if steps <= 0:
            return False
        share = np.arange(1, steps + 1) / steps
        targets = self.start + (self.along + share * distance)[:, None] * self.forward
        stopped = False
        with closing(self._paths(targets, low + share * (height - low))) as paths:
            for path in paths:
                _, stopped, force = world.move_jaw(path, limit)
                if guarded:
                    self.peak_force = max(self.peak_force, force)
                if self.watch is not None and not self.watch(phase):
                    self.cancelled = True
                if stopped or (self.cancelled and guarded):
                    break
            else:
                self.along += distance
                return False
        if distance:
            self.along = float((world.tip[:2] - self.start) @ self.forward)
        return stopped

    def _paths(self, targets: Floats, heights: Floats) -> Generator[Floats, None, None]:
        """The tip's real path [steps, 3], in pieces short enough for the watcher."""
        size = len(targets) if self.watch is None else round(WATCH_PERIOD / self.world.timestep)
        done = 0
        with closing(self.jaw.follow(self.world.tip[:2], targets, self.world.timestep)) as pieces:
            for piece in pieces:
                path = np.column_stack([piece, heights[done : done + len(piece)]])
                done += len(piece)
                yield from (path[first : first + size] for first in range(0, len(path), size))


def make_push(world: World, jaw: Jaw, push: Push, watch: Watcher | None = None) -> Felt:
    """Carry out a push. Also when it is cancelled, the jaw ends lifted and the table settled."""
    stroke = Stroke(world, jaw, push, watch)
    blocked, touched, jammed, pushed = stroke.descend(), None, False, 0.0
    if not blocked and not stroke.cancelled:
        if stroke.feel(push.reach):
            touched = stroke.along
            jammed = stroke.push(push.travel)
            pushed = stroke.along - touched
        stroke.retreat()
    stroke.lift()
    return Felt(blocked, touched, jammed, stroke.peak_force, pushed)
