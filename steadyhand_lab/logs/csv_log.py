"""Finds the time, the joints and their commands among a CSV's columns."""

import math
import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from steadyhand_base.arrays import Floats, Ints
from steadyhand_base.errors import InputError
from steadyhand_lab.logs.columns import Column, Columns, kind_in, require_few
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.sheet import Sheet, open_sheet

_TIME = ("time", "timestamp", "t", "stamp", "time_s", "time_ms", "time_us", "time_ns")
_EPISODE = ("episode", "episode_index")
_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
_UNIT = re.compile(r"(.*?)\s*[\[(]([^\[(]*)[\])]")
_POSITION = re.compile(r"(.+?)[\s./_-]+position", re.IGNORECASE)
_COMMAND = re.compile(r"(.+?)[\s./_-]+(velocity|position)[\s._-]*command", re.IGNORECASE)
_POST = re.compile(r"post_\d+\.[xy]", re.IGNORECASE)
_TELLING_STEPS = 10


class _Heading(NamedTuple):
    place: int
    name: str
    unit: str


def read_csv_log(path: Path, flags: LogFlags) -> Columns:
    sheet = open_sheet(path)
    headings = [_heading(place, text) for place, text in enumerate(sheet.names)]
    listed, by_name = ", ".join(sheet.names[:30]), defaultdict(list)
    for one in headings:
        for spelling in {_plain(one.name), _plain(sheet.names[one.place])}:
            by_name[spelling].append(one)

    def find(names: tuple[str, ...], flag: str = "") -> _Heading | None:
        for name in names:
            found = by_name[_plain(name)]
            if len(found) > 1:
                raise InputError(f"{path} has two columns named {name}.")
            if found:
                return found[0]
        if flag:
            raise InputError(f'{path} has no column "{names[0]}". Choose one with {flag}: {listed}.')
        return None

    def each(names: tuple[str, ...], pattern: re.Pattern[str], flag: str) -> list[_Heading]:
        names = names or tuple(one.name for one in headings if pattern.fullmatch(one.name))
        return [found for name in names if (found := find((name,), flag))]

    time = find((flags.time,) if flags.time else _TIME, "--time")
    episode = find((flags.episode,), "--episode") if flags.episode else find(_EPISODE)
    positions, commands = each(flags.state, _POSITION, "--state"), each(flags.command, _COMMAND, "--command")
    posts = each((), _POST, "")
    no_commands = (
        f"{path} has no commands: no column is a <joint>.velocity_command or <joint>.position_command, "
        f"and torques won't do. Its columns are {listed}."
    )
    if not positions or time is None:
        hint = "Name other columns with --state and --command."
        if not commands:
            raise InputError(f"{no_commands} Nor is any a <joint>.position. {hint}")
        raise InputError(f"{path} has no <joint>.position column: it has {listed}. {hint}")
    require_few(path, len(positions), len(commands))
    joints, commanded = _joint_names(positions, commands, flags)

    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table = sheet.cells([one.place for one in (time, episode, *positions, *commands, *posts) if one])
    seconds = _seconds(sheet, table[time.place], time, flags)
    timed = np.isfinite(seconds)
    skipped = int((~timed & table.notna().any(axis=1)).sum())
    if not timed.all():
        table, seconds = table[timed], seconds[timed]
    numbers = (
        pd.factorize(table[episode.place].ffill().bfill().fillna(0))[0] if episode else _restarts(seconds)
    )

    def column(joint: str, heading: _Heading) -> Column:
        degrees = flags.unit == "auto" and heading.unit.startswith(("deg", "°"))
        values = sheet.values(table[heading.place]) * (math.pi / 180 if degrees else 1.0)
        return Column(joint, seconds, values, numbers, kind_in(heading.name[-20:]), heading.name)

    found = Columns(list(map(column, joints, positions)), list(map(column, commanded, commands)), no_commands)
    if _drop_cut_cells(found.positions):
        found.notes.append(
            "A position in the last row was left out: it leaps, as a number that was cut short does."
        )
    if skipped:
        found.notes.append(f"Rows with no time were left out: {skipped}.")
    if posts and len(posts) % 2 == 0:
        firsts = np.unique(numbers, return_index=True)[1]
        places = np.stack([sheet.values(table[one.place])[firsts] for one in posts], axis=1)
        found.posts = places.reshape(len(firsts), -1, 2)
    return found


