"""Turns the default planner's one-glass pushes into steps on whole tables.

A glass at rest is the same from every side, so a recorded push holds at any heading, and mirrored.
No record fits a second glass that the jaw goes on to meet, so the default's model moves that one.
An episode pushes one glass until it has room, falls, or has used its pushes.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glass_planner.default.contact import Candidates, find_contacts
from glass_planner.default.features import MIRRORED_BEARINGS
from glass_planner.default.fitting import CLOSE_CALL, FULL_WOBBLE
from glass_planner.default.forecast import knocks
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.score import TRAVEL_COST, WOBBLE_COST, table_cost
from glass_planner.geometry import direction, to_table
from glass_planner.tdmpc2.agent import A_GLASS, Agent
from glass_planner.tdmpc2.scenes import Cast, Scenes
from glass_planner.tdmpc2.view import View, view
from glass_planner.vetoes import Sieve, Tally
from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import BENCHMARK as FACTS

OFFERS = 40
"""Recorded pushes, each at a random heading, that the agent chooses from in one step."""
RANDOM_SHARE = 0.25
"""Steps that take an offer at random."""
EXPLORE = 0.15
"""In the others, the scale of the noise on what the agent expects of each offer, in glasses."""
UNWARNED_SHARE = 0.15
"""Steps that may take an offer which the jaw can't make. It ends the episode, so no plan counts on one."""
OVER_SHARE = 0.02
"""Steps after an episode's end, to teach that nothing comes of those."""
FALL = -np.expm1(10 * A_GLASS)
"""The reward for a fall. In symlog space, where TD-MPC2 weighs its chance, that is ten glasses."""
KNOCK_COST = 1.0


