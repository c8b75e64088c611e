"""The folder of one training run. Every finished piece is a whole file, so a stopped run resumes."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from bench_arm.cell.tables import TEST_NUMBERS
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings
from steadyhand_base.storage import load_arrays, save_arrays, write_text
from steadyhand_lab.documents import read_document
from steadyhand_lab.workers import spread

SHARD_FORMAT = "steadyhand.pushes/1"
MARKER = "training.json"
Rows = dict[str, np.ndarray]
Collector = Callable[[np.random.Generator], Rows]


class Recipe(Settings):
    seed: int = Field(0, ge=0, lt=2**32, description="for the data and the starting weights")
    scale: float = Field(1.0, gt=0, le=20, description="share of the full data and training")

    @classmethod
    def begun_in(cls, folder: Path, planner: str) -> "Recipe":
        """That of the training which `folder` holds."""
        stored = read_document(folder / MARKER)
        if not isinstance(stored, dict) or stored.get("planner") != planner:
            raise InputError(f"{folder} holds no training of the {planner} planner.")
        if stored.get("cell") != BENCHMARK.fingerprint():
            raise InputError(f"{folder} holds a training for another cell.")
        return cls.parse({key: stored.get(key) for key in cls.model_fields}, str(folder / MARKER))


@dataclass(frozen=True)
class Workshop:
    folder: Path
    planner: str
    seed: int
    scale: float
    """The share of the full data and epochs."""
    workers: int
    progress: Callable[[Iterable[Any], str, int], Iterable[Any]]
    scheduler: str | None = None
    more: Mapping[str, Any] = field(default_factory=dict)
    """Other settings that a resumed run has to share."""

    @property
    def about(self) -> dict[str, Any]:
        return {
            "planner": self.planner,
            "seed": self.seed,
            "scale": self.scale,
            "cell": BENCHMARK.fingerprint(),
            **self.more,
        }

    def open(self) -> None:
        """Claim the folder, or check that what it holds was made with the same settings."""
        marker = self.folder / MARKER
        if not marker.exists():
            if any(self.folder.glob("*.safetensors")):
                raise InputError(
                    f"{self.folder} holds weights that aren't this training's. Choose another --out."
                )
            write_text(marker, json.dumps(self.about, indent=1))
            return
        stored = read_document(marker)
        for key, value in self.about.items():
            if not isinstance(stored, dict) or stored.get(key) != value:
                raise InputError(f"{self.folder} holds a training with another {key}. Choose another --out.")

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def epochs(self, label: str) -> Callable[[range], Iterable[int]]:
        return lambda epochs: self.progress(epochs, label, len(epochs))

    def collect(self, name: str, collector: Collector, shards: int, luck: str = "") -> Rows:
        """The rows of a round. Each shard depends only on the seed, the round and its own number.

        Rounds that name the same `luck` get the same draws.
        """
        paths = [self.folder / name / f"{index:05}.safetensors" for index in range(self.scaled(shards))]
        missing = [path for path in paths if not path.exists()]
        seeds = [[self.seed, int(path.stem), *(luck or name).encode()] for path in missing]
        made = spread(partial(_collect, collector), seeds, self.workers, self.scheduler)
        for path, rows in zip(missing, self.progress(made, f"Collecting {name}", len(missing)), strict=True):
            save_arrays(path, SHARD_FORMAT, rows, self.about)
        return joined([load_arrays(path, SHARD_FORMAT)[0] for path in paths])


def joined(parts: Sequence[Mapping[str, np.ndarray]]) -> Rows:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def training_number(rng: np.random.Generator) -> int:
    """The number of a table that no test uses."""
    return int(rng.integers(10 * TEST_NUMBERS.stop, 2**62))


def _collect(collector: Collector, seed: list[int]) -> Rows:
    return collector(np.random.default_rng(seed))
