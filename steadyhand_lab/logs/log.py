"""Reads any log into one form: for each joint, its positions and commands in each episode."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.errors import InputError
from steadyhand_base.storage import reading
from steadyhand_lab.logs.bag import storage_files
from steadyhand_lab.logs.columns import Column, Columns, require_few
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.pairing import Episodes, joints_of, likeness
from tracker_controller.tuning.record import CommandKind, JointRecord, Signal, Take

MAX_EPISODES = 100_000
SHEETS = (".csv", ".tsv")


@dataclass(frozen=True)
class Log:
    path: Path
    positions: dict[str, Episodes]
    commands: dict[str, Episodes]
    """For the joints that have any, in the commands' own order."""
    kinds: dict[str, CommandKind]
    no_commands: str
    posts: Floats | None
    notes: list[str]

    def may_be_radians(self) -> bool:
        signals = [signal for episodes in self.positions.values() for signal in episodes]
        return all(np.abs(signal.value).max(initial=0) <= 4 * math.pi for signal in signals)

    def records(self) -> list[JointRecord]:
        """The joints that have commands."""
        if not self.commands:
            raise InputError(self.no_commands)
        return [
            JointRecord(name, self.kinds[name], tuple(map(Take, self.positions[name], commands)))
            for name, commands in self.commands.items()
        ]


def read_log(path: Path, flags: LogFlags) -> Log:
    """A rosbag2, a LeRobot data set, a CSV, or a folder of those, whose episodes then follow one another."""
    with reading(path):
        return functools.reduce(_joined, (_read_one(part, flags) for part in _parts(path)))


def _parts(path: Path) -> list[Path]:
    path.stat()
    if not path.is_dir() or _reader(path):
        return [path]
    inside = (one for one in path.iterdir() if not one.name.startswith("."))
    parts = [one for one in inside if one.suffix.lower() in SHEETS or (one.is_dir() and _reader(one))]
    if not parts:
        raise InputError(f"{path} is no log: it has no .mcap, .db3 or .csv file, and no meta/info.json.")
    return sorted(parts)


def _reader(path: Path) -> Callable[[Path, LogFlags], Columns] | None:
    """Each is imported only for its own kind of log, as its library is slow to load."""
    if (path / "meta" / "info.json").exists():
        from steadyhand_lab.logs.lerobot_log import read_lerobot_log

        return read_lerobot_log
    if storage_files(path):
        from steadyhand_lab.logs.bag_log import read_bag_log

        return read_bag_log
    if path.is_file():
        from steadyhand_lab.logs.csv_log import read_csv_log

        return read_csv_log
    return None


def _joined(first: Log, then: Log) -> Log:
    if (first.positions.keys(), first.kinds) != (then.positions.keys(), then.kinds):
        raise InputError(
            f"{then.path} has other joints, or another kind of command, than the logs before it."
        )
    posts = [log.posts for log in (first, then) if log.posts is not None]
    alike = len(posts) == 2 and posts[0].shape[1:] == posts[1].shape[1:]
    return replace(
        first,
        positions={name: [*ours, *then.positions[name]] for name, ours in first.positions.items()},
        commands={name: [*ours, *then.commands[name]] for name, ours in first.commands.items()},
        posts=np.concatenate(posts) if alike else None,
        notes=list(dict.fromkeys(first.notes + then.notes)),
    )


