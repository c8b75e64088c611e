"""What every command shares: its common flags, and how its result is printed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field
from rich.console import Console, RenderableType

from steadyhand_base.settings import Settings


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


def show(options: CommonOptions, result: Mapping[str, Any], *for_people: RenderableType) -> None:
    """Print `result` under --json, and the tables and lines otherwise."""
    if options.as_json:
        print(json.dumps(result, allow_nan=False))
        return
    console = Console(markup=False, highlight=False)
    for part in for_people:
        console.print(part, soft_wrap=isinstance(part, str))
