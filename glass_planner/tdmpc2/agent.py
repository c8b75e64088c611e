"""TD-MPC2's networks, as TorchRL builds them, and their file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from hydra.utils import instantiate
from torchrl.objectives import TdMpc2Loss
from torchrl.trainers.algorithms import configs

from glass_planner.stored import load_into
from glass_planner.tdmpc2.view import ACTIONS, OBSERVATIONS
from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.storage import save_arrays

FORMAT = "steadyhand.tdmpc2-planner/1"
A_GLASS = 0.3
"""The reward for a gain of one glass."""
BINS = 73
SPAN = (-3.06, 1.26)
"""Of the bins, in symlog space: from just past a fall to a gain of eight glasses."""
LATENT = 64
WORLD_WIDTH = 128
VALUE_WIDTH = 64
"""Of the critics and the policy prior, which only judge what follows a push."""
DISCOUNT = 0.3


@dataclass(frozen=True)
class Agent:
    networks: TdMpc2Loss
    """Holds the world model, the policy prior, the critics and their slow copies."""
    about: Mapping[str, Any]
    """The fingerprint of the cell under `cell`, the training's settings, and its trials under `curve`."""

    @classmethod
    def new(cls, about: Mapping[str, Any], device: str = "cpu") -> Self:
        sizes: dict[str, Any] = {"latent_dim": LATENT, "action_dim": ACTIONS, "device": device}
        parts = (
            configs.TdMpc2WorldModelConfig(
                observation_dim=OBSERVATIONS,
                encoder_dim=WORLD_WIDTH,
                encoder_depth=2,
                mlp_dim=WORLD_WIDTH,
                num_bins=BINS,
                **sizes,
            ),
            configs.TdMpc2PolicyPriorConfig(mlp_dim=VALUE_WIDTH, **sizes),
            configs.TdMpc2QEnsembleConfig(
                mlp_dim=VALUE_WIDTH, num_q=2, num_bins=BINS, vmin=SPAN[0], vmax=SPAN[1], dropout=0, **sizes
            ),
        )
        return cls(TdMpc2Loss(*map(instantiate, parts), horizon=1, discount=DISCOUNT).to(device), about)

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> Self:
        agent = cls.new({}, device=device)
        return cls(agent.networks, load_into(agent._tensors(), path, FORMAT)[1])

    def save(self, path: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self._tensors().items()}
        save_arrays(path, FORMAT, arrays, self.about)

    @torch.no_grad()
    def worth(self, observations: Floats, rows: Ints, actions: Floats) -> Floats:
        """[n]: the symlog reward that it expects of each action, in the observation of its row."""
        world = self.networks.world_model
        latent = world.encoder(torch.from_numpy(observations))[rows]
        logits = world.reward_head(latent, torch.from_numpy(actions).float())
        return (logits.softmax(-1) @ torch.linspace(*SPAN, BINS)).numpy()

    def _tensors(self) -> dict[str, torch.Tensor]:
        named = (*self.networks.named_parameters(), *self.networks.named_buffers())
        return {name: tensor.detach() for name, tensor in named}
