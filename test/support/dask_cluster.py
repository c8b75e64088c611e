"""A Dask scheduler and its workers on loopback, started as docs/cluster.md says."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import distributed

ROOT = Path(__file__).parents[2]
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask_cluster(workers, threads=1):
    """Yields a client of it. The workers run in another folder than the caller's."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        found_in = "--scheduler-file", str(folder / "scheduler.json")
        path = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])
        for words in (("scheduler", "--port", "0"), ("worker", "--nworkers", workers, "--nthreads", threads)):
            command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK, *found_in]
            started = subprocess.Popen(
                command, cwd=folder, env=os.environ | {"PYTHONPATH": path}, stderr=subprocess.DEVNULL
            )
            stack.enter_context(started)
            stack.callback(started.terminate)
        client = stack.enter_context(distributed.Client(scheduler_file=found_in[1], set_as_default=False))
        client.wait_for_workers(workers)
        yield client
