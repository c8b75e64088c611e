"""Several copies of one small network, trained side by side."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from steadyhand_base.arrays import Floats

Progress = Callable[[range], Iterable[int]]
ROWS_A_CALL = 512
"""Keeps the hidden layers in the processor's cache."""


class Ensemble(nn.Module):
    """SiLU networks on standardised inputs. The copies differ in their starting weights and batches."""

    centre: Tensor
    scale: Tensor

    def __init__(self, copies: int, widths: Sequence[int], seed: int = 0) -> None:
        super().__init__()
        self.copies = copies
        draws = torch.Generator().manual_seed(seed)

        def uniform(fan_in: int, *shape: int) -> nn.Parameter:
            return nn.Parameter((2 * torch.rand(copies, *shape, generator=draws) - 1) / math.sqrt(fan_in))

        self.weights = nn.ParameterList(uniform(a, a, b) for a, b in itertools.pairwise(widths))
        self.biases = nn.ParameterList(uniform(a, 1, b) for a, b in itertools.pairwise(widths))
        self.register_buffer("centre", torch.zeros(widths[0]))
        self.register_buffer("scale", torch.ones(widths[0]))

    def standardise(self, inputs: Tensor) -> None:
        """Learn the size of each input from a sample [rows, inputs]."""
        self.centre, self.scale = inputs.mean(0), inputs.std(0).clamp(min=1e-6)

    def forward(self, inputs: Tensor, first: int | None = None) -> Tensor:
        """[copies, rows, outputs], from [rows, inputs] or [copies, rows, inputs]. `first` limits copies."""
        hidden = ((inputs - self.centre) / self.scale).expand(first or self.copies, -1, -1)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            hidden = torch.baddbmm(
                bias[:first], nn.functional.silu(hidden) if layer else hidden, weight[:first]
            )
        return hidden

    def predict(self, inputs: Floats, first: int | None = None) -> Floats:
        """`forward` for planning, on one thread, so that any machine with the same kernels agrees."""
        rows = torch.from_numpy(np.ascontiguousarray(inputs, dtype=np.float32))
        with torch.inference_mode(), threads(1):
            return torch.cat([self(part, first) for part in rows.split(ROWS_A_CALL)], dim=1).numpy()

    def fit(
        self,
        loss: Callable[[Tensor], Tensor],
        rows: int,
        epochs: int,
        batch: int,
        rate: float,
        progress: Progress,
        steepest: float = math.inf,
    ) -> None:
        """AdamW with a cosine schedule. `loss` gets each copy's row numbers [copies, batch].

        A gradient whose norm is above `steepest` is scaled down to it.
        """
        optimiser = torch.optim.AdamW(self.parameters(), lr=rate, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * math.ceil(rows / batch))
        for _ in progress(range(epochs)):
            for chosen in torch.stack([torch.randperm(rows) for _ in range(self.copies)]).split(batch, dim=1):
                optimiser.zero_grad()
                (loss(chosen) * self.copies).backward()
                nn.utils.clip_grad_norm_(self.parameters(), steepest, foreach=True)
                optimiser.step()
                schedule.step()

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}


@contextmanager
def threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
