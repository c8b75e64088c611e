"""The plain loop: Python steps MuJoCo through the whole push, and sums the jaw's contact forces each step."""

import math

import mujoco
import numpy as np

from bench_arm.cell import score
from bench_arm.cell.conditions import Floor
from bench_arm.cell.scene import PARKED, TIMESTEP, build_model
from bench_arm.cell.tables import Table, numbered_table
from glass_planner.geometry import direction, to_table
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK as FACTS
from steadyhand_base.pushing import Push

JAW = 1


def random_pushes(numbers: range, each: int) -> list[tuple[Table, list[Push]]]:
    """Pushes from any side, from central to glancing, starting 20 mm clear of the rim."""
    rng, tasks = np.random.default_rng(0), []
    for table in map(numbered_table, numbers):
        pushes = []
        for row in rng.integers(len(table.glasses), size=each).tolist():
            glass, heading = table.glasses[row], rng.uniform(-np.pi, np.pi)
            radius = glass.widest / 2
            away = to_table(np.array([-radius - 0.02, rng.uniform(-0.7, 0.7) * radius]), direction(heading))
            start = glass.x + away[0], glass.y + away[1]
            pushes.append(Push(row, start, heading, radius + 0.03, rng.uniform(0.01, 0.1)))
        tasks.append((table, pushes))
    return tasks


class PlainCell:
    def __init__(self, table: Table) -> None:
        self.model = build_model(table.glasses, FACTS, Floor().friction)
        self.data = mujoco.MjData(self.model)
        self._settle()
        self._settled = self.data.qpos.copy()

    def push(self, push: Push) -> dict:
        """One push on the table as it first stood."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:] = self._settled
        self.data.mocap_pos[0] = *push.start, FACTS.travel_height
        self.data.mocap_quat[0] = math.cos(push.heading / 2), 0, 0, math.sin(push.heading / 2)
        forward, up, tip = np.append(push.forward, 0), np.array([0, 0, 1.0]), self.data.mocap_pos[0]
        touched, jammed = None, False
        blocked = self._move(up * (FACTS.push_height - tip[2]), FACTS.lift_speed, FACTS.touch_force)
        if not blocked:
            if self._move(forward * push.reach, FACTS.feel_speed, FACTS.touch_force):
                touched = math.dist(tip[:2], push.start)
                jammed = self._move(forward * push.travel, FACTS.push_speed, FACTS.jam_force)
            self._move(-forward * FACTS.retreat, FACTS.push_speed, math.inf)
        self._move(up * (FACTS.travel_height - tip[2]), FACTS.lift_speed, math.inf)
        self._settle()
        poses = self.data.qpos.reshape(-1, 7).copy()
        toppled = np.flatnonzero(~score.standing(poses)).tolist()
        return {
            "blocked": blocked,
            "touched": touched,
            "jammed": jammed,
            "toppled": toppled,
            "final_xy": poses[:, :2],
        }

    def _move(self, by: Floats, speed: float, limit: float) -> bool:
        start, steps = self.data.mocap_pos[0].copy(), math.ceil(np.linalg.norm(by) / speed / TIMESTEP - 1e-6)
        for step in range(1, steps + 1):
            self.data.mocap_pos[0] = start + by * step / steps
            mujoco.mj_step(self.model, self.data)
            if self._force() > limit:
                return True
        return False

    def _force(self) -> float:
        total, force = np.zeros(3), np.zeros(6)
        bodies = self.model.geom_bodyid[self.data.contact.geom]
        for index, side in zip(*np.nonzero(bodies == JAW), strict=True):
            mujoco.mj_contactForce(self.model, self.data, index, force)
            total += (2 * side - 1) * force[:3] @ self.data.contact.frame[index].reshape(3, 3)
        return float(np.linalg.norm(total))

    def _settle(self) -> None:
        self.data.mocap_pos[0] = PARKED
        for step in range(round(2.5 / TIMESTEP)):
            mujoco.mj_step(self.model, self.data)
            if step * TIMESTEP >= 0.5 and np.abs(self.data.qvel).max() < 1e-3:
                return


def agree(plain: dict, fast: dict) -> bool:
    """The same flags, and every standing glass within 2 mm."""
    flags = all(plain[name] == fast[name] for name in ("blocked", "jammed", "toppled"))
    pairs = zip(plain["final_xy"], fast["final_xy"], strict=True)
    close = all(other is None or math.dist(one, other) <= 0.002 for one, other in pairs)
    return flags and close and (plain["touched"] is None) == (fast["touched"] is None)
