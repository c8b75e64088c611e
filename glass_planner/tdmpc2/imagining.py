"""TorchRL's MPPI chooses a push for each glass, and the best of those is made."""

import numpy as np
import torch
from tensordict import TensorDict
from torch import Tensor
from torchrl.modules import TdMpc2Planner

from glass_planner.checks import check_trained_for
from glass_planner.default.question import Plan, Question
from glass_planner.default.score import WORTHWHILE
from glass_planner.ensemble import threads
from glass_planner.tdmpc2.agent import A_GLASS, Agent
from glass_planner.tdmpc2.view import View, view
from glass_planner.vetoes import Sieve
from steadyhand_base.arrays import Floats

MPPI = {
    "num_samples": 512,
    "num_elites": 16,
    "iterations": 6,
    "min_std": 0.02,
    "max_std": 0.6,
    "temperature": 25.0,
}
"""Useful pushes lie on thin ridges, so the search keeps fewer elites than TorchRL's, and favours the best."""
DROPPED = -1e3
"""The value of a plan that can't be used. TorchRL would turn a NaN into 0, which can win."""


def imagined_plan(agent: Agent, question: Question) -> Plan | None:
    picture, facts = question.picture, question.facts
    check_trained_for(facts, agent.about.get("cell", {}))
    targets = np.flatnonzero(question.pushes_left)
    xy, spare = picture.xy[None].repeat(len(targets), 0), question.manner.take_spare(picture)
    views = view(picture, xy, targets, question.pushes_left[targets], spare, facts)
    with threads(1), torch.random.fork_rng(devices=[]):  # More threads would round otherwise.
        torch.default_generator.manual_seed(int(question.rng.integers(2**63)))
        found = [_Mppi(agent, question, views, row, int(target)).best() for row, target in enumerate(targets)]
    best = int(np.argmax([value for value, _ in found]))
    value, push = found[best]
    return Plan(question.candidates(targets[[best]], push[None])) if value >= A_GLASS * WORTHWHILE else None


class _Mppi(TdMpc2Planner):
    """Plans for one glass. It values only plans whose first push passes the vetoes, and keeps the best."""

    def __init__(self, agent: Agent, question: Question, views: View, row: int, target: int) -> None:
        networks = agent.networks
        parts = networks.world_model, networks.policy_prior, networks.q_ensemble
        super().__init__(*parts, horizon=networks.horizon, discount=float(networks.discount), **MPPI)
        self._question, self._views, self._row, self._target = question, views, row, target
        self._best: tuple[float, Floats] = DROPPED, np.zeros(3)

    def best(self) -> tuple[float, Floats]:
        """The best plan's value, and its first push."""
        self(TensorDict(observation=torch.from_numpy(self._views.observation[self._row])))
        return self._best

    def _estimate_value(self, latent: Tensor, actions: Tensor) -> Tensor:
        pushes = self._views.pushes(self._row, actions[0].double().numpy())
        targets = np.full(len(pushes), self._target)
        sieve = Sieve(self._question.tally, targets)
        self._question.forecast(self._question.candidates(targets, pushes), sieve)
        if not len(sieve.alive):
            return torch.full((len(pushes), 1), DROPPED)
        imagined = super()._estimate_value(latent[sieve.alive], actions[:, sieve.alive])
        values = np.maximum(-sieve.costs(-imagined[:, 0].numpy()), DROPPED)
        if values.max() > self._best[0]:
            self._best = float(values.max()), pushes[values.argmax()]
        return torch.from_numpy(values).float()[:, None]
