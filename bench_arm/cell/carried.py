"""The jaw on the two-link arm: it goes where the plant really is."""

import math
from collections.abc import Generator
from typing import Protocol

import numpy as np

from bench_arm import chance
from bench_arm.course import Course
from bench_arm.plant import Plant, PlantSettings
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.kinematics import pose_at, tip

ARM = Course()
"""The arm of the course, with its links, rate and speed limit."""
CALIBRATION_RUNS = 100
CALIBRATION_FEEL, CALIBRATION_TRAVEL = 0.02, 0.05


class Driver(Protocol):
    """A policy and a tracker, in this process or across a graph."""

    def begin(self, path: Floats) -> None:
        """Start afresh on `path` (steps + 1, runs, joints): the poses meant now and after each step [rad]."""

    def command(self, pose: Floats) -> Floats:
        """The joint velocities for the next step [rad/s]."""


class CarriedJaw:
    """Each phase of a push starts from rest where the last one stopped, as after a brake.

    Within a control step the jaw moves at a steady speed. The gusts depend on `seed` and `table` alone.
    """

    def __init__(self, plant: PlantSettings, driver: Driver, stray: float, seed: int, table: int) -> None:
        self.stray = stray
        self._plant, self._driver = plant, driver
        self._gusts = chance.gusts(seed, range(table, table + 1), ARM.joints)

    def follow(self, xy: Floats, targets: Floats, dt: float) -> Generator[Floats, None, None]:
        rows = round(ARM.dt / dt)
        # Carry the line on at both ends: back to where it sets out, and on to the end of a control step.
        line = np.pad(targets, ((1, -len(targets) % rows), (0, 0)), "reflect", reflect_type="odd")
        self._driver.begin(pose_at(ARM.links, line[::rows, None]))
        plant = Plant(self._plant, ARM, pose_at(ARM.links, xy[None]), self._gusts)
        shares = np.arange(1, rows + 1)[:, None] / rows
        for first in range(0, len(targets), rows):
            before = plant.pose
            after = plant.step(self._driver.command(before))
            yield tip(ARM.links, before + shares * (after - before))[: len(targets) - first]


def measure_stray(plant: PlantSettings, driver: Driver) -> float:
    """Root mean square distance between the jaw and its target over a typical push [m].

    The stroke is made in the air at the middle of the zone, on all headings: the wait during the descent,
    the feeling, and the push. So it counts the drift of velocity and relative chunks as well as the shake.
    """
    facts = BENCHMARK
    descent = (facts.travel_height - facts.push_height) / facts.lift_speed
    ends = np.cumsum([descent, CALIBRATION_FEEL / facts.feel_speed, CALIBRATION_TRAVEL / facts.push_speed])
    along = np.interp(
        np.arange(0, ends[-1], ARM.dt), ends, np.cumsum([0, CALIBRATION_FEEL, CALIBRATION_TRAVEL])
    )
    headings = np.linspace(0, 2 * np.pi, CALIBRATION_RUNS, endpoint=False)
    forward = np.stack([np.cos(headings), np.sin(headings)], axis=-1)
    targets = np.mean(facts.zone, axis=1) + along[:, None, None] * forward
    path = pose_at(ARM.links, targets)
    driver.begin(path)
    arms = Plant(plant, ARM, path[0], chance.gusts(0, range(CALIBRATION_RUNS), ARM.joints))
    poses = np.array([arms.step(driver.command(arms.pose)) for _ in path[1:]])
    return math.sqrt(np.square(tip(ARM.links, poses) - targets[1:]).sum(axis=-1).mean())
