"""A run's luck. It depends on the seed and the run's index alone, whatever batch the run is in."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from steadyhand_base.arrays import Floats

# A generator costs as much to make as a run does to simulate, so one serves a block of runs and steps.
BLOCK_RUNS = 100
_BLOCK_STEPS = 48


def start_jitter(seed: int, runs: range) -> Floats:
    """One standard normal number for each run."""
    return _normal(seed, runs, page=0, steps=1, width=1)[0, :, 0]


def gusts(seed: int, runs: range, joints: int) -> Iterator[Floats]:
    """Standard normal numbers, (runs, joints), for one step after another without end."""
    for page in itertools.count(1):
        yield from _normal(seed, runs, page, _BLOCK_STEPS, joints)


@lru_cache(maxsize=8)  # The cells of a sweep share their luck, and drawing it is half of what a run costs.
def _normal(seed: int, runs: range, page: int, steps: int, width: int) -> Floats:
    blocks = range(runs.start // BLOCK_RUNS, (runs.stop - 1) // BLOCK_RUNS + 1)
    generators = (np.random.Generator(np.random.SFC64([block, page, seed])) for block in blocks)
    drawn = np.concatenate([each.standard_normal((steps, BLOCK_RUNS, width)) for each in generators], axis=1)
    drawn.flags.writeable = False
    first = runs.start % BLOCK_RUNS
    return drawn[:, first : first + len(runs)]
