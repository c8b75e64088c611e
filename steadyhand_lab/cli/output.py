"""What every command shares: where results go, and how progress is shown."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field
from rich.console import Console, RenderableType
from rich.progress import track

from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings

Item = TypeVar("Item")


def _cores() -> int:
    """Those that this process may use. In a container, the machine may have far more."""
    import joblib

    return joblib.cpu_count()


class CommonOptions(Settings):
    as_json: bool = Field(False, alias="json", description="print one JSON object")
    out: Path | None = Field(None, description="where files go (default: a new folder under runs/)")
    workers: int = Field(
        default_factory=_cores,
        ge=1,
        le=1024,
        description="processes or threads (default: one a core)",
    )


class ClusterOptions(CommonOptions):
    scheduler: str | None = Field(
        None, min_length=1, description="a Dask scheduler, such as tcp://HOST:8786, whose workers do the work"
    )


def new_run_folder(out: Path | None, command: str) -> Path:
    """An empty folder: `out` if nothing is in it, else a dated one inside it or under runs/."""
    try:
        if out is not None:
            out.mkdir(parents=True, exist_ok=True)
            if not any(out.iterdir()):
                return out
        stem = f"{datetime.now():%Y%m%d-%H%M%S}-{command}"
        for count in itertools.count(1):
            folder = (out or Path("runs")) / (stem if count == 1 else f"{stem}-{count}")
            try:
                folder.mkdir(parents=True)
            except FileExistsError:
                continue
            break
    except OSError as error:
        raise InputError(f"out: {error.filename} can't be used as a folder: {error.strerror}.") from None
    return folder


def show(options: CommonOptions, result: Mapping[str, Any], *for_people: RenderableType) -> None:
    """Print `result` under --json, and the tables and lines otherwise."""
    if options.as_json:
        print(json.dumps(result, allow_nan=False))
        return
    console = Console(markup=False, highlight=False)
    for part in for_people:
        console.print(part, soft_wrap=isinstance(part, str))


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` behind a progress bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    yield from track(items, label, total, console=console, transient=True, disable=not console.is_terminal)
