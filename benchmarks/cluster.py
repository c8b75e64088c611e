"""Times collecting pushes with one worker and with two, here and on a Dask cluster, and what a task costs.

python benchmarks/cluster.py [SHARDS]
"""

import sys
import tempfile
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from steadyhand_lab.training.lines import anywhere, collect_shard
from steadyhand_lab.training.workshop import Rows, Workshop
from steadyhand_lab.workers import spread

sys.path.append(str(Path(__file__).parents[1] / "test" / "support"))
from dask_cluster import dask_cluster

EMPTY_TASKS = 500


def quietly(items: Iterable[Any], *_: object) -> Iterable[Any]:
    return items


def collect(shards: int, workers: int, scheduler: str | None = None) -> tuple[float, Rows]:
    """Seconds, with the start of the processes and the writing of the files."""
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder), "default", 0, 1.0, workers, quietly, scheduler)
        began = time.perf_counter()
        rows = workshop.collect("random-lines", partial(collect_shard, anywhere), shards)
        return time.perf_counter() - began, rows


def cost_a_task(client: Any, rows: Rows) -> tuple[float, float]:
    """Processor seconds of the scheduler and of this process, for a task that only returns `rows`."""
    scheduler = psutil.Process(client.run_on_scheduler(lambda: psutil.Process().pid))
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder), "default", 0, 1.0, 1, quietly, client.scheduler.address)
        before = sum(scheduler.cpu_times()[:2]), time.process_time()
        workshop.collect("empty", lambda _: rows, EMPTY_TASKS)
        after = sum(scheduler.cpu_times()[:2]), time.process_time()
    return (after[0] - before[0]) / EMPTY_TASKS, (after[1] - before[1]) / EMPTY_TASKS


def main(shards: int = 70) -> None:
    one, expected = collect(shards, 1)
    print(f"{len(expected['kind']):,} pushes in {shards} shards, {one / shards:.2f} s a shard")
    print(f"here, 1 worker: {one:.1f} s", flush=True)
    two, rows = collect(shards, 2)
    np.testing.assert_equal(rows, expected)
    print(f"here, 2 workers: {two:.1f} s, {one / two:.2f} times as fast", flush=True)
    with dask_cluster(2) as client:
        two, rows = collect(shards, 1, client.scheduler.address)
        np.testing.assert_equal(rows, expected)
        print(f"Dask, 2 workers: {two:.1f} s, {one / two:.2f} times as fast", flush=True)
        began = time.perf_counter()
        list(spread(abs, [0, 1], 1, client.scheduler.address))
        print(f"a job that does nothing: {time.perf_counter() - began:.2f} s")
        costs = cost_a_task(client, {name: column[: len(column) // shards] for name, column in rows.items()})
    print(f"a task costs the scheduler {1000 * costs[0]:.1f} ms and the command {1000 * costs[1]:.1f} ms")
    print(f"so they could feed about {one / shards / max(costs):,.0f} workers")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
