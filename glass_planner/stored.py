"""Reads a planner's weights into its networks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import ConfigDict, Field

from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings
from steadyhand_base.storage import load_arrays


class _About(Settings):
    """What a planner acts on. The rest of a file's `about` is a record."""

    model_config = ConfigDict(extra="ignore", strict=True)

    cell: dict[str, str] = Field(default_factory=dict)
    caution: float = Field(1, ge=1)


def load_into(
    tensors: Mapping[str, torch.Tensor], path: Path, form: str
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Fill each tensor from the file's array of its name. Gives all its arrays, and its `about`."""
    arrays, about = load_arrays(path, form)
    _About.parse(about, f"{path}: about")
    for name, tensor in tensors.items():
        if name not in arrays or arrays[name].shape != tensor.shape or not np.isfinite(arrays[name]).all():
            raise InputError(f"{path}: the array {name} is missing, of another shape, or not finite.")
        tensor.copy_(torch.tensor(arrays[name]))
    return arrays, about
