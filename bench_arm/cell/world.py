"""Steps the physics while the jaw moves along a path.

Glasses at rest sleep, and while all of them do, the jaw jumps to where it could first touch one.
"""

import copy
import logging
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import mujoco
import numpy as np

from bench_arm.cell import score
from bench_arm.cell.scene import PARKED, TIMESTEP, build_model
from bench_arm.cell.shapes import Glass
from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.cell import CellFacts

SETTLING_TIME = 2.5
REST_SPEED = 1e-4
NEAR = 2e-5
"""The jaw stops jumping this far from a glass [m]."""
LOOK_AHEAD = 600
BLOCK = 0.04
"""Seconds of physics between checks for rest."""
RACK_X = -10.0

# MuJoCo would print its warnings on standard output, and leave a file in the user's folder.
mujoco.set_mju_user_warning(logging.getLogger("mujoco").warning)


class Moved(NamedTuple):
    steps: int
    stopped: bool
    peak_force: float


class World:
    """The true state of one table. The benchmark runs at the default `timestep` and `rest_speed`."""

    def __init__(
        self,
        glasses: Sequence[Glass],
        facts: CellFacts,
        friction: float,
        timestep: float = TIMESTEP,
        rest_speed: float = REST_SPEED,
    ) -> None:
        self.facts = facts
        self.timestep = timestep
        self.heading = 0.0
        self.observer: Callable[[Floats], None] | None = None
        """Sees the glasses' poses, as one flat array that it must not keep, after every `BLOCK`."""
        self._block = round(BLOCK / timestep)
        self._model = build_model(glasses, facts, friction)
        self._model.opt.timestep = timestep
        self._model.opt.sleep_tolerance = rest_speed
        self._model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
        self._data = mujoco.MjData(self._model)
        self._cylinders = self._model.geom_bodyid > 1
        self._box_centres = np.array([(-box.behind - box.length / 2, 0, 0) for box in facts.jaw])
        self._box_halves = np.array([(box.length, box.width, box.height) for box in facts.jaw]) / 2
        self.settle()

    @property
    def poses(self) -> Floats:
        """[glasses, 7]: each base's x, y and z, then its quaternion, w first."""
        return self._data.qpos.reshape(-1, 7).copy()

    @property
    def standing(self) -> Bools:
        return score.standing(self.poses)

    @property
    def tip(self) -> Floats:
        return self._data.mocap_pos[0].copy()

    def fork(self) -> Self:
        """A world in the same state, which goes its own way."""
        twin = copy.copy(self)
        twin._data = copy.copy(self._data)
        return twin

    def place_jaw(self, tip: Floats, heading: float) -> None:
        self.heading = heading
        self._data.mocap_pos[0] = tip
        self._data.mocap_quat[0] = math.cos(heading / 2), 0, 0, math.sin(heading / 2)

    def move_jaw(self, path: Floats, limit: float) -> Moved:
        """Put the tip at each row of `path` [steps, 3] and step, until the jaw's force passes `limit`."""
        model, data, step, hypot = self._model, self._data, mujoco.mj_step, math.hypot
        tip, force, asleep = data.mocap_pos[0].data, data.sensordata.data, data.tree_asleep.data
        done, peak = 0, 0.0
        while done < len(path):
            if min(asleep, default=0) >= 0:
                free = self._free_steps(path[done : done + LOOK_AHEAD])
                done += free
                if free == LOOK_AHEAD:
                    continue
            for tip[0], tip[1], tip[2] in path[done : done + self._block].tolist():
                step(model, data)
                done += 1
                if (felt := hypot(force[0], force[1], force[2])) > peak:
                    peak = felt
                    if peak > limit:
                        return Moved(done, True, peak)
            if self.observer is not None:
                self.observer(data.qpos)
        data.mocap_pos[0] = path[-1]
        return Moved(done, False, peak)

    def remove(self, glass: int) -> None:
        """Stand a glass far from the table, where nothing reaches it."""
        self._data.qpos[7 * glass : 7 * glass + 7] = RACK_X, glass, 0, 1, 0, 0, 0
        self._data.qvel[6 * glass : 6 * glass + 6] = 0
        self.settle()

    def settle(self) -> None:
        """Park the jaw, and wait until all is at rest or the time is up."""
        self._data.mocap_pos[0] = PARKED
        for _ in range(round(SETTLING_TIME / BLOCK)):
            mujoco.mj_step(self._model, self._data, self._block)
            if self.observer is not None:
                self.observer(self._data.qpos)
            if (self._data.tree_asleep >= 0).all():
                return

    def _free_steps(self, path: Floats) -> int:
        """How many rows of `path` surely touch nothing. Each cylinder is bounded by an upright one."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        to_jaw = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        radius, half_height = self._model.geom_size[self._cylinders, :2].T
        upright = np.minimum(np.abs(self._data.geom_xmat[self._cylinders, 8]), 1)
        lean = np.sqrt(1 - upright**2)
        radius, half_height = radius + half_height * lean + NEAR, half_height * upright + radius * lean + NEAR
        path = path @ to_jaw
        centres = (self._data.geom_xpos[self._cylinders] @ to_jaw)[:, None] - self._box_centres
        low, high = path.min(axis=0), path.max(axis=0)
        swept = np.abs(centres - (low + high) / 2) - self._box_halves - (high - low) / 2
        cylinder, box = np.nonzero(_overlap(swept, radius[:, None], half_height[:, None]))
        gaps = np.abs(centres[cylinder, box] - path[:, None]) - self._box_halves[box]
        touching = _overlap(gaps, radius[cylinder], half_height[cylinder]).any(axis=1)
        return int(touching.argmax()) if touching.any() else len(path)


def _overlap(gaps: Floats, radius: Floats, half_height: Floats) -> Bools:
    """`gaps` [..., 3] are from a box's faces to the centre of an upright cylinder."""
    flat = np.maximum(gaps[..., 0], 0) ** 2 + np.maximum(gaps[..., 1], 0) ** 2
    return (flat <= radius**2) & (gaps[..., 2] <= half_height)
