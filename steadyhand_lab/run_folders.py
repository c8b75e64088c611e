"""Where a run's files go: never among an earlier run's."""

import atexit
import itertools
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from steadyhand_base.errors import InputError


def new_run_folder(out: Path | None, command: str) -> Path:
    """An empty folder: `out` if nothing is in it, else a dated one inside it or under runs/.

    The folders that this makes are removed at the exit if nothing has been put in them.
    """
    try:
        if out is not None:
            _make(out)
            if not any(out.iterdir()):
                return out
        stem = f"{datetime.now():%Y%m%d-%H%M%S}-{command}"
        names = itertools.chain([stem], (f"{stem}-{count}" for count in itertools.count(2)))
        return next(filter(_make, ((out or Path("runs")) / name for name in names)))
    except OSError as error:
        raise InputError(f"out: {error.filename} can't be used as a folder: {error.strerror}.") from None


def _make(folder: Path) -> bool:
    """False if it is there already."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        return False
    atexit.register(_remove_empty, [each.resolve() for each in missing])
    return True


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()
