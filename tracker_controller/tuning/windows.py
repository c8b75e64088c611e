"""Cuts a joint's record into windows that can be fitted side by side, as rows of one array."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from steadyhand_base.arrays import Bools, Floats
from tracker_controller.tuning.record import CommandKind, JointRecord, Signal, Take

LONGEST_DELAY = 1.0
"""The search ends here [s]."""
SHORTEST, LONGEST = 16, 4096
"""Samples in a window."""
GAP = 10
"""So many sample periods with no state end a window: commands may be missing too."""


@dataclass(frozen=True)
class Windows:
    kind: CommandKind
    period: float
    """Usual time between states [s]."""
    time: Floats
    """(windows, samples), laid end to end with a pause between. Short rows repeat their last sample."""
    position: Floats
    command: Signal
    """On the same clock as `time`."""

    @property
    def real(self) -> Bools:
        """(windows, samples − 1): which steps are not padding."""
        return np.diff(self.time) > 0

    @property
    def longest_delay(self) -> float:
        return min(LONGEST_DELAY, float(np.ptp(self.time, axis=1).max()) / 3)


def usual_period(times: list[Floats]) -> float:
    """The mean step [s], leaving out the longest few. A median would be misled by bursts."""
    steps = np.concatenate([np.diff(time) for time in times])
    return float(steps[steps <= GAP * np.quantile(steps, 0.9)].mean()) if len(steps) else math.nan


def pieces_of(record: JointRecord, period: float) -> list[Take]:
    """Unbroken stretches of the record, each short enough for a window."""
    return [piece for take in record.takes for piece in _pieces(take, period)]


def liveliest(pieces: list[Take], samples: int) -> list[Take]:
    """Those whose commands vary most, up to about so many samples, and free of glitches."""
    room = math.ceil(samples / max(len(piece.position.time) for piece in pieces))
    liveliness = np.array([np.var(piece.command.value) * len(piece.position.time) for piece in pieces])
    chosen = sorted(np.argsort(-liveliness, kind="stable")[:room])
    return [Take(_without_glitches(pieces[index].position), pieces[index].command) for index in chosen]


def lay_out(takes: list[Take], kind: CommandKind, period: float, delay: float = 0.0) -> Windows:
    """Each window loses its first `delay` seconds if the commands that moved it then are unknown."""
    length = max(len(take.position.time) for take in takes)
    time, position = np.empty((2, len(takes), length))
    command_times, commands = [], []
    start = 0.0
    for row, (states, command) in enumerate(takes):
        first = min(int(np.searchsorted(states.time, command.time[0] + delay)), len(states.time) // 2)
        kept = np.minimum(np.arange(first, first + length), len(states.time) - 1)
        lead_in = min(command.time[0], states.time[0]) - 2 * LONGEST_DELAY
        time[row], position[row] = states.time[kept] - lead_in + start, states.value[kept]
        command_times.append(np.append(0.0, command.time - lead_in) + start)
        commands.append(np.append(command.value[0], command.value))
        start = max(time[row, -1], command_times[-1][-1]) + LONGEST_DELAY
    return Windows(
        kind, period, time, position, Signal(np.concatenate(command_times), np.concatenate(commands))
    )


def _pieces(take: Take, period: float) -> Iterator[Take]:
    (time, position), command = take
    if not len(command.time):
        return
    first = int(np.searchsorted(time, command.time[0]))
    breaks = [first, *(first + 1 + np.flatnonzero(np.diff(time[first:]) > GAP * period)), len(time)]
    for begin, end in pairwise(breaks):
        if end - begin < SHORTEST:
            continue
        edges = np.linspace(begin, end, 1 + math.ceil((end - begin) / LONGEST)).astype(int)
        for low, high in pairwise(edges):
            since = time[low] - (LONGEST_DELAY if low > begin else 0.0)
            earliest, latest = np.searchsorted(command.time, [since, time[high - 1]], side="right")
            sent = slice(max(earliest - 1, 0), latest + 1)
            yield Take(Signal(time[low:high], position[low:high]), Signal(*(part[sent] for part in command)))


def _without_glitches(states: Signal) -> Signal:
    """Drop single samples that leap out and straight back, as a failed encoder read does."""
    steps = np.diff(states.value)
    leap = np.minimum(np.abs(steps[:-1]), np.abs(steps[1:]))
    usual = np.quantile(np.abs(steps), 0.9)
    glitch = (steps[:-1] * steps[1:] < 0) & (leap > 8 * usual) & (np.abs(steps[:-1] + steps[1:]) < leap / 2)
    kept = ~np.pad(glitch, 1)
    return Signal(states.time[kept], states.value[kept])
