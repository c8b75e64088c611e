"""The cell that a planner talks to: noisy looks, guarded pushes, takes and budgets."""

from collections.abc import Mapping

import numpy as np

from bench_arm.cell import score
from bench_arm.cell.conditions import Conditions
from bench_arm.cell.motion import IdealJaw, Watcher, make_push
from bench_arm.cell.tables import Table
from bench_arm.cell.world import World
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK, CellFacts
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.pushing import Budget, Felt, Jaw, Look, Push


class SimulatedCell:
    """One table. What happens depends only on the table, the seed and the calls made.

    A planner gets the `Cell` protocol. `world`, `history` and `fates` are for scoring and drawing.
    """

    def __init__(
        self,
        table: Table,
        seed: int = 0,
        conditions: Conditions | None = None,
        jaw: Jaw | None = None,
        facts: CellFacts = BENCHMARK,
    ) -> None:
        self.table, self.facts = table, facts
        self.conditions = conditions or Conditions()
        self.jaw = jaw or IdealJaw()
        self.world = World(table.glasses, facts, self.conditions.friction)
        self.budget = Budget(facts)
        self.on_table = np.ones(len(table.glasses), dtype=bool)
        self.history: list[Floats] = [self.world.poses]
        """`World.poses` at the start, then after each push and take."""
        self._sizes = np.array([(g.height, g.widest, g.foot) for g in table.glasses]).reshape(-1, 3)
        self._taken: dict[int, score.Fate] = {}
        self._noise = np.random.default_rng([seed, table.table])

    def look(self) -> Look:
        self.budget.spend_look()
        facts, bias = self.facts, self.conditions
        ids = np.flatnonzero(self.on_table)
        truth = np.column_stack([self.world.poses[ids, :2], self._sizes[ids]])
        spread = [facts.position_noise] * 2 + [facts.height_noise] + [facts.width_noise] * 2
        offset = [bias.position_bias, 0, 0, bias.width_bias, bias.width_bias]
        seen = truth + self._noise.normal(offset, spread, truth.shape)
        height, widest, foot = seen[:, 2:].T
        standing = self.world.standing[ids]
        return Look(self.table.kind, ids, standing, seen[:, :2], height, widest, foot, self.jaw.stray)

    def push(self, push: Push, watch: Watcher | None = None) -> Felt:
        self._require(push.glass)
        push.check()
        if not self.facts.reaches(np.array(push.start)):
            near, far = self.facts.reach
            raise InputError(f"the push starts out of the arm's reach, which is {near} to {far} m.")
        self.budget.spend_push(push.glass)
        try:
            return make_push(self.world, self.jaw, push, watch)
        except SteadyhandError:  # The arm's tracker or policy failed, so the jaw is still down.
            self.world.settle()
            raise
        finally:
            self.history.append(self.world.poses)

    def take(self, glass: int) -> None:
        self._require(glass)
        self._taken[glass] = score.fate_when_taken(
            glass, self.world.poses[:, :2], self.world.standing, self._sizes[:, 1], self.on_table, self.facts
        )
        self.on_table[glass] = False
        self.world.remove(glass)
        self.history.append(self.world.poses)

    def fates(self, refusals: Mapping[int, str]) -> list[score.Fate]:
        """How each glass ends, if the planner stops now with these reasons."""
        xy, standing = self.world.poses[:, :2], self.world.standing
        return [
            self._taken.get(glass)
            or score.fate_when_left(glass, xy, standing, refusals.get(glass, ""), self.facts)
            for glass in range(len(self.on_table))
        ]

    def _require(self, glass: int) -> None:
        present = np.flatnonzero(self.on_table).tolist()
        if glass not in present:
            raise InputError(f"glass {glass} is not on the table. Choose from: {present}.")