@dataclass(frozen=True)
class _Offers:
    """A row each. `frame` and `travel` are as in `Contacts`."""

    recorded: Ints
    side: Ints
    """-1 where the recorded push is mirrored."""
    pushes: Floats
    frame: Floats
    travel: Floats

    @property
    def possible(self) -> Bools:
        return np.asarray(np.isfinite(self.travel).any(axis=1))

    def __getitem__(self, rows: Ints) -> "_Offers":
        return _Offers(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class _Outcome:
    xy: Floats
    cost: Floats
    """In glasses, beside the change in the table."""
    fell: Bools
    ended: Bools
    """By a fall, a knock or a push that can't be made. Nothing has then moved."""


class Replay:
    def __init__(self, rows: Mapping[str, np.ndarray], model: PushModel) -> None:
        """`rows` is the default planner's training data."""
        self._cast, self._model = Cast(rows), model

    def steps(
        self, kind: int, xy: Floats, widest: Floats, agent: Agent | None, rng: np.random.Generator
    ) -> dict[str, np.ndarray]:
        """A step from each of many scenes on a table like this one. `observation` is [steps, 2, ...]."""
        scenes = self._cast.scenes(kind, xy, widest, rng)
        picture, target, count = scenes.picture, scenes.target, len(scenes.target)
        spare, still = Manner().take_spare(picture), np.zeros(scenes.xy.shape[:2])
        before = view(picture, scenes.xy, target, scenes.pushes_left, spare, FACTS)
        taken = _choose(self._offers(scenes, rng), before, agent, rng)
        came = self._outcome(scenes, taken, rng)
        was, now = (table_cost(xy, still, picture, spare, FACTS) for xy in (scenes.xy, came.xy))
        free = FACTS.room(came.xy, picture.traits.widest)[np.arange(count), target].min(axis=1) >= spare
        live = rng.random(count) >= OVER_SHARE
        goes_on = live & ~came.ended & ~free & (scenes.pushes_left > 1)
        after = view(picture, came.xy, target, scenes.pushes_left - 1, spare, FACTS)
        seen = before.observation * live[:, None], after.observation * goes_on[:, None]
        reward = np.where(came.fell, FALL, A_GLASS * (was - now - came.cost)) * live
        return {
            "observation": np.stack(seen, axis=1, dtype=np.float16),
            "action": before.actions(np.arange(count), taken.pushes)[:, None].astype(np.float32),
            "reward": reward[:, None].astype(np.float32),
            "terminated": ~goes_on[:, None],
        }

    def _offers(self, scenes: Scenes, rng: np.random.Generator) -> _Offers:
        picture, rows = scenes.picture, self._cast.rows
        aimed, xy = scenes.target.repeat(OFFERS), scenes.xy.repeat(OFFERS, 0)
        recorded, side = self._cast.any_push(scenes.glasses[aimed], rng), rng.choice([-1, 1], len(aimed))
        offset = side * rng.normal(rows["offset"][recorded], picture.aim_doubt[aimed])
        pushes = np.column_stack([rng.uniform(-np.pi, np.pi, len(aimed)), offset, rows["travel"][recorded]])
        sieve, doubt = Sieve(Tally(len(picture.ids)), aimed), picture.aim_doubt[None].repeat(len(aimed), 0)
        contacts = find_contacts(Candidates(aimed, pushes, xy, doubt), picture, FACTS, sieve)
        frame, travel = np.zeros(xy.shape), np.full(doubt.shape, np.nan)
        frame[sieve.alive], travel[sieve.alive] = contacts.frame, contacts.travel
        return _Offers(recorded, side, pushes, frame, travel)

    def _outcome(self, scenes: Scenes, taken: _Offers, rng: np.random.Generator) -> _Outcome:
        picture, moved = scenes.picture, np.isfinite(taken.travel)
        scene, glass = np.nonzero(moved)
        offsets, travels = taken.frame[moved][:, 1], taken.travel[moved]
        said = self._model.predict(picture.traits[glass], offsets, picture.aim_doubt[glass], travels)
        real = {name: column[taken.recorded[scene]] for name, column in self._cast.rows.items()}
        aimed, side = glass == scenes.target[scene], taken.side[scene, None]
        real_sway = np.where(side < 0, real["sway"][:, MIRRORED_BEARINGS], real["sway"])
        sway = np.where(aimed[:, None], real_sway, said.sway)
        move = np.where(aimed[:, None], real["move"] * np.column_stack([abs(side), side]), said.move)
        falls = np.where(aimed, real["lean"] > np.mean(CLOSE_CALL), rng.random(len(glass)) < said.topple)
        wobble = np.where(aimed, (real["wobble"] / FULL_WOBBLE).clip(max=1), said.wobble)

        fell = np.bincount(scene, falls, len(moved)) > 0
        knocked = knocks(taken.frame, moved, sway, picture.traits.widest)
        ended, xy = ~taken.possible | fell | knocked, scenes.xy.copy()
        xy[moved] += to_table(move, direction(taken.pushes[scene, 0])) * ~ended[scene, None]
        effort = TRAVEL_COST * taken.pushes[:, 2] + WOBBLE_COST * np.bincount(scene, wobble, len(moved))
        return _Outcome(xy, KNOCK_COST * knocked + effort * ~ended, fell, ended)


def _choose(offers: _Offers, seen: View, agent: Agent | None, rng: np.random.Generator) -> _Offers:
    """One of each scene's offers. The agent knows nothing of what came of them."""
    count = len(seen.observation)
    unwarned, at_random = rng.random((2, count)) < [[UNWARNED_SHARE], [RANDOM_SHARE]]
    open_to = np.flatnonzero(offers.possible | unwarned.repeat(OFFERS))
    scene, liking = open_to // OFFERS, np.full(count * OFFERS, -np.inf)
    liking[open_to] = A_GLASS * EXPLORE * rng.gumbel(size=len(open_to))
    if agent is not None:
        asked, scene = open_to[~at_random[scene]], scene[~at_random[scene]]
        liking[asked] += agent.worth(seen.observation, scene, seen.actions(scene, offers.pushes[asked]))
    return offers[np.arange(count) * OFFERS + liking.reshape(count, OFFERS).argmax(axis=1)]
