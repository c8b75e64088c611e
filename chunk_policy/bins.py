"""Targets as a tokenising policy writes them: rounded to the middle of a bin."""

import numpy as np

from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats


def binned(targets: Floats, settings: PolicySettings, seen: Floats) -> Floats:
    """Round `targets` (..., joints) [rad]. `seen` (poses, joints) gives the range that each joint uses."""
    if not settings.bins:
        return targets
    low, high = (-np.pi, np.pi) if settings.bin_range == "circle" else (seen.min(axis=0), seen.max(axis=0))
    width = np.maximum(high - low, 1e-12) / settings.bins
    return low + width * (np.clip(np.floor((targets - low) / width), 0, settings.bins - 1) + 0.5)