def _heading(place: int, text: str) -> _Heading:
    text = text.removeprefix("'")  # how a spreadsheet keeps a name from being a formula
    match = _UNIT.fullmatch(text)
    return _Heading(place, match[1], match[2].strip().lower()) if match else _Heading(place, text, "")


def _plain(name: str) -> str:
    return re.sub(r"[\s._-]+", "_", name.casefold())


def _joint_names(
    positions: list[_Heading], commands: list[_Heading], flags: LogFlags
) -> tuple[list[str], list[str]]:
    """The joint of each position, and of each command."""
    joints = [match[1] if (match := _POSITION.fullmatch(one.name)) else one.name for one in positions]
    if flags.state and len(flags.joints) == len(joints):
        joints = list(flags.joints)
    if flags.command:
        chosen = list(flags.joints) or joints
        if len(commands) != len(chosen):
            raise InputError(f"--command: give one column for each of {', '.join(chosen)}, in that order.")
        return joints, chosen
    spelled = {_plain(joint): joint for joint in joints}
    named = [match[1] for one in commands if (match := _COMMAND.fullmatch(one.name))]
    return joints, [spelled.get(_plain(name), name) for name in named]


def _drop_cut_cells(positions: list[Column]) -> bool:
    """A logger that is killed can leave 1 where it meant 1.57, and a policy would send the arm there."""
    dropped = False
    for column in positions:
        steps = np.abs(np.diff(column.value[np.isfinite(column.value)]))
        if len(steps) > _TELLING_STEPS and np.isfinite(column.value[-1]) and steps[-1] > 2 * steps[:-1].max():
            column.value[-1], dropped = np.nan, True
    return dropped


def _restarts(seconds: Floats) -> Ints:
    """Episode numbers for a sheet that has none: a new one wherever time starts again."""
    steps = np.diff(seconds, prepend=seconds[:1])
    again = steps < -10 * np.median(np.abs(steps))
    shuffled = np.count_nonzero(steps < 0) > len(steps) / 10
    return np.zeros(len(steps), dtype=int) if shuffled else np.cumsum(again)


def _seconds(sheet: Sheet, cells: pd.Series, heading: _Heading, flags: LogFlags) -> Floats:
    """Time since the earliest row, from numbers, dates or times of day. NaN for a row that has none."""
    numbers = sheet.numbers(cells).replace([np.inf, -np.inf], np.nan)
    if numbers.count() <= cells.count() / 2:
        text = cells.astype(str).str.strip().str.replace(",", ".")
        text = text.str.replace(r"^(\d+:\d\d(\.\d+)?)$", r"0:\1", regex=True)
        clock = text.str.fullmatch(r"\d+:\d\d:\d\d(\.\d+)?").any()
        moments = (
            pd.to_timedelta(text, errors="coerce")
            if clock
            else pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        )
        if moments.count() <= cells.count() / 2:
            raise InputError(
                f'{sheet.path}, line {cells.index[0]}: {heading.name} is "{str(cells.iloc[0])[:40]}". '
                "Give seconds, an ISO date and time, or hh:mm:ss."
            )
        return (moments - moments.min()).dt.total_seconds().to_numpy()
    said = flags.time_unit if flags.time_unit != "auto" else heading.unit or _plain(heading.name)[5:]
    # With no unit given, only a date since 1970 is this large, and its size tells the unit.
    scale = _SECONDS.get(said) or next((s for s in _SECONDS.values() if numbers.max() * s < 1e11), 1.0)
    seconds = (numbers - numbers.min()).to_numpy(dtype=np.float64) * scale
    steps = np.abs(np.diff(seconds[np.isfinite(seconds)]))
    if said not in _SECONDS and steps.any() and (step := np.median(steps[steps > 0])) >= 0.9:
        raise InputError(
            f"{sheet.path}: {heading.name} moves by {step:g} a row, which is too slow to be in seconds. "
            "Give its unit with --time-unit."
        )
    return seconds
