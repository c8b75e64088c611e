"""Turns a settings model into flags, so that flags and files are checked alike."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar, get_origin

from pydantic.fields import FieldInfo

from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings
from steadyhand_lab.choices import choices

POSITIONAL = object()
"""Marks a field as an argument with no flag: `file: Annotated[Path, POSITIONAL]`."""

Chosen = TypeVar("Chosen", bound=Settings)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parse_flags(model: type[Chosen], words: Sequence[str], command: str, summary: str) -> Chosen:
    arguments = (name.upper() for name, field in model.model_fields.items() if POSITIONAL in field.metadata)
    usage = " ".join(["%(prog)s", *arguments, "[FLAGS]"])
    parser = _Parser(f"steadyhand {command}", usage, summary, allow_abbrev=False)
    for name, field in model.model_fields.items():
        key = field.alias or name
        if POSITIONAL in field.metadata:
            parser.add_argument(key, metavar=key.upper(), help=field.description)
        else:
            parser.add_argument(f"--{key.replace('_', '-')}", default=argparse.SUPPRESS, **_shape(field))
    return model.parse(vars(parser.parse_args(words)))


def _shape(field: FieldInfo) -> dict[str, Any]:
    text = (field.description or "").replace("%", "%%")
    if field.annotation is bool:
        return {"action": argparse.BooleanOptionalAction if field.default else "store_true", "help": text}
    if isinstance(field.default, str | int | float) and field.default != "":
        text += f" (default: {field.default})"
    if listed := choices(field):
        return {"metavar": "|".join(map(str, listed)), "help": text}
    if get_origin(field.annotation) in (list, tuple):
        return {"nargs": "+", "action": "extend", "help": text}
    return {"help": text}
