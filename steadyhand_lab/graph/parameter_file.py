"""Reads a ROS 2 parameter file, so that a node's settings can be checked before it starts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from steadyhand_base.errors import InputError
from steadyhand_base.parameters import to_parameters
from steadyhand_base.settings import Settings
from steadyhand_lab.documents import read_document

_WILDCARDS = {"*": "/[^/]+", "**": "(/[^/]+)*"}


def node_parameters(path: Path, node: str, model: type[Settings]) -> dict[str, Any]:
    """What the file gives the node with this full name. As in ROS, a later section overrides an earlier.

    If a section names the node, keys that are for all nodes and that `model` lacks are taken as another's.
    """
    try:
        sections = [
            (parts[-1] in _WILDCARDS, to_parameters(_filled(parameters, f"{path}: ")))
            for parts, parameters in _sections(read_document(path), [])
            if re.fullmatch("".join(_WILDCARDS.get(part, f"/{re.escape(part)}") for part in parts), node)
        ]
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    if not sections:
        raise InputError(
            f"{path} has no `ros__parameters` under `{node}` or `/**/{node.rpartition('/')[2]}`."
        )
    named, known = not all(shared for shared, _ in sections), {*model.model_fields, "use_sim_time"}
    return {
        key: value
        for shared, parameters in sections
        for key, value in parameters.items()
        if not (named and shared) or key.split(".")[0] in known
    }


def _filled(parameters: dict[str, Any], where: str) -> dict[str, Any]:
    """ROS has no empty value, and one that fell back to its default could drop a joint's limit unseen."""
    for key, value in parameters.items():
        if value is None:
            raise InputError(f"{where}{key} has no value. Give one, or remove the key.")
        if isinstance(value, dict):
            _filled(value, f"{where}{key}.")
    return parameters


def _sections(branch: Any, parts: list[str]) -> Iterator[tuple[list[str], dict[str, Any]]]:
    for key, content in branch.items() if isinstance(branch, dict) else ():
        if key != "ros__parameters":
            yield from _sections(content, parts + str(key).strip("/").split("/"))
        elif parts and isinstance(content, dict):
            yield parts, content