def _read_one(path: Path, flags: LogFlags) -> Log:
    if not (read := _reader(path)):
        raise InputError(f"{path} is neither a file nor a folder.")
    found = read(path, flags)
    every = [*found.positions, *found.commands]
    if not any(np.isfinite(column.value).any() for column in found.positions):
        raise InputError(f"{path} holds no joint positions.")
    require_few(path, len(found.positions), len(found.commands))
    scale = math.pi / 180 if flags.unit == "deg" else 1.0
    count = 1 + max(0 if column.episode is None else int(column.episode.max()) for column in every)
    if count > MAX_EPISODES:
        raise InputError(f"{path} has more than the limit of {MAX_EPISODES:,} episodes.")

    positions = {str(column.joint): _episodes(column, count, scale) for column in found.positions}
    for name in flags.joints:
        if name not in positions:
            raise InputError(f'--joints: {path} has no joint "{name}". Choose from: {", ".join(positions)}.')
    sent = [(column, _episodes(column, count, scale)) for column in found.commands]
    commands: dict[str, Episodes] = {}
    kinds: dict[str, CommandKind] = {}
    for column, episodes in _preferred(_with_joints(sent, positions, flags, found.notes), flags):
        name = str(column.joint)
        if name in positions and name in (flags.joints or positions):
            said = column.kind if flags.command_kind == "auto" else flags.command_kind
            alike = {said: 1.0} if said else likeness(positions[name], episodes)
            kinds[name] = max(alike, key=alike.__getitem__)
            commands[name] = _unwrapped(episodes) if kinds[name] == "position" else episodes
    if found.commands and not commands:
        names = ", ".join(str(column.joint) for column, _ in sent)
        cause = (
            "they are empty"
            if not any(len(one.time) for _, each in sent for one in each)
            else f"they are for {names}"
        )
        found.no_commands = f"{path} has no commands for {', '.join(positions)}: {cause}."
    positions = {name: _unwrapped(positions[name]) for name in flags.joints or positions}
    return Log(path, positions, commands, kinds, found.no_commands, found.posts, found.notes)


def _with_joints(
    sent: list[tuple[Column, Episodes]], positions: dict[str, Episodes], flags: LogFlags, notes: list[str]
) -> list[tuple[Column, Episodes]]:
    unnamed = defaultdict(list)
    for column, episodes in sent:
        if column.joint is None:
            unnamed[column.source].append((column, episodes))
    named = [pair for pair in sent if pair[0].joint is not None]
    for source, pairs in unnamed.items():
        names = list(flags.joints)
        if len(names) != len(pairs):
            names = joints_of([episodes for _, episodes in pairs], positions, source)
            if names != list(positions):
                notes.append(f"By the motion, {source} commands {', '.join(names)}. --joints overrides that.")
        named += [
            (replace(one, joint=name), episodes) for (one, episodes), name in zip(pairs, names, strict=True)
        ]
    return named


def _preferred(sent: list[tuple[Column, Episodes]], flags: LogFlags) -> list[tuple[Column, Episodes]]:
    """One command for each joint."""
    by_joint = defaultdict(list)
    for column, episodes in sent:
        if any(len(signal.time) for signal in episodes):
            by_joint[column.joint].append((column, episodes))
    for joint, rivals in by_joint.items():
        rivals[:] = [pair for pair in rivals if pair[0].kind == flags.command_kind] or rivals
        if len(rivals) > 1:
            sources = " and ".join(column.source for column, _ in rivals)
            raise InputError(f"Both {sources} command {joint}. Choose with --command or --command-kind.")
    return [rivals[0] for rivals in by_joint.values()]


def _episodes(column: Column, count: int, scale: float) -> Episodes:
    """Finite values in order of time. Of those at one time, the last counts."""
    rows: Ints = np.flatnonzero((np.abs(column.value) < 1e12) & np.isfinite(column.time))
    episode = np.zeros(len(rows), dtype=int) if column.episode is None else column.episode[rows]
    if not np.all((np.diff(episode) > 0) | (np.diff(episode) == 0) & (np.diff(column.time[rows]) > 0)):
        order = np.lexsort((column.time[rows], episode))
        rows, episode = rows[order], episode[order]
        last = np.append((np.diff(column.time[rows]) > 0) | (np.diff(episode) > 0), True)
        if np.count_nonzero(~last[:-1] & (np.diff(column.value[rows]) != 0)) > 0.3 * len(rows):
            raise InputError(
                f"{column.joint or column.source} has many different values at the same time. "
                "Save the time with more digits, or name the episodes' column with --episode."
            )
        rows, episode = rows[last], episode[last]
    parts = np.split(rows, np.searchsorted(episode, np.arange(1, count)))
    return [Signal(column.time[part], column.value[part] * scale) for part in parts]


def _unwrapped(episodes: Episodes) -> Episodes:
    """A joint that turns without end may be reported within one turn."""
    for turn in (2 * math.pi, 360.0):
        if any(len(value) and 0.9 * turn < np.ptp(value) < 1.01 * turn for _, value in episodes):
            return [Signal(time, np.unwrap(value, 0.85 * turn, period=turn)) for time, value in episodes]
    return episodes
