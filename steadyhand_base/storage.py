"""Files are written whole or not at all. Arrays are stored with their format, origin and checksum."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from steadyhand_base.errors import InputError, SteadyhandError

MAX_ARRAY_FILE_BYTES = 2**30


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name `path` if the system can't give its content, or memory can't hold it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"{path} is too large for the memory that is free.") from None


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a scratch name beside `path`. The file or folder made there becomes `path` when complete."""
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        for file in filter(Path.is_file, [scratch, *scratch.rglob("*")]):
            with file.open("rb") as written:
                os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise SteadyhandError(f"{path} can't be written: {error.strerror or error}.") from None
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        elif scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with whole(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def save_arrays(path: Path, form: str, arrays: Mapping[str, np.ndarray], about: Mapping[str, Any]) -> None:
    """Write a safetensors file. `form` names the format and its version, as in `steadyhand.pushes/1`."""
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    metadata = {"format": form, "about": json.dumps(about), "crc32": _checksum(arrays)}
    with whole(path) as scratch:
        scratch.write_bytes(safetensors.numpy.save(arrays, metadata))


def load_arrays(path: Path, form: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and the `about` that `save_arrays` wrote in this `form`."""
    try:
        with reading(path), path.open("rb") as file:  # safetensors misnames why a file can't be opened
            if file.seek(0, os.SEEK_END) > MAX_ARRAY_FILE_BYTES:
                raise InputError(f"{path} is larger than the limit of {MAX_ARRAY_FILE_BYTES >> 20} MB.")
            with safetensors.safe_open(path, framework="numpy") as stored:
                metadata, names = stored.metadata() or {}, stored.keys()
                if metadata.get("format") != form:
                    raise InputError(f"{path} holds {metadata.get('format', 'another format')}, not {form}.")
                arrays = {name: stored.get_tensor(name) for name in names}
        about = {**json.loads(metadata["about"])}
    except (safetensors.SafetensorError, KeyError, ValueError, TypeError, AttributeError) as error:
        # The last two are for a type of number that NumPy lacks.
        raise InputError(f"{path} is not a whole {form} file: {error}.") from None
    if metadata.get("crc32") != _checksum(arrays):
        raise InputError(f"{path} is damaged: its arrays fail their checksum. Copy it again.")
    return arrays, about


def _checksum(arrays: Mapping[str, np.ndarray]) -> str:
    """A copy that was broken off can have its full length, and zeros are valid weights."""
    running = 0
    for name in sorted(arrays):
        running = zlib.crc32(arrays[name].data, running)
    return f"{running:08x}"
