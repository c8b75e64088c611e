"""Files of a given size for `everything.py`, made in the working folder when they are first asked for."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from bench_arm.cell.tables import numbered_table
from benchmarks import tune_hour
from benchmarks.measuring import STEADYHAND, measure
from benchmarks.plain_push import random_pushes

PUSHES_A_TABLE = 5


def sweep(**settings: object) -> Path:
    return _json("sweep.json", {"kind": "absolute", **settings})


def tables(count: int) -> Path:
    return _json("tables.json", [numbered_table(number).model_dump(mode="json") for number in range(count)])


def pushes(count: int) -> Path:
    """On the tables numbered from 0."""
    tasks = random_pushes(range(count // PUSHES_A_TABLE), PUSHES_A_TABLE)
    listed = [{"table": table.table, **asdict(push)} for table, its_pushes in tasks for push in its_pushes]
    return _json("pushes.json", listed)


@cache
def log(form: str, minutes: int) -> Path:
    """Seven joints at 500 Hz."""
    path = Path(f"log-{minutes}.csv" if form == "csv" else f"bag-{minutes}")
    (tune_hour.write_csv if form == "csv" else tune_hour.write_mcap)(path, *tune_hour.simulate(minutes))
    return path


def made_by(out: str, *words: object) -> Path:
    """What a command leaves in `out`. It runs only if no earlier row has left that."""
    if not Path(out).exists():
        measure(*STEADYHAND, *words, "--out", out)
    return Path(out)


def _json(name: str, content: object) -> Path:
    Path(name).write_text(json.dumps(content))
    return Path(name)
