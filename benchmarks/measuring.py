"""What a process costs, together with those that it starts. Linux only."""

import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STEADYHAND = sys.executable, "-m", "steadyhand_lab"
_SAMPLE_PERIOD = 0.01  # [s]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peaks of all the processes that were alive at one time, added up. Shared pages count in each."""
    printed: str


def measure(*words: object) -> Cost:
    """Run a command to its end. If it fails, the `CalledProcessError` has its standard error."""
    command, peaks, ended = list(map(str, words)), [0], threading.Event()

    def sample(root: int) -> None:
        # `ru_maxrss` won't do: it is of one process, and starts from this one's size.
        before: set[int] = set()
        while not ended.wait(_SAMPLE_PERIOD):
            family = _family(root)  # Until a new process loads its program, it shows its parent's memory.
            peaks.append(sum(map(_peak_kilobytes, family & before)))
            before = family

    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        used, began = _children_cpu(), time.perf_counter()
        with subprocess.Popen(command, stdout=out, stderr=errors) as process:
            threading.Thread(target=sample, args=[process.pid], daemon=True).start()
        seconds = time.perf_counter() - began
        ended.set()
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command, stderr=errors.read())
        return Cost(seconds, _children_cpu() - used, max(peaks) / 1024, out.read())


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _family(pid: int) -> set[int]:
    family = {pid}
    with suppress(OSError):  # It has just ended.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            family.update(*(_family(int(child)) for child in (thread / "children").read_text().split()))
    return family


def _peak_kilobytes(pid: int) -> int:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1])
    return 0
