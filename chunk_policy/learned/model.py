"""The trained network, run in NumPy, and its file."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field

from chunk_policy.learned.space import Space
from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings
from steadyhand_base.storage import load_arrays, save_arrays

FORMAT = "steadyhand.policy/1"
SHIPPED = Path(__file__).with_name("policy.safetensors")


class Recipe(Settings):
    seed: int = Field(0, ge=0, lt=2**32, description="chooses the starting weights and the batches")
    updates: int = Field(4000, ge=10, le=10**7, description="steps of the optimizer")


class About(Settings):
    """The arm that a network was trained for, and how."""

    joints: tuple[str, ...] = Field(min_length=1)
    links: tuple[float, ...] = Field(description="as in `Space` [m]")
    posts: int = Field(ge=0, description="how many it sees")
    period: float = Field(ge=1e-4, le=10, description="from one point of its path to the next [s]")
    horizon: int = Field(ge=1, description="steps in one pass of the network")
    extremes: tuple[tuple[float, float], ...] = Field(description="each joint's range in the data [rad]")
    episodes: int = Field(description="how many demonstrations it learned from")
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Model:
    about: About
    layers: list[tuple[Floats, Floats]]
    """Weights (inputs, outputs) and biases, with SiLU between. The data's scales are folded in."""

    def path(self, point: Floats, posts: Floats, steps: int) -> Floats:
        """(steps + 1, runs, coordinates): where a demonstration would pass `point`, and its next steps."""
        parts = [self._pass(point, posts)]
        while len(parts) * self.about.horizon < steps:
            parts.append(self._pass(parts[-1][-1], posts)[1:])
        return np.concatenate(parts)[: steps + 1]

    def _pass(self, point: Floats, posts: Floats) -> Floats:
        signal = Space(self.about.links).inputs(point, posts)
        for weight, bias in self.layers[:-1]:
            half = (signal @ weight + bias) / 2
            signal = half + half * np.tanh(half)
        weight, bias = self.layers[-1]
        return point + (signal @ weight + bias).reshape(len(point), -1, point.shape[1]).swapaxes(0, 1)

    def save(self, path: Path) -> None:
        arrays = {
            f"{index}.{name}": array.astype(np.float32)
            for index, layer in enumerate(self.layers)
            for name, array in zip(("weight", "bias"), layer, strict=True)
        }
        save_arrays(path, FORMAT, arrays, self.about.model_dump(mode="json"))

    @classmethod
    def load(cls, path: Path) -> Self:
        """In double precision, so that a run's chunks don't depend on the size of its batch."""
        arrays, stored = load_arrays(path, FORMAT)
        about, missing = About.parse(stored, str(path)), np.full(0, np.nan)
        layers = [
            (arrays.get(f"{n}.weight", missing).astype(float), arrays.get(f"{n}.bias", missing).astype(float))
            for n in range(len(arrays) // 2)
        ]
        coordinates = 2 if about.links else len(about.joints)
        hidden = [bias.size for _, bias in layers[:-1]]
        sizes = [
            2 * about.posts + coordinates * (not about.links),
            *hidden,
            (about.horizon + 1) * coordinates,
        ]
        shapes = [(size, size[1:]) for size in pairwise(sizes)]
        each_joint = {len(about.extremes), len(about.links or about.joints)} == {len(about.joints)}
        if shapes != [(weight.shape, bias.shape) for weight, bias in layers] or not each_joint:
            raise InputError(f"{path} is damaged: its layers don't fit the arm that it describes.")
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise InputError(f"{path} is damaged: some of its weights are not finite.")
        return cls(about, layers)
