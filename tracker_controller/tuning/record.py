"""What the fit needs from a log: for one joint, what it was told and where it went."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from steadyhand_base.arrays import Floats

CommandKind = Literal["velocity", "position"]


class Signal(NamedTuple):
    """Finite values at increasing times [s], which need not be evenly spaced."""

    time: Floats
    value: Floats


class Take(NamedTuple):
    """One unbroken recording. Both signals are on one clock, each at its own rate."""

    position: Signal
    command: Signal


@dataclass(frozen=True)
class JointRecord:
    name: str
    kind: CommandKind
    takes: tuple[Take, ...]
