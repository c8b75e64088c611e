"""The tables and pushes that users name: by number, or in a JSON or YAML file."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from bench_arm.cell.tables import Table, numbered_table
from steadyhand_base.errors import InputError
from steadyhand_base.pushing import MAX_STROKE, Push
from steadyhand_base.settings import Settings
from steadyhand_lab.documents import read_document

MAX_ENTRIES = 100_000
PUBLIC_TEST = "10000-10049"


class ListedPush(Settings):
    table: int = Field(description="the number of its table")
    glass: int = Field(ge=0, description="index into that table's glasses")
    start: tuple[float, float]
    heading: float
    reach: float = Field(ge=0, le=MAX_STROKE)
    travel: float = Field(ge=0, le=MAX_STROKE)
    expected: Any = Field(None, description="ignored: room for a known outcome")

    @property
    def push(self) -> Push:
        return Push(self.glass, self.start, self.heading, self.reach, self.travel)


class TableSource(Settings):
    tables: Path | None = Field(None, description="a JSON or YAML file of tables")
    numbers: str | None = Field(
        None, description=f"tables by number (default: {PUBLIC_TEST}, the public test)"
    )

    def read(self) -> list[Table] | list[int]:
        """The file's tables, or the numbers. `as_table` makes a table of either."""
        if self.tables is not None and self.numbers is not None:
            raise InputError("tables and numbers are both set. Give one of them.")
        if self.tables is not None:
            return read_tables(self.tables)
        return parse_numbers(PUBLIC_TEST if self.numbers is None else self.numbers)


def as_table(source: Table | int) -> Table:
    return numbered_table(source) if isinstance(source, int) else source


def parse_numbers(text: str) -> list[int]:
    """The numbers in a text such as `7`, `10000-10049` or `1,5-8`."""
    numbers: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,18})\s*(?:[-–]\s*(\d{1,18})\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not span:
            raise InputError(
                f'numbers is "{text[:40]}". Give numbers or rising ranges, such as 7,10000-10049.'
            )
        if len(numbers) + len(span) > MAX_ENTRIES:
            raise InputError(f"numbers names more tables than the limit of {MAX_ENTRIES}.")
        numbers += span
    return numbers


def read_tables(path: Path) -> list[Table]:
    tables = [Table.parse(entry, f"{path}: tables[{i}]") for i, entry in enumerate(_entries(path, "tables"))]
    number, count = Counter(table.table for table in tables).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}: {count} tables have the number {number}. Give each its own.")
    return tables


def read_pushes(path: Path, tables: Sequence[Table]) -> list[ListedPush]:
    """The pushes of a file, each on a glass of one of `tables`."""
    glasses_on = {table.table: len(table.glasses) for table in tables}
    pushes = []
    for index, entry in enumerate(_entries(path, "pushes")):
        where = f"{path}: pushes[{index}]"
        listed = ListedPush.parse(entry, where)
        try:
            listed.push.check()
        except InputError as error:
            raise InputError(f"{where}.{error}") from None
        if listed.table not in glasses_on:
            raise InputError(f"{where}.table is {listed.table}, which is not among the tables given.")
        if listed.glass >= glasses_on[listed.table]:
            raise InputError(
                f"{where}.glass is {listed.glass}. It should be below {glasses_on[listed.table]}."
            )
        pushes.append(listed)
    return pushes


def _entries(path: Path, what: str) -> list[Any]:
    entries = read_document(path)
    if isinstance(entries, dict):
        entries = entries.get(what, [entries])
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_ENTRIES:
        raise InputError(f"{path} should hold a list of 1 to {MAX_ENTRIES} {what}.")
    return entries
