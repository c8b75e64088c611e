"""Writes the docs' tables of settings from their declarations: `python settings_tables.py PAGE...`.

A table follows a line such as `<!-- settings: bench_arm.course:Course -->`. With `A - B`, it leaves out the
keys that B declares.
"""

import json
import pkgutil
import re
import sys
from pathlib import Path

from pydantic_core import to_jsonable_python

from steadyhand_lab.choices import choices

MARKED = re.compile(r"^<!-- settings: (.+?) -->\n(?:\|.*\n)*", re.MULTILINE)
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def filled(page):
    return MARKED.sub(lambda match: f"<!-- settings: {match[1]} -->\n{_table(match[1])}", page)


def _table(names):
    model, *others = map(pkgutil.resolve_name, names.split(" - "))
    rows = [("Key", "Default", "Allowed", "Meaning"), ("---",) * 4] + [
        (f"`{field.alias or key}`", _default(field), _allowed(field), field.description.replace("|", r"\|"))
        for key, field in model.model_fields.items()
        if not any(key in other.model_fields for other in others)
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _default(field):
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, ""):
        return ""
    value = to_jsonable_python(field.default)
    return value if isinstance(value, str) else _number(value) if type(value) is float else json.dumps(value)


def _allowed(field):
    if words := choices(field):
        return ", ".join(map(str, words))
    names = (*_BOUNDS, "min_length", "max_length")
    stated = {name: getattr(rule, name) for rule in field.metadata for name in names if hasattr(rule, name)}
    if stated.keys() == {"ge", "le"}:
        return f"{_number(stated['ge'])} to {_number(stated['le'])}"
    if stated.keys() == {"min_length", "max_length"}:
        return f"{stated['min_length']} to {stated['max_length']} entries"
    return ", ".join(f"{sign} {_number(stated[name])}" for name, sign in _BOUNDS.items() if name in stated)


def _number(value):
    return "2⁶³" if value == 2**63 else f"{value:,.10g}"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
