"""Reads a LeRobot data set, version 2 or 3. Both keep their frames in Parquet files under data/."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_lab.documents import read_document
from steadyhand_lab.logs.columns import Column, Columns, kind_in
from steadyhand_lab.logs.flags import LogFlags

INFO = "meta/info.json"
STATE, ACTION, POSTS = "observation.state", "action", "observation.environment_state"
MAX_FRAMES = 50_000_000


def read_lerobot_log(folder: Path, flags: LogFlags) -> Columns:
    features, fps = _described(folder)
    listed = ", ".join(features)
    if len(flags.state) > 1 or len(flags.command) > 1:
        raise InputError("--state and --command each take one feature of a LeRobot data set.")
    (state,), (action,) = flags.state or (STATE,), flags.command or (ACTION,)
    if state not in features:
        raise InputError(f"{folder} has no feature {state}. Choose one with --state: {listed}.")
    no_commands = f"{folder} has no feature {action}, so no commands. Choose one with --command: {listed}."
    has_posts = "post_1.x" in str(features.get(POSTS))
    wanted = [name for name in (state, action) if name in features] + [POSTS] * has_posts
    frames = _frames(folder, ["timestamp", "episode_index", *wanted])

    _, firsts, episode = np.unique(frames["episode_index"][:, 0], return_index=True, return_inverse=True)
    time = frames["timestamp"][:, 0]
    even = np.round(time * fps) / fps  # what single precision rounded
    time = even if np.allclose(time, even, rtol=1e-6, atol=1e-7) else time

    def columns(feature: str) -> list[Column]:
        names = _names(features[feature], frames[feature].shape[1])
        return [
            Column(name and _joint(name), time, values, episode, kind_in(name or feature), feature)
            for name, values in zip(names, frames[feature].T, strict=True)
        ]

    positions = [
        Column(column.joint or f"joint_{place + 1}", time, column.value, episode)
        for place, column in enumerate(columns(state))
        if column.kind != "velocity"
    ]
    commands = columns(action) if action in features else []
    if not {column.joint for column in commands} & {column.joint for column in positions}:
        commands = [Column(None, time, one.value, episode, one.kind, action) for one in commands]
    found = Columns(positions, commands, no_commands)
    if has_posts and frames[POSTS].shape[1] % 2 == 0:
        found.posts = frames[POSTS][firsts].reshape(len(firsts), -1, 2)
    return found


def _described(folder: Path) -> tuple[dict[str, Any], float]:
    info = read_document(folder / INFO)
    if not isinstance(info, dict) or not isinstance(info.get("features"), dict):
        raise InputError(f"{folder / INFO} lists no features.")
    version, fps = str(info.get("codebase_version", "v2")), info.get("fps")
    if not version.lstrip("v").startswith(("2", "3")):
        raise InputError(f"{folder} is a LeRobot {version} data set. Versions 2 and 3 are read.")
    if not isinstance(fps, int | float) or not 0 < fps < 1e6:
        raise InputError(f"{folder / INFO}: fps is {str(fps)[:40]}. It should be a positive number.")
    return info["features"], fps


def _frames(folder: Path, names: list[str]) -> dict[str, Floats]:
    """Each feature as (frames, values)."""
    files = sorted((folder / "data").rglob("[!.]*.parquet"))
    parts: dict[str, list[Floats]] = {name: [] for name in names}
    count = 0
    for file in files:
        try:
            with pq.ParquetFile(file) as stored:
                count += stored.metadata.num_rows
                if count > MAX_FRAMES:
                    raise InputError(f"{folder} has more than the limit of {MAX_FRAMES:,} frames.")
                table = stored.read(list(parts))
            for name, part in parts.items() if len(table) else ():
                part.append(_numbers(table[name].combine_chunks()))
                if part[-1].shape[1] != part[0].shape[1]:
                    raise ValueError(f"{name} is not as wide as in the files before")
        except MemoryError:  # Arrow's is an ArrowException too.
            raise
        except (pa.ArrowException, OSError, KeyError, ValueError, TypeError) as error:
            raise InputError(f"{file} can't be read as LeRobot frames: {error}") from None
    if not count:
        raise InputError(f"{folder} has no frames under data/.")
    return {name: np.concatenate(part) for name, part in parts.items()}


def _numbers(column: pa.Array) -> Floats:
    flat = column
    while pa.types.is_nested(flat.type) and not pa.types.is_struct(flat.type):
        if flat.null_count or len(set(np.diff(flat.offsets)) if hasattr(flat, "offsets") else ()) > 1:
            raise ValueError("its rows are not all of one length")
        flat = flat.flatten()
    if not len(flat):
        raise ValueError("a feature holds no numbers")
    return flat.to_numpy(zero_copy_only=False).astype(np.float64).reshape(len(column), -1)


def _names(feature: Any, count: int) -> list[str] | list[None]:
    """They come as a list, as lists under keys such as "motors", as a mapping to places, or not at all."""
    names = feature.get("names") if isinstance(feature, dict) else None
    if isinstance(names, dict):
        places = all(isinstance(value, int) for value in names.values())
        names = sorted(names, key=names.__getitem__) if places else list(names.values())
    if isinstance(names, list):
        flat = [str(name) for part in names for name in (part if isinstance(part, list) else [part])]
        if len(flat) == len(set(flat)) == count:
            return flat
    return [None] * count


def _joint(name: str) -> str:
    stem, _, last = name.rpartition(".")
    return stem if stem and kind_in(f".{last}") else name
