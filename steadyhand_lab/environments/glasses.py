"""The glass cell, for an agent that takes the planner's place. It sees what a planner sees, and no more."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from bench_arm.cell import score
from bench_arm.cell.conditions import Conditions
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import TEST_NUMBERS, numbered_table
from steadyhand_base.cell import BENCHMARK, KINDS
from steadyhand_base.errors import InputError
from steadyhand_base.pushing import Felt, Look, Push

Seen = dict[str, Any]
PUSH, TAKE, LOOK, STOP = range(4)
SLOTS = 6
LONGEST_TRAVEL = 0.1  # [m]
_STAND_OFF = 0.02  # [m] from the rim, as last seen, to where the jaw comes down
_HARM = -5.0


class GlassesEnv(gymnasium.Env[Seen, dict[str, Any]]):
    """Takes the cell's `Conditions`. Each step is one action and a fresh look.

    The reward is 1 for a racked glass. A glass that topples, leaves the zone or is taken without room
    costs 5 and ends the episode. An action that the cell would refuse changes nothing.
    """

    def __init__(self, render_mode: None = None, **conditions: Any) -> None:
        self._conditions = Conditions.parse(conditions)
        self.action_space = spaces.Dict(
            verb=spaces.Discrete(4), glass=spaces.Discrete(SLOTS), push=spaces.Box(-1, 1, (3,))
        )
        self.observation_space = spaces.Dict(
            kind=spaces.Discrete(len(KINDS)),
            present=spaces.MultiBinary(SLOTS),
            glasses=spaces.Box(-2, 2, (SLOTS, 5), np.float64),
            pushes_left=spaces.Box(0, BENCHMARK.pushes_per_glass, (SLOTS,), np.int64),
            felt=spaces.Box(0, 1000, (6,), np.float64),
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Seen, dict]:
        """The table is `options["table"]`, or else a random one that is not kept for tests."""
        super().reset(seed=seed)
        drawn, noise = self.np_random.integers(TEST_NUMBERS.stop, 2**31, 2).tolist()
        number = (options := {"table": drawn, **(options or {})})["table"]
        if len(options) > 1 or not isinstance(number, int | np.integer) or number < 0:
            raise InputError("options takes one key, table, with a whole number from 0.")
        self._cell = SimulatedCell(numbered_table(int(number)), noise, self._conditions)
        self._over = False
        return self._seen(Felt()), {"table": number}

    def step(self, action: dict[str, Any]) -> tuple[Seen, float, bool, bool, dict]:
        """`info` says if the action was `refused`. The last also has the table's `outcome` and `fates`."""
        if self._over:
            raise gymnasium.error.ResetNeeded("The episode is over. Call reset.")
        cell, verb, racked = self._cell, int(action["verb"]), self._fates().count("racked")
        felt, info = Felt(), {}
        try:
            felt = self._act(verb, int(action["glass"]), action)
        except InputError as refusal:
            info["refused"] = str(refusal)
        seen, fates = self._seen(felt), self._fates()
        outcome = score.outcome(fates)
        ended = verb == STOP or outcome != "incomplete"
        self._over = ended or not cell.budget.looks_left
        reward = fates.count("racked") - racked + _HARM * (outcome == "wrong")
        ending = {"outcome": outcome, "fates": fates} if self._over else {}
        return seen, reward, ended, self._over and not ended, info | ending

    def _act(self, verb: int, glass: int, action: dict[str, Any]) -> Felt:
        if verb == TAKE:
            self._cell.take(glass)
        elif verb == PUSH:
            if glass not in self._look.ids or not self._cell.budget.pushes_left_for(glass):
                raise InputError(f"glass {glass} is not on the table, or has no push left.")
            return self._cell.push(_aimed(self._look, glass, np.clip(action["push"], -1, 1).tolist()))
        elif verb not in (LOOK, STOP):
            raise InputError(f"verb is {verb}. Choose from: 0 push, 1 take, 2 look, 3 stop.")
        return Felt()

    def _fates(self) -> list[score.Fate]:
        return self._cell.fates(dict.fromkeys(range(SLOTS), "the agent left it"))

    def _seen(self, felt: Felt) -> Seen:
        look = self._look = self._cell.look()
        present, glasses = np.zeros(SLOTS, np.int8), np.zeros((SLOTS, 5))
        present[look.ids] = 1
        glasses[look.ids] = np.column_stack([look.xy, look.height, look.widest, look.foot])
        touch = [felt.touched is not None, felt.touched or 0.0]
        return {
            "kind": np.int64(KINDS.index(look.kind)),
            "present": present,
            "glasses": np.clip(glasses, -2, 2),
            "pushes_left": present * np.array([self._cell.budget.pushes_left_for(n) for n in range(SLOTS)]),
            "felt": np.clip([felt.blocked, *touch, felt.jammed, felt.peak_force, felt.pushed], 0, 1000),
        }


def _aimed(look: Look, glass: int, push: list[float]) -> Push:
    """`push` is the heading, the offset to the left and the travel, each from −1 to 1."""
    row = look.ids.tolist().index(glass)
    heading, radius = np.pi * push[0], float(look.widest[row]) / 2
    aside = push[1] * (radius + BENCHMARK.jaw[0].width / 2)
    start = complex(*look.xy[row]) + complex(-radius - _STAND_OFF, aside) * np.exp(1j * heading)
    reach = radius + 1.5 * _STAND_OFF
    return Push(glass, (start.real, start.imag), heading, reach, LONGEST_TRAVEL * (push[2] + 1) / 2)
