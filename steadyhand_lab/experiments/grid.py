"""A sweep file: cells of settings, in which a list of values is a grid."""

import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bench_arm.course import Course
from steadyhand_base.chunk import KINDS
from steadyhand_base.errors import InputError
from steadyhand_lab.choices import choices
from steadyhand_lab.documents import read_document
from steadyhand_lab.experiments.trial import Trial

MAX_BYTES = 2 * 2**20
MAX_CELLS = 10_000
MAX_COURSES = 32
_CHOICES = {key for key, field in Trial.model_fields.items() if choices(field)}


def read_sweep(path: Path) -> list[Trial]:
    return expand(read_document(path, MAX_BYTES), str(path))


def read_course(path: Path | None) -> Course:
    """The `course` of a settings file, or the bench's own if there is no file."""
    if path is None:
        return Course()
    document = _mapping(read_document(path, MAX_BYTES), str(path))
    if "course" not in document:
        raise InputError(f"{path} has no course key.")
    return _course(document["course"], "course")


def expand(document: object, name: str = "the sweep") -> list[Trial]:
    """The trials, in the order written: a cell's first list varies slowest.

    A setting beside `cells` holds for each cell that doesn't set it. Without `cells`, the file is one cell.
    """
    shared = _mapping(document, name)
    listed = "cells" in shared
    cells = shared.pop("cells", [{}])
    if not isinstance(cells, list) or not cells:
        raise InputError("cells should be a list of settings, such as [{kind: absolute, chunk: [1, 16]}].")
    for key in shared.keys() - Trial.model_fields.keys():
        raise InputError(f'"{key}" is not a key. Choose from: cells, {", ".join(Trial.model_fields)}.')
    defaults = _axes(shared, "")
    grids, size = [], 0
    for index, cell in enumerate(cells):
        where = f"cells[{index}]" if listed else ""
        own = _axes(_mapping(cell, where), where)
        grid = {key: values for key, values in defaults.items() if key not in own} | own
        size += math.prod(map(len, grid.values()))
        if size > MAX_CELLS:
            raise InputError(
                f"{where or name} brings the grid to {size:,} cells. The limit is {MAX_CELLS:,}."
            )
        grids.append((grid, where))
    trials = [trial for grid, where in grids for trial in _trials(grid, where)]
    if (courses := len({trial.course for trial in trials})) > MAX_COURSES:
        raise InputError(f"course: there are {courses:,} different ones, past the limit of {MAX_COURSES}.")
    return trials


def _trials(grid: Mapping[str, list[Any]], where: str) -> Iterator[Trial]:
    for values in itertools.product(*grid.values()):
        trial = Trial.parse(dict(zip(grid, values, strict=True)), where)
        if "kind" not in grid:
            raise InputError(f"{_key(where, 'kind')} is missing. Choose from: {', '.join(KINDS)}.")
        yield trial


def _axes(settings: Mapping[str, Any], where: str) -> dict[str, list[Any]]:
    axes = {}
    for key, given in settings.items():
        values = given if isinstance(given, list) else [given]
        most = MAX_COURSES if key == "course" else MAX_CELLS
        if not 1 <= len(values) <= most:
            raise InputError(f"{_key(where, key)} lists {len(values):,} values. Give from 1 to {most:,}.")
        if any(isinstance(value, bool) for value in values):
            raise InputError(f"{_key(where, key)} is true or false, which no setting takes.")
        if key == "course":
            values = [_course(value, _key(where, key)) for value in values]
        elif key in _CHOICES:
            values = [value.strip().lower() if isinstance(value, str) else value for value in values]
        axes[key] = values
    return axes


def _course(given: object, where: str) -> Course:
    return Course.parse(_mapping(given, where), where)


def _mapping(given: object, where: str) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"{where} should be a mapping of keys to values.")
    settings = {str(key).strip().lower(): value for key, value in given.items()}
    if len(settings) < len(given):
        raise InputError(f"{where} has one key twice, in different letter case.")
    return settings


def _key(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key
