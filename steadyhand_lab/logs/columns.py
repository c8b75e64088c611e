"""What each reader hands over: columns of numbers against time, not yet matched to joints."""

from dataclasses import dataclass, field
from pathlib import Path

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.errors import InputError
from tracker_controller.tuning.record import CommandKind

MAX_JOINTS = 200


@dataclass(frozen=True)
class Column:
    """As stored: values may be missing (NaN), and times [s] may repeat or be out of order."""

    joint: str | None
    """None for a command that doesn't say which joint it is for."""
    time: Floats
    value: Floats
    episode: Ints | None = None
    """Each row's episode, numbered from 0, if the log has any."""
    kind: CommandKind | None = None
    """For a command, if the log says."""
    source: str = ""
    """The topic or feature that it is part of."""


@dataclass
class Columns:
    positions: list[Column]
    commands: list[Column]
    no_commands: str
    """What to tell someone who needs commands, if there are none."""
    posts: Floats | None = None
    """Each episode's posts, (episodes, posts, 2) [m]."""
    notes: list[str] = field(default_factory=list)


def require_few(path: Path, positions: int, commands: int) -> None:
    """A joint may have commands of both kinds."""
    if positions > MAX_JOINTS or commands > 2 * MAX_JOINTS:
        raise InputError(f"{path} has more than the limit of {MAX_JOINTS} joints.")


def kind_in(name: str) -> CommandKind | None:
    """The kind of command that a name spells out, if it does."""
    lowered = name.lower()
    velocity = "velocit" in lowered or lowered.endswith((".vel", "_vel"))
    position = "position" in lowered or lowered.endswith((".pos", "_pos"))
    return None if velocity == position else "velocity" if velocity else "position"
