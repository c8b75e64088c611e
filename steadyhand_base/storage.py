"""Files are written whole or not at all. Arrays are stored with their format and origin."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from steadyhand_base.errors import InputError

MAX_ARRAY_FILE_BYTES = 2**30


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its name once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with whole(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def save_arrays(path: Path, form: str, arrays: Mapping[str, np.ndarray], about: Mapping[str, Any]) -> None:
    """Write a safetensors file. `form` names the format and its version, as in `steadyhand.pushes/1`."""
    content = safetensors.numpy.save(
        {name: np.array(array, order="C") for name, array in arrays.items()},
        metadata={"format": form, "about": json.dumps(about)},
    )
    with whole(path) as scratch:
        scratch.write_bytes(content)


def load_arrays(path: Path, form: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and the `about` that `save_arrays` wrote in this `form`."""
    try:
        if path.stat().st_size > MAX_ARRAY_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_ARRAY_FILE_BYTES >> 20} MB.")
        with safetensors.safe_open(path, framework="numpy") as stored:
            metadata = stored.metadata() or {}
            if metadata.get("format") != form:
                raise InputError(f"{path} holds {metadata.get('format', 'another format')}, not {form}.")
            names = stored.keys()
            return {name: stored.get_tensor(name) for name in names}, json.loads(metadata["about"])
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror or error}.") from None
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a whole {form} file: {error}.") from None
