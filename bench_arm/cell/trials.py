"""A cheaper simulation, for training data alone: one glass, a coarser step, many pushes from one.

Pushes along one line share their beginning. So the jaw goes down the line once, and at each
travel a copy of the world retreats, lifts and settles. No table is scored here.
"""

import copy
import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from bench_arm.cell.motion import IdealJaw, Stroke
from bench_arm.cell.shapes import Glass
from bench_arm.cell.world import World
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import CellFacts
from steadyhand_base.pushing import Push

TIMESTEP = 0.004
REST_SPEED = 5e-4
LONGEST_FEEL = 0.25
SHAKE_PERIOD = 0.05
LAST_BLOCKS = 4


@dataclass(frozen=True)
class Trial:
    """What one push did, in the frame of a jaw that moves along +x, with the glass starting at the origin."""

    lean: float
    """Its furthest lean, as a share of the angle at which it falls. 1 if it fell or jammed."""
    move: Floats
    """Of its centre of mass."""
    wobble: float
    """How far its base still swings from under that centre when the cell stops waiting [m]."""
    peak_force: float
    axis: Floats
    """[points, 2]: where its base and the centre of its rim have been."""


class ShakyJaw:
    """Strays as a tracked arm does: an error that is redrawn every control step, and linear between."""

    def __init__(self, stray: float, rng: np.random.Generator) -> None:
        self.stray, self._rng = stray, rng
        self._memory = rng.uniform(0.1, 0.4)
        turn, flatness = rng.uniform(0, np.pi), rng.uniform(0.45, 1)
        axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn) * flatness, np.cos(turn) * flatness]])
        self._shape = axes * stray * math.sqrt((1 - self._memory**2) / (1 + flatness**2))

    def follow(self, xy: Floats, targets: Floats, dt: float) -> Generator[Floats, None, None]:
        knots = np.arange(1, len(targets) + 1) * dt / SHAKE_PERIOD
        errors = [xy - targets[0]]
        for gust in self._rng.standard_normal((math.ceil(knots[-1]), 2)) @ self._shape:
            errors.append(self._memory * errors[-1] + gust)
        shake = [np.interp(knots, np.arange(len(errors)), axis) for axis in np.transpose(errors)]
        yield targets + np.column_stack(shake)


class _Fell(Exception):
    """There is no need to watch the rest of the fall."""


class Rig:
    """One glass alone on a table."""

    def __init__(self, glass: Glass, facts: CellFacts, friction: float) -> None:
        self._height, self._com = glass.height, glass.com
        self._falls_at = math.atan2(glass.slices[0][2], glass.com)
        self._settled = World(
            [glass.model_copy(update={"x": 0, "y": 0})], facts, friction, TIMESTEP, REST_SPEED
        )

    def line(
        self, start: tuple[float, float], travels: Sequence[float], stray: float, rng: np.random.Generator
    ) -> list[Trial]:
        """A trial for each of the rising `travels`, or none if the jaw is blocked or touches nothing."""
        world, seen = self._settled.fork(), [(0.0, 0.0, 0.0, 0.0, 0.0)]
        stroke = Stroke(
            world, ShakyJaw(stray, rng) if stray else IdealJaw(), Push(0, start, 0, LONGEST_FEEL, 0)
        )
        if stroke.descend() or not stroke.feel(LONGEST_FEEL):
            return []
        self._observe(world, seen)
        trials, touched = [], stroke.along
        try:
            for travel in travels:
                if stroke.push(touched + travel - stroke.along):
                    break
                trials.append(self._let_go(stroke, list(seen)))
        except _Fell:
            pass
        return trials + [_FALLEN] * (len(travels) - len(trials))

    def _let_go(self, stroke: Stroke, seen: list[tuple[float, ...]]) -> Trial:
        branch = copy.copy(stroke)
        branch.world = stroke.world.fork()
        self._observe(branch.world, seen)
        try:
            branch.retreat()
            branch.lift()
        except _Fell:
            return _FALLEN
        path = np.array(seen)
        lean = float(path[:, 4].max() / self._falls_at)
        base, rim, tilt = path[-1, :2], path[-1, 2:4], path[-LAST_BLOCKS:, 4]
        move, wobble = base + (rim - base) * self._com / self._height, self._com * math.sin(tilt.max())
        return Trial(lean, move, wobble, stroke.peak_force, path[:, :4].reshape(-1, 2))

    def _observe(self, world: World, seen: list) -> None:
        def note(pose: Floats) -> None:
            px, py, _, w, x, y, z = pose.tolist()
            tilt = 2 * math.asin(min(math.hypot(x, y), 1))
            if tilt >= self._falls_at:
                raise _Fell
            rim = px + 2 * self._height * (x * z + w * y), py + 2 * self._height * (y * z - w * x)
            seen.append((px, py, *rim, tilt))

        world.observer = note


_FALLEN = Trial(1.0, np.zeros(2), 0.0, 1.0, np.zeros((1, 2)))


def radii_at_jaw(glass: Glass, facts: CellFacts) -> Floats:
    """[boxes]: the glass's largest radius at the heights that each box of the jaw covers."""
    bottom, top, radius = np.array(glass.slices).T
    half = np.array([[box.height / 2] for box in facts.jaw])
    return (radius * ((bottom < facts.push_height + half) & (top > facts.push_height - half))).max(axis=1)
