"""Recorded motion for a policy to copy or to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.chunk import Kind


@dataclass(frozen=True, eq=False)
class Episode:
    poses: Floats
    """(steps + 1, joints) [rad]."""
    commands: Floats
    """The velocity sent at each pose but the last, (steps, joints) [rad/s]."""
    posts: Floats | None = None
    """Where the posts stood, (posts, 2) [m], if there were any."""


@dataclass(frozen=True, eq=False)
class Demonstrations:
    """Episodes at one rate. A frame is a pose with a command, and frames are numbered across episodes."""

    episodes: Sequence[Episode]
    period: float
    """The length of one step [s]."""

    @cached_property
    def frames(self) -> Floats:
        """Every frame's pose, (frames, joints) [rad]."""
        return np.concatenate([episode.poses[:-1] for episode in self.episodes])

    @cached_property
    def poses(self) -> Floats:
        """Every pose, each episode's last among them, (poses, joints) [rad]."""
        return np.concatenate([episode.poses for episode in self.episodes])

    @cached_property
    def extremes(self) -> Floats:
        """Each joint's lowest and highest angle, (2, joints) [rad]."""
        return np.stack([self.poses.min(axis=0), self.poses.max(axis=0)])

    def following(self, frames: Ints, steps: int, kind: Kind) -> Floats:
        """What followed each of `frames`, as a chunk's values (steps, len(frames), joints).

        Past an episode's end, commands are zero and the pose holds.
        """
        first, last = self._rows
        start = first.take(frames)
        rows = start[None] if steps == 1 else np.minimum(start + np.arange(steps)[:, None], last.take(frames))
        values = self._tables[kind].take(rows, axis=0)
        if kind == "relative":
            values -= self._travel_before.take(start, axis=0)
        return values

    @cached_property
    def _rows(self) -> tuple[Ints, Ints]:
        """For each frame, its row in the tables and the row of rest that closes its episode."""
        lengths = np.array([len(episode.commands) for episode in self.episodes])
        episode = np.repeat(np.arange(len(lengths)), lengths)
        return np.arange(len(episode)) + episode, np.cumsum(lengths + 1)[episode] - 1

    @cached_property
    def _tables(self) -> dict[Kind, Floats]:
        commands = [np.pad(episode.commands, ((0, 1), (0, 0))) for episode in self.episodes]
        return {
            "velocity": np.concatenate(commands),
            "relative": np.concatenate([self.period * np.cumsum(each, axis=0) for each in commands]),
            "absolute": np.concatenate([[*each.poses[1:], each.poses[-1]] for each in self.episodes]),
        }

    @cached_property
    def _travel_before(self) -> Floats:
        return self._tables["relative"] - self.period * self._tables["velocity"]
