"""Trains the default model on rollouts of three pushes.

A glass at rest is the same from every side. So any three recorded pushes of one glass, each
turned at random, are a real sequence. The model's own landing error is carried from each push
into the next one's offset, and it is scored on where the glass is after each.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from glass_planner.default import features as f
from glass_planner.default.doubts import blurred, waist_priors
from glass_planner.default.model import COPIES, WIDTHS
from glass_planner.default.waists import Catalogue
from glass_planner.ensemble import Ensemble, Progress

CLOSE_CALL = (0.9, 1.0)
"""Leans, as shares of the falling angle, over which the topple label rises from 0 to 1."""
FULL_WOBBLE = 0.004
"""A swing of the base at which the wobble label reaches 1 [m]."""
SWAY_QUANTILE = 0.95
ROLLOUT_SHARE = 0.4
PUSHES = 3
LEAST_SPREAD = 0.02
MOST_DOUBT = 0.01
BATCH = 384


class _Lessons:
    """The data as tensors, blurred anew for every epoch."""

    def __init__(self, rows: Mapping[str, np.ndarray], catalogue: Catalogue, seed: int) -> None:
        order = np.argsort(rows["glass"], kind="stable")
        self._rows = rows = {name: column[order] for name, column in rows.items()}
        self._waists, self._rng = waist_priors(rows, catalogue), np.random.default_rng(seed)
        _, first, glass, counts = np.unique(
            rows["glass"], return_index=True, return_inverse=True, return_counts=True
        )
        self._first, self._count = torch.from_numpy(first[glass]), torch.from_numpy(counts[glass])
        real = [rows["lean"], np.log(rows["force"]), rows["move"] / f.UNIT, rows["sway"] / f.UNIT]
        real.append((rows["wobble"] / FULL_WOBBLE).clip(max=1))
        self.real = torch.from_numpy(np.column_stack(real).astype(np.float32))
        self.blur()

    def blur(self) -> None:
        self.inputs = torch.from_numpy(
            f.inputs(*blurred(self._rows, self._waists, self._rng), self._rows["travel"])
        )

    def same_glass(self, rows: Tensor) -> Tensor:
        return self._first[rows] + (torch.rand(rows.shape) * self._count[rows]).long()


def fit_default(
    rows: Mapping[str, np.ndarray],
    catalogue: Catalogue,
    seed: int,
    epochs: int,
    progress: Progress,
    rollout_share: float = ROLLOUT_SHARE,
) -> Ensemble:
    """`rows` has a column for each of the glass's true traits, the push, and what came of it."""
    torch.manual_seed(seed)
    lessons, networks = _Lessons(rows, catalogue, seed), Ensemble(COPIES, WIDTHS, seed)
    networks.standardise(lessons.inputs)

    def each_epoch(numbers: range) -> Iterator[int]:
        for epoch in progress(numbers):
            lessons.blur()
            yield epoch

    def loss(chosen: Tensor) -> Tensor:
        total = torch.zeros(())
        carried = (torch.rand(*chosen.shape, 1) < rollout_share).float()
        error, doubt = torch.zeros(*chosen.shape, 2), torch.zeros(chosen.shape)
        for push in range(PUSHES):
            pushed = lessons.same_glass(chosen) if push else chosen
            real, error = lessons.real[pushed], _turned(error)
            said = _say(networks, lessons.inputs[pushed], error[..., 1], doubt)
            stood = (real[..., :1] < 1).float()
            miss = said[..., f.MOVE] - real[..., 2:4]
            total = total + _loss(said, real, miss, error + miss, stood)
            error = (error + miss.detach()) * stood * carried
            spread = said[..., f.MOVE_SPREAD].detach().exp().mean(-1) * f.UNIT
            doubt = torch.hypot(doubt, spread).clamp(max=MOST_DOUBT) * (stood * carried)[..., 0]
        return total / PUSHES

    networks.fit(loss, len(lessons.real), epochs, BATCH, rate=4e-3, progress=each_epoch, steepest=2.0)
    return networks


def _turned(vectors: Tensor) -> Tensor:
    angle = 2 * torch.pi * torch.rand(vectors.shape[:-1])
    return torch.view_as_real(torch.view_as_complex(vectors) * torch.polar(torch.ones_like(angle), angle))


def _say(networks: Ensemble, inputs: Tensor, sideways: Tensor, doubt: Tensor) -> Tensor:
    """The outputs, when the glass is believed to be `sideways` further left. As in `PushModel.predict`."""
    offset = inputs[..., f.OFFSET] + sideways * f.UNIT
    inputs[..., f.OFFSET_DOUBT] = torch.hypot(inputs[..., f.OFFSET_DOUBT], doubt)
    said = networks(f.aim(inputs, offset.abs()))
    return torch.where(offset[..., None] < 0, said @ _MIRROR, said)


def _loss(said: Tensor, real: Tensor, miss: Tensor, drift: Tensor, stood: Tensor) -> Tensor:
    """`miss` is this push's landing error and `drift` that of the rollout so far."""
    lean, force, sway, wobble = real[..., 0], real[..., 1], real[..., 4:-1], real[..., -1]
    label = ((lean - CLOSE_CALL[0]) / (CLOSE_CALL[1] - CLOSE_CALL[0])).clamp(0, 1)
    short = sway - said[..., f.SWAY]
    landing = (
        0.15 * _laplace(miss, said[..., f.MOVE_SPREAD]).sum(-1)
        + 0.25 * drift.abs().sum(-1)
        + 0.05 * _laplace(said[..., f.FORCE] - force, said[..., f.FORCE_SPREAD])
        + 0.5 * binary_cross_entropy_with_logits(said[..., f.WOBBLE], wobble, reduction="none")
        + 2.0 * torch.maximum(SWAY_QUANTILE * short, (SWAY_QUANTILE - 1) * short).mean(-1)
    )
    falling = 2.0 * binary_cross_entropy_with_logits(said[..., f.TOPPLE], label)
    return falling + (said[..., f.LEAN] - lean).abs().mean() + (landing * stood[..., 0]).mean()


def _laplace(miss: Tensor, log_spread: Tensor) -> Tensor:
    return (miss.abs() + LEAST_SPREAD) * torch.exp(-log_spread.clamp(min=-6)) + log_spread


def _mirror() -> Tensor:
    """The matrix that turns outputs into their mirror image."""
    order = np.arange(f.OUTPUTS)
    order[f.SWAY] = f.SWAY.start + f.MIRRORED_BEARINGS
    matrix = torch.eye(f.OUTPUTS)[order]
    matrix[:, f.MOVE.stop - 1] *= -1
    return matrix


_MIRROR = _mirror()
