"""Reads columns of numbers from a CSV, as programs and spreadsheets save it."""

import csv
import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError

MAX_BYTES = 4 * 2**30
_HEAD_LINES, _HEAD_CHARACTERS = 300, 2**20
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d[\d.,]*(e[-+−]?\d+)?", re.IGNORECASE)
_UNITS = re.compile(r"[\[(]?(s|sec|ms|us|ns|rad|deg|°|m)(/s)?[\])]?|-?", re.IGNORECASE)
_BLANKS = ["-", "--", "–", "—", " ", "NAN", "Nan", "none", "#DIV/0!", "#VALUE!", "#NUM!"]


@dataclass(frozen=True)
class Sheet:
    path: Path
    encoding: str
    separator: str
    decimal: str
    names: list[str]
    """The header's cells, with the unit in brackets if a row of units follows it."""
    first_line: int
    """How many lines come before the numbers."""

    def cells(self, columns: Sequence[int]) -> pd.DataFrame:
        """These columns, labelled by their place. Rows are labelled by their line in the file."""
        try:
            with self.path.open(encoding=self.encoding, errors="replace") as file:
                for _ in range(self.first_line):
                    file.readline()
                table = pd.read_csv(
                    file,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    decimal=self.decimal,
                    names=range(max(columns) + 1),
                    usecols=sorted(set(columns)),
                    index_col=False,
                    na_values=_BLANKS,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                )
        except (ValueError, OverflowError) as error:
            raise InputError(f"{self.path} can't be read as CSV: {error}") from None
        table.index += self.first_line + 1
        return table

    def numbers(self, cells: pd.Series) -> pd.Series:
        """NaN for each cell that is not a number."""
        if pd.api.types.is_numeric_dtype(cells):
            return cells
        text = cells.map(lambda cell: cell if isinstance(cell, str) else str(cell).replace(".", self.decimal))
        text = text.str.replace("−", "-").str.replace("[\\s\u00a0\u202f'’]", "", regex=True)
        group = re.escape("." if self.decimal == "," else ",")
        grouped = text.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+(\D\d+)?")
        text = text.where(~grouped, text.str.replace(group, "", regex=True))
        return pd.to_numeric(text.str.replace(self.decimal, "."), errors="coerce")

    def values(self, cells: pd.Series) -> Floats:
        """NaN for each empty cell. Any other text is an error, but for a last line that may have been cut."""
        numbers = self.numbers(cells)
        if numbers is not cells:
            odd = cells[numbers.isna() & cells.notna()].astype(str).str.strip()
            for line, cell in odd[~odd.str.lower().isin(["", "nan", "na", "n/a", "null", *_BLANKS])].items():
                if line != cells.index[-1]:
                    name = self.names[int(str(cells.name))]
                    raise InputError(
                        f'{self.path}, line {line}: {name} is "{cell[:40]}", which is not a number.'
                    )
        return numbers.to_numpy(dtype=np.float64)


def open_sheet(path: Path) -> Sheet:
    """Find the header: the last line of words that is as wide as the numbers under it."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GB.")
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with path.open(encoding=encoding, errors="replace") as file:
        lines = file.read(_HEAD_CHARACTERS).split("\n")[:_HEAD_LINES]
    if not any(line.strip() for line in lines):
        raise InputError(f"{path} is empty.")
    if any("\0" in line for line in lines[:5]):
        raise InputError(f"{path} is not text. Give a CSV, a rosbag2 or a LeRobot data set.")
    for separator in "\t;,| ":
        rows = [_split(line, separator) for line in lines]
        if found := _header(rows):
            names, first_line = found
            cells = [cell for row in rows[first_line:] for cell in row if _NUMBER.fullmatch(cell)]
            commas = sum(cell.rfind(",") > cell.rfind(".") for cell in cells)
            points = sum(cell.rfind(".") > cell.rfind(",") for cell in cells)
            return Sheet(path, encoding, separator, "," if commas > points else ".", names, first_line)
    raise InputError(f"{path} has no line of column names with as many columns of numbers under it.")


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    try:
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
    except csv.Error:
        return []
    return list(itertools.dropwhile(lambda cell: not cell, cells[::-1]))[::-1]


def _header(rows: list[list[str]]) -> tuple[list[str], int] | None:
    names: list[str] = []
    for line, row in enumerate(rows):
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in row)
        if names and numbers and len(row) <= len(names):
            if not any(_is_words(later) and len(later) > len(names) for later in rows[line : line + 20]):
                return names, line
        elif names and any(row) and all(_UNITS.fullmatch(cell) for cell in row):
            units = itertools.chain((cell.strip("[]()-") for cell in row), itertools.repeat(""))
            names = [f"{name} [{unit}]" if unit else name for name, unit in zip(names, units, strict=False)]
        elif _is_words(row) and len(row) >= len(names):
            names = [row[0].lstrip("#% "), *row[1:]]
    return None


def _is_words(row: list[str]) -> bool:
    return sum(map(bool, row)) >= 2 and not any(_NUMBER.fullmatch(cell) for cell in row)
