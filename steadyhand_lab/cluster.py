"""Runs tasks on a Dask cluster.

Each thread of a worker hands its tasks to a process of its own, which is new for every job. So no
task shares a thread's state with another, or finds weights or code that an earlier job loaded.
"""

import logging
import multiprocessing
import os
import pickle
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
import dask
import distributed
from joblib.externals.loky import ProcessPoolExecutor

from steadyhand_base.errors import InputError, SteadyhandError

PATIENCE = 10
"""Seconds to wait for the scheduler's answer."""
WORKER_PATIENCE = 120
"""Seconds to wait while the cluster has no worker."""
IDLE = 20
"""Seconds after which a job's process ends if no task has come."""
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)

_thread = threading.local()


def on_cluster(function: Callable[[Any], Any], tasks: Sequence[Any], address: str) -> Iterator[Any]:
    """Dask runs a lost worker's tasks again elsewhere. Everything travels pickled, and the function once."""
    with _connected(address) as client:
        job = client.submit(
            tuple, (uuid.uuid4().hex, os.fspath(Path.cwd()), cloudpickle.dumps(function)), pure=False
        )
        waiting = deque(
            client.map(_hand_on, list(map(cloudpickle.dumps, tasks)), job=job, pure=False, retries=1)
        )
        while waiting:
            yield pickle.loads(_result(client, waiting.popleft()))


@contextmanager
def _connected(address: str) -> Iterator[distributed.Client]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Every failure is raised as well.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f'scheduler is "{address}", and no Dask scheduler answers there: {error}'
            ) from None
        with client:
            try:
                yield client
            except distributed.KilledWorker:
                raise SteadyhandError("one task killed several workers in turn. See their logs.") from None
            except CancelledError:
                raise SteadyhandError(
                    f"the scheduler at {address} went away, or cancelled the job."
                ) from None


def _result(client: distributed.Client, future: distributed.Future) -> bytes:
    while True:
        with suppress(TimeoutError):
            return future.result(PATIENCE)
        try:
            client.wait_for_workers(1, WORKER_PATIENCE)
        except TimeoutError:
            raise SteadyhandError(f"the cluster has had no worker for {WORKER_PATIENCE} s.") from None


def _hand_on(task: bytes, job: tuple[str, str, bytes]) -> bytes:
    name, folder, function = job
    if getattr(_thread, "job", None) != name:
        multiprocessing.current_process().daemon = (
            False  # Dask's workers are daemons, which may have no children.
        )
        _thread.job, _thread.process = name, ProcessPoolExecutor(1, timeout=IDLE, env=ONE_THREAD)
    try:
        return _thread.process.submit(_run, folder, function, task).result()
    except BrokenExecutor:
        _thread.job = None
        raise


def _run(folder: str, function: bytes, task: bytes) -> bytes:
    """A relative path means what it means to the user. Without their folder, it names no other file."""
    os.chdir(folder if Path(folder).is_dir() else os.sep)
    return cloudpickle.dumps(_unpickled(function)(pickle.loads(task)))


_unpickled = lru_cache(maxsize=1)(pickle.loads)
