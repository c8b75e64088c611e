"""Trains TD-MPC2 on replayed steps, with TorchRL's loss and update."""

import warnings
from collections.abc import Callable, Mapping
from types import SimpleNamespace

import torch
from tensordict import TensorDict
from torchrl.trainers.algorithms.tdmpc2 import TdMpc2OptimizationStepper

from glass_planner.tdmpc2.agent import Agent

STEEPEST = 20.0


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Learner:
    """Updates the agent in place, from steps that are on its device."""

    def __init__(self, agent: Agent, steps: Mapping[str, torch.Tensor], batch: int) -> None:
        networks, device = agent.networks, steps["action"].device
        self._steps, self._batch, self._rate = steps, batch, torch.zeros((), device=device)
        model = [*networks.world_model.parameters(), *networks.q_ensemble.q_params.parameters()]
        optimisers = (
            torch.optim.Adam(parameters, self._rate, fused=True, capturable=self._rate.is_cuda)
            for parameters in (model, networks.policy_prior.parameters())
        )
        self._stepper = TdMpc2OptimizationStepper(networks, *optimisers)
        self._trainer = SimpleNamespace(loss_module=networks, clip_norm=STEEPEST, clip_grad_norm=True)
        self._run: Callable[[], None] = self._step
        if self._rate.is_cuda:
            networks.rho = torch.as_tensor(
                networks.rho, device=device
            )  # A recording can't copy from the host.
            self._run = _recorded(self._step)

    def update(self, learning_rate: float) -> None:
        self._rate.fill_(learning_rate)
        self._run()

    def _step(self) -> None:
        rows = torch.randint(len(self._steps["action"]), (self._batch,), device=self._rate.device)
        drawn = {name: column[rows] for name, column in self._steps.items()}
        seen, action = drawn.pop("observation").float(), drawn.pop("action")
        sample = {
            "observation": seen[:, :-1],
            "action": action,
            "next": {"observation": seen[:, 1:], **drawn},
        }
        self._stepper.step(self._trainer, TensorDict(sample, batch_size=action.shape[:2]))


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """As a CUDA graph, in which one launch replaces the step's hundreds."""
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        with torch.cuda.stream(stream):
            for _ in range(3):
                step()
        with torch.cuda.graph(graph, stream=stream):
            step()
    return graph.replay
