"""Reads the YAML and JSON files that users write."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from steadyhand_base.errors import InputError
from steadyhand_base.storage import reading

MAX_BYTES = {"JSON": 64 * 2**20, "YAML": 2 * 2**20}
MAX_YAML_VALUES = 10**6
_STRAY_CHARACTER = " Indent with spaces and not tabs, and quote text that starts with @, % or `."
_INT, _FLOAT = "tag:yaml.org,2002:int", "tag:yaml.org,2002:float"


def read_document(path: Path, max_bytes: int | None = None) -> Any:
    """The content of a file: JSON if its name ends in .json, and YAML otherwise."""
    language = "JSON" if path.suffix.lower() == ".json" else "YAML"
    limit = max_bytes or MAX_BYTES[language]
    try:
        with reading(path), path.open("rb") as file:
            content = file.read(limit + 1)
            if len(content) > limit:
                raise InputError(f"{path} is larger than the {language} limit of {limit >> 20} MB.")
            if not content.strip():
                raise InputError(f"{path} is empty.")
            if language == "JSON":
                return json.loads(content, object_pairs_hook=_each_key_once)
            return yaml.load(content, _Loader)
    except (UnicodeDecodeError, yaml.reader.ReaderError) as error:
        at = error.start if isinstance(error, UnicodeDecodeError) else error.position
        line = 1 + content.count(b"\n", 0, at)
        raise InputError(f"{path} is not valid {language}: line {line} is not UTF-8 text.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cause = ", ".join(filter(None, [error.context, error.problem]))
        hint = _STRAY_CHARACTER if "cannot start any token" in cause else ""
        raise InputError(f"{path} is not valid YAML{place}: {cause}.{hint}") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid {language}: {' '.join(str(error).split())}") from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'the key "{key}" is given twice.')
    return mapping


class _Loader(yaml.composer.Composer, yaml.CSafeLoader):
    """Reads numbers as people mean them, and refuses a repeated key or aliases that multiply without end.

    PyYAML by itself takes 1e6 for text, 010 for eight, and 1:30 for ninety. libyaml parses, but its
    own composer would crash on deep nesting.
    """

    def __init__(self, content: bytes) -> None:
        yaml.CSafeLoader.__init__(self, content)
        yaml.composer.Composer.__init__(self)

    def resolve(self, kind: type, value: Any, implicit: Any) -> str:
        tag = super().resolve(kind, value, implicit)
        if kind is not yaml.ScalarNode or not implicit[0]:
            return tag
        if re.fullmatch(r"[-+]?[0-9][0-9_]*", value):
            return _INT
        if re.fullmatch(r"[-+]?(([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|\.inf|\.nan)", value, re.I):
            return _FLOAT
        return self.DEFAULT_SCALAR_TAG if tag in (_INT, _FLOAT) else tag

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(self.construct_scalar(node))

    def construct_document(self, node: yaml.Node) -> Any:
        @cache
        def values_in(node: yaml.Node) -> int:
            if isinstance(node, yaml.MappingNode):
                _each_key_once([(key.value, None) for key, _ in node.value if isinstance(key.value, str)])
                return 1 + sum(values_in(part) for pair in node.value for part in pair)
            return 1 + sum(map(values_in, node.value)) if isinstance(node, yaml.SequenceNode) else 1

        if values_in(node) > MAX_YAML_VALUES:
            raise ValueError(f"with its aliases it holds more than the limit of {MAX_YAML_VALUES:,} values.")
        return super().construct_document(node)


_Loader.add_constructor(_INT, _Loader.construct_decimal)
