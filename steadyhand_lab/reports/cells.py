"""Results of the arm bench as rows: for people, and as files."""

import csv
import io
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from steadyhand_base.storage import write_text
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.spreadsheets import inert

FORMAT = "steadyhand.cells/1"
Row = Mapping[str, Any]


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def centimetres(length: float) -> str:
    return f"{100 * length:.2f} cm"


def interval(row: Row) -> str:
    return "{:.1f} to {:.1f}".format(*(100 * share for share in row["interval"]))


def readable(rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """A header and lines of text: the settings that differ between the rows, then the figures.

    Jerk is among them where chunks overlap or come late. Courses are numbered in order.
    """
    keys = [
        key
        for key in Trial.model_fields
        if key == "kind" or any(r.get(key) != rows[0].get(key) for r in rows)
    ]
    columns: dict[str, Callable[[Row], str]] = {
        "success": lambda row: percent(row["success"]),
        "95 % interval": interval,
        "collision": lambda row: percent(row["collision"]),
        "timeout": lambda row: percent(row["timeout"]),
        "drift": lambda row: centimetres(row["drift"]),
        "end offset": lambda row: centimetres(row["end_offset"]),
    }
    if any(row["latency"] or row["replan"] for row in rows):
        columns["jerk"] = lambda row: f"{row['jerk']:.1f} m/s³"
    if any(row["unstable"] for row in rows):
        columns["loop"] = lambda row: "unstable" if row["unstable"] else ""
    courses: dict[str, int] = {}
    lines = []
    for row in rows:
        settings = {**row, "course": courses.setdefault(json.dumps(row.get("course")), len(courses) + 1)}
        lines.append([*(plain(settings[key]) for key in keys), *(show(row) for show in columns.values())])
    return [*keys, *columns], lines


def plain(setting: object) -> str:
    """A setting's value as people write it."""
    return "default" if setting is None else f"{setting:.10g}" if isinstance(setting, float) else str(setting)


def write_cells(folder: Path, rows: Sequence[Row]) -> None:
    write_text(folder / "cells.json", json.dumps({"format": FORMAT, "cells": rows}) + "\n")
    flat = [{**row, "interval_low": row["interval"][0], "interval_high": row["interval"][1]} for row in rows]
    write_csv(folder / "cells.csv", [{key: row[key] for key in row if key != "interval"} for row in flat])


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    content = io.StringIO()
    writer = csv.DictWriter(
        content, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _field(value) for key, value in row.items()} for row in rows)
    write_text(path, content.getvalue())


def _field(value: Any) -> Any:
    if isinstance(value, str):
        return inert(value)
    return json.dumps(value) if isinstance(value, dict) else value
