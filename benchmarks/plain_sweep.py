"""The baseline: the sweep as anyone would write it. NumPy over one setting's runs, and SciPy's k-d tree.

It knows only the default course and the proportional law, and measures only success and drift.
"""

import numpy as np
from scipy.spatial import cKDTree

from chunk_policy.demonstrations import Demonstrations
from steadyhand_base.arrays import Floats

DT, STEPS, STIFFNESS, GAIN, GUST = 0.05, 235, 20.0, 0.85, 0.08
POSTS_X = -0.3 + 0.2 * np.arange(5)


def cup(q: Floats) -> tuple[Floats, Floats]:
    shoulder, elbow = q[:, 0], q[:, 0] + q[:, 1]
    return 0.5 * (np.cos(shoulder) + np.cos(elbow)), 0.5 * (np.sin(shoulder) + np.sin(elbow))


class PlainScript:
    def __init__(self, demonstrations: Demonstrations) -> None:
        episodes = demonstrations.episodes
        self.tree = cKDTree(demonstrations.frames)
        self.commands = np.concatenate([np.pad(e.commands, ((0, STEPS), (0, 0))) for e in episodes])
        self.poses = np.concatenate([np.pad(e.poses[1:], ((0, STEPS), (0, 0)), "edge") for e in episodes])
        self.rows = np.arange(len(demonstrations.frames)) + np.concatenate(
            [np.full(len(e.commands), STEPS * index) for index, e in enumerate(episodes)]
        )

    def run(self, kind: str, chunk: int, runs: int, seed: int = 0) -> tuple[float, float]:
        """Success and drift."""
        random = np.random.default_rng(seed)
        y = 0.55 + 0.01 * random.standard_normal(runs)
        elbow = np.arccos((0.25 + y * y - 0.5) / 0.5)
        q = np.stack([np.arctan2(y, -0.5) - elbow / 2, elbow], axis=1)
        going, touched = np.ones(runs, bool), np.zeros(runs, bool)
        target, squares, count = q, 0.0, 0
        for step in range(STEPS):
            x, y = cup(q)
            touched |= going & ((x[:, None] - POSTS_X) ** 2 + (y[:, None] - 0.55) ** 2 < 0.05**2).any(axis=1)
            ending = going & ((x > 0.58) | (step == STEPS - 1))
            going &= x <= 0.58
            measured = ending if chunk >= STEPS else going if step and step % chunk == 0 else None
            if measured is not None and measured.any():
                meant_x, meant_y = cup(target)
                squares += ((x - meant_x) ** 2 + (y - meant_y) ** 2)[measured].sum()
                count += measured.sum()
            if not going.any():
                break
            if step % chunk == 0:
                row, target = self.rows[self.tree.query(q)[1]], q
            at = row + step % chunk
            target = self.poses[at] if kind == "absolute" else target + DT * self.commands[at]
            command = self.commands[at] if kind == "velocity" else STIFFNESS * (target - q)
            q = q + DT * (GAIN * np.clip(command, -1.5, 1.5) + GUST * random.standard_normal((runs, 2)))
        return float((~going & ~touched).mean()), float(np.sqrt(squares / count))
