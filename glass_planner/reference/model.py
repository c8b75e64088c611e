"""The reference planner's five networks: training, saving and loading."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from glass_planner.ensemble import Ensemble, Progress
from glass_planner.reference.features import BLOCKED, INPUTS, MIRROR_INPUTS, MIRROR_OUTPUTS, OUTPUTS, TOPPLED
from glass_planner.stored import load_into
from steadyhand_base.storage import save_arrays

FORMAT = "steadyhand.reference-planner/1"
COPIES = 5
WIDTHS = (INPUTS, 256, 256, 256, OUTPUTS)
EPOCHS = 120


@dataclass(frozen=True)
class ReferenceModel:
    networks: Ensemble
    about: Mapping[str, Any]
    """The fingerprint of the cell under `cell`, and the settings of the training."""

    @classmethod
    def load(cls, path: Path) -> Self:
        networks = Ensemble(COPIES, WIDTHS)
        return cls(networks, load_into(networks.state_dict(), path, FORMAT)[1])

    def save(self, path: Path) -> None:
        save_arrays(path, FORMAT, self.networks.arrays(), self.about)


def fit_reference(pushes: Mapping[str, np.ndarray], seed: int, epochs: int, progress: Progress) -> Ensemble:
    """Train on `inputs` [rows, 34] and `outputs` [rows, 14], and on their mirror images."""
    inputs = torch.from_numpy(np.concatenate([pushes["inputs"], pushes["inputs"] * MIRROR_INPUTS]))
    outputs = torch.from_numpy(np.concatenate([pushes["outputs"], pushes["outputs"] * MIRROR_OUTPUTS]))
    toppled = outputs[:, TOPPLED].sum().clamp(min=1)
    balance = (len(outputs) - toppled) / toppled
    torch.manual_seed(seed)
    networks = Ensemble(COPIES, WIDTHS, seed)
    networks.standardise(inputs)

    def loss(rows: Tensor) -> Tensor:
        said, real = networks(inputs[rows]), outputs[rows]
        misses = smooth_l1_loss(said[..., :TOPPLED], real[..., :TOPPLED], reduction="none", beta=0.1)
        return (
            (misses * (1 - real[..., TOPPLED, None])).mean()  # A fallen glass has no landing.
            + binary_cross_entropy_with_logits(said[..., TOPPLED], real[..., TOPPLED], pos_weight=balance)
            + binary_cross_entropy_with_logits(said[..., BLOCKED], real[..., BLOCKED])
        )

    networks.fit(loss, len(inputs), epochs, batch=512, rate=2e-3, progress=progress)
    return networks
