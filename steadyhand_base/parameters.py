"""Settings as ROS parameters, and back. Nothing here needs ROS.

Nested settings get dotted names. What a parameter can't hold, such as a list of lists or a joint
whose name has a hyphen, travels as JSON text.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import yaml

from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings

Chosen = TypeVar("Chosen", bound=Settings)
_ARRAYS = ({bool}, {int}, {float}, {str})


def to_parameters(settings: Settings | Mapping[str, Any]) -> dict[str, Any]:
    """Dotted names and their values. What is None, or was left at its default, is left out."""
    return dict(_flattened(_plain(settings), ""))


def from_parameters(model: type[Chosen], parameters: Mapping[str, Any]) -> Chosen:
    """Check `parameters` against `model`. Text that opens with a bracket or brace is read as YAML."""
    tree: dict[str, Any] = {}
    for name, value in parameters.items():
        *path, key = name.split(".")
        branch = tree
        for step in path:
            branch = branch.setdefault(step, {})
            if not isinstance(branch, dict):
                raise InputError(f"{name} is given, and so is {step} as a whole. Give one of them.")
        if key in branch:
            raise InputError(f"{name} is given as a whole, and in parts too. Give one of them.")
        field = model.model_fields.get(name)
        branch[key] = value if field and field.annotation is str else _decoded(name, value)
    return model.parse(tree)


def _plain(settings: Settings | Mapping[str, Any]) -> Mapping[str, Any]:
    if not isinstance(settings, Settings):
        return settings
    return settings.model_dump(mode="json", by_alias=True, exclude_unset=True)


def _flattened(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Settings):
            value = _plain(value)
        if isinstance(value, Mapping) and all(str(inner).isidentifier() for inner in value):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list | tuple) and {type(item) for item in value} in _ARRAYS:
            yield f"{prefix}{key}", list(value)
        elif isinstance(value, Mapping | list | tuple):
            yield f"{prefix}{key}", json.dumps(value, default=str)
        elif value is not None:
            yield f"{prefix}{key}", value


def _decoded(name: str, value: Any) -> Any:
    if not (isinstance(value, str) and value.startswith(("[", "{"))):
        return value
    try:
        return yaml.safe_load(value)
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{name} opens like a list or mapping, but is not valid YAML.") from None
