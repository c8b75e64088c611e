"""Writes demonstrations as a CSV or a LeRobot 3.0 data set, in double precision so that they read back alike.

An episode has a row for each pose. The command in its last row is zero.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from chunk_policy.lesson import Lesson
from steadyhand_base.errors import InputError
from steadyhand_base.storage import whole
from steadyhand_lab.logs.lerobot_log import ACTION, INFO, POSTS, STATE
from steadyhand_lab.spreadsheets import inert

_DATA = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
_QUANTILES = (1, 10, 50, 90, 99)


def write_csv(path: Path, lesson: Lesson) -> None:
    rows, names = _rows(lesson), _names(lesson, "position", "velocity_command")
    columns = {"episode": rows["episode_index"], "time": (rows["frame_index"] * lesson.shown.period).round(9)}
    for feature, each in names.items():
        columns |= dict(zip(map(inert, each), rows[feature].T, strict=True))
    with whole(path) as scratch:
        pd.DataFrame(columns).to_csv(scratch, index=False)


def write_lerobot(folder: Path, lesson: Lesson, task: str) -> None:
    """`folder` must be absent or empty. It appears whole or not at all."""
    fps = 1 / lesson.shown.period
    if abs(fps - round(fps)) > 1e-9:
        raise InputError(f"rate is {fps:g} Hz, but a LeRobot data set needs a whole number.")
    with whole(folder.resolve()) as scratch:
        _fill(scratch, lesson, round(fps), task)


def _fill(folder: Path, lesson: Lesson, fps: int, task: str) -> None:
    rows, names = _rows(lesson), _names(lesson, "pos", "vel")
    count = len(rows["frame_index"])
    rows |= {
        "timestamp": (rows["frame_index"] / fps).astype(np.float32),
        "index": np.arange(count),
        "task_index": np.zeros(count, dtype=np.int64),
    }
    ends = np.cumsum([len(episode.poses) for episode in lesson.shown.episodes]).tolist()
    episodes = [
        {"episode_index": index, "tasks": [task], "length": end - start}
        | {f"{part}/{key}_index": 0 for part in ("data", "meta/episodes") for key in ("chunk", "file")}
        | {"dataset_from_index": start, "dataset_to_index": end}
        | {
            f"stats/{feature}/{name}": value
            for feature, values in rows.items()
            for name, value in _statistics(values[start:end]).items()
        }
        for index, (start, end) in enumerate(zip([0, *ends], ends, strict=False))
    ]
    tables = {
        _DATA.format(chunk_index=0, file_index=0): pa.table({key: _column(rows[key]) for key in rows}),
        "meta/episodes/chunk-000/file-000.parquet": pa.Table.from_pylist(episodes),
        "meta/tasks.parquet": pa.Table.from_pandas(pd.DataFrame({"task_index": [0]}, index=[task])),
    }
    for name, table in tables.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(table, folder / name)
    info = {
        "codebase_version": "v3.0",
        "robot_type": None,
        "total_episodes": len(episodes),
        "total_frames": count,
        "total_tasks": 1,
        "chunks_size": 1000,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": fps,
        "splits": {"train": f"0:{len(episodes)}"},
        "data_path": _DATA,
        "video_path": None,
        "features": {
            key: {"dtype": values.dtype.name, "shape": values.shape[1:] or [1], "names": names.get(key)}
            for key, values in rows.items()
        },
    }
    for name, content in {
        INFO: info,
        "meta/stats.json": {key: _statistics(rows[key]) for key in rows},
    }.items():
        (folder / name).write_text(json.dumps(content, indent=4))


def _rows(lesson: Lesson) -> dict[str, np.ndarray]:
    episodes = lesson.shown.episodes
    lengths = [len(episode.poses) for episode in episodes]
    rows = {
        STATE: lesson.shown.poses,
        ACTION: np.concatenate([np.pad(episode.commands, ((0, 1), (0, 0))) for episode in episodes]),
        "episode_index": np.repeat(np.arange(len(episodes)), lengths),
        "frame_index": np.concatenate([np.arange(length) for length in lengths]),
    }
    if posts := [episode.posts.ravel() for episode in episodes if episode.posts is not None]:
        rows[POSTS] = np.repeat(posts, lengths, axis=0)
    return rows


def _names(lesson: Lesson, state: str, command: str) -> Mapping[str, list[str]]:
    names = {
        key: [f"{joint}.{end}" for joint in lesson.joints] for key, end in ((STATE, state), (ACTION, command))
    }
    if (posts := lesson.shown.episodes[0].posts) is not None:
        names[POSTS] = [f"post_{number + 1}.{axis}" for number in range(len(posts)) for axis in "xy"]
    return names


def _column(values: np.ndarray) -> pa.Array:
    """LeRobot stores a feature of one number without a list."""
    flat = pa.array(values.ravel())
    return flat if len(flat) == len(values) else pa.FixedSizeListArray.from_arrays(flat, values.shape[1])


def _statistics(values: np.ndarray) -> dict[str, Any]:
    values = values.reshape(len(values), -1).astype(float)
    found = {name: getattr(values, name)(axis=0) for name in ("min", "max", "mean", "std")}
    quantiles = zip(_QUANTILES, np.percentile(values, _QUANTILES, axis=0), strict=True)
    found |= {f"q{share:02d}": value for share, value in quantiles}
    return {name: value.tolist() for name, value in found.items()} | {"count": [len(values)]}
