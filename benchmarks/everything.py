"""Times every command, graph and library call on a small input and on one ten times larger.

A command or a graph is timed whole, in a new process. A call is timed without its imports and set-up. The
exit status is 1 if a row fails, or if its time or memory grows faster than its input.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile

from benchmarks.jobs import JOBS, Job
from benchmarks.measuring import Cost, measure

LARGER = 10
NOISE = 1.3
"""One timing of a call can be off by this factor on a shared machine."""
HEADER = "Job", "Small input", "Small [s]", "×10 [s]", "Growth", "CPU, ×10 [s]", "Small [MB]", "×10 [MB]"
_WIDTHS = max(len(job.name) for job in JOBS), 17, *map(len, HEADER[2:])


def cost(job: Job, size: int) -> Cost:
    whole = measure(*job.words(size))
    return whole._replace(seconds=float(whole.printed)) if job.times_itself else whole


def run(job: Job, scale: int) -> bool:
    """Prints its row, and says whether it grew no faster than its input."""
    size = scale * job.small
    small = cost(job, size)
    if not job.unit:
        show(job.name, "", f"{small.seconds:.2f}", "", "", "", f"{small.megabytes:.0f}", "")
        return True
    large = cost(job, LARGER * size)
    growth = large.seconds / small.seconds
    times = f"{small.seconds:.2f}", f"{large.seconds:.2f}", f"{growth:.1f}", f"{large.cpu_seconds:.1f}"
    show(
        job.name,
        f"{size:,} {job.unit.removesuffix('s') if size == 1 else job.unit}",
        *times,
        f"{small.megabytes:.0f}",
        f"{large.megabytes:.0f}",
    )
    return growth <= NOISE * LARGER and large.megabytes <= LARGER * small.megabytes


def show(*cells: str) -> None:
    print("|", " | ".join(map(str.ljust, cells, _WIDTHS)), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="run only the rows whose names start with one of these")
    parser.add_argument("--scale", type=int, default=1, help="multiply both sizes by this")
    parser.add_argument("--list", action="store_true", help="name the rows, and run none")
    options = parser.parse_args()
    for start in options.rows:
        if not any(job.name.startswith(start) for job in JOBS):
            parser.error(f'no row starts with "{start}". See --list.')
    jobs = [job for job in JOBS if job.name.startswith(tuple(options.rows) or "")]
    if options.list:
        print(*(job.name for job in jobs), sep="\n")
        return 0
    show(*HEADER)
    show(*("-" * width for width in _WIDTHS))
    faults = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for job in jobs:
            try:
                if not run(job, options.scale):
                    faults.append(f"{job.name} grows faster than its input.")
            except subprocess.CalledProcessError as error:
                faults.append(f"{job.name} failed: {error.stderr.strip()[-500:]}")
    print(*faults, sep="\n", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
