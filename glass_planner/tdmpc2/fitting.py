"""Trains TD-MPC2 on replayed steps, with TorchRL's loss and update."""

from collections.abc import Iterable, Mapping
from types import SimpleNamespace

import numpy as np
import torch
from tensordict import TensorDict
from torchrl.trainers.algorithms.tdmpc2 import TdMpc2OptimizationStepper

from glass_planner.tdmpc2.agent import Agent

BATCH = 256
STEEPEST = 20.0


def fit(agent: Agent, steps: Mapping[str, np.ndarray], rates: Iterable[float]) -> None:
    """One update at each learning rate, on the agent's device."""
    networks = agent.networks
    device = networks.discount.device
    columns = {name: torch.from_numpy(column).to(device) for name, column in steps.items()}
    model = [*networks.world_model.parameters(), *networks.q_ensemble.q_params.parameters()]
    rate = torch.zeros((), device=device)
    optimisers = (
        torch.optim.Adam(each, rate, fused=True) for each in (model, networks.policy_prior.parameters())
    )
    stepper = TdMpc2OptimizationStepper(networks, *optimisers)
    trainer = SimpleNamespace(loss_module=networks, clip_norm=STEEPEST, clip_grad_norm=True)
    for now in rates:
        rate.fill_(now)
        rows = torch.randint(len(columns["action"]), (BATCH,), device=device)
        drawn = {name: column[rows] for name, column in columns.items()}
        seen, action = drawn.pop("observation").float(), drawn.pop("action")
        after = {"observation": seen[:, 1:], **drawn}
        stepper.step(
            trainer, TensorDict(observation=seen[:, :-1], action=action, next=after, batch_size=(BATCH, 1))
        )
