"""The words that a setting may be, as its declaration lists them."""

from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo


def choices(field: FieldInfo) -> tuple[str, ...]:
    """Empty unless it is a `Literal`, or an optional one."""
    kinds = field.annotation, *get_args(field.annotation)
    return tuple(word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind))
