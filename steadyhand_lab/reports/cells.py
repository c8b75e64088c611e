"""Results of the arm bench as rows: for people, and as files."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from steadyhand_base.storage import write_text
from steadyhand_lab.experiments.trial import Trial

FORMAT = "steadyhand.cells/1"
Row = Mapping[str, Any]


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def centimetres(length: float) -> str:
    return f"{100 * length:.2f} cm"


def interval(row: Row) -> str:
    return "{:.1f} to {:.1f}".format(*(100 * share for share in row["interval"]))


def readable(rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """A header and lines of text: the settings that differ between the rows, then the figures."""
    keys = [
        key
        for key in Trial.model_fields
        if key == "kind" or any(r.get(key) != rows[0].get(key) for r in rows)
    ]
    courses = list(dict.fromkeys(json.dumps(row.get("course")) for row in rows)) if "course" in keys else []
    header = [*keys, "success", "95 % interval", "collision", "timeout", "drift", "end offset"]
    lines = []
    for row in rows:
        shown = {**row, "course": courses.index(json.dumps(row.get("course"))) + 1} if courses else row
        drift = centimetres(row["drift"]) + (" unstable" if row["unstable"] else "")
        shares = [percent(row["success"]), interval(row), percent(row["collision"]), percent(row["timeout"])]
        lines.append([*(str(shown[key]) for key in keys), *shares, drift, centimetres(row["end_offset"])])
    return header, lines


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
    if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")):
        return "'" + value  # A spreadsheet would run it as a formula.
    return json.dumps(value) if isinstance(value, dict) else value
