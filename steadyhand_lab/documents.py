"""Reads the YAML and JSON files that users write."""

import json
from pathlib import Path
from typing import Any

import yaml

from steadyhand_base.errors import InputError

MAX_BYTES = {"JSON": 64 * 2**20, "YAML": 2 * 2**20}


def read_document(path: Path) -> Any:
    """The content of a file: JSON if its name ends in .json, and YAML otherwise."""
    language = "JSON" if path.suffix.lower() == ".json" else "YAML"
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES[language] + 1)
        if len(content) > MAX_BYTES[language]:
            raise InputError(f"{path} is larger than the {language} limit of {MAX_BYTES[language] >> 20} MB.")
        if not content.strip():
            raise InputError(f"{path} is empty.")
        return json.loads(content) if language == "JSON" else yaml.safe_load(content)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not valid {language}: {' '.join(str(error).split())}") from None
