"""Runs tasks on a Dask cluster.

Each thread of a worker hands its tasks to a process of its own, which is new for every job. So no
task shares a thread's state with another, or finds weights or code that an earlier job loaded.
"""

import hashlib
import logging
import multiprocessing
import os
import pickle
import socket
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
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
JOBS_AT_ONCE = 8
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
PACKAGES = (
    "steadyhand_base",
    "bench_arm",
    "chunk_policy",
    "tracker_controller",
    "glass_planner",
    "steadyhand_lab",
)

_thread = threading.local()


@dataclass(frozen=True)
class _Job:
    name: str
    folder: Path
    edition: str
    function: bytes


def on_cluster(function: Callable[[Any], Any], tasks: Sequence[Any], address: str) -> Iterator[Any]:
    """Dask runs a lost worker's tasks again elsewhere. Everything travels pickled, and the function once."""
    with _connected(address) as client:
        # As a task's result, it can be made again if the workers that hold it are lost.
        job = client.submit(_Job, uuid.uuid4().hex, Path.cwd(), _edition(), cloudpickle.dumps(function))
        waiting = deque(
            client.map(_hand_on, [*map(cloudpickle.dumps, tasks)], job=job, pure=False, retries=1)
        )
        while waiting:
            _wait(client, waiting[0])
            yield pickle.loads(waiting.popleft().result())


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


def _wait(client: distributed.Client, future: distributed.Future) -> None:
    while True:
        with suppress(TimeoutError):
            future.exception(PATIENCE)  # Unlike `result`, it doesn't raise a task's own TimeoutError.
            return
        try:
            client.wait_for_workers(1, WORKER_PATIENCE)
        except TimeoutError:
            raise SteadyhandError(f"the cluster has had no worker for {WORKER_PATIENCE} s.") from None


def _edition() -> str:
    """A digest of this install's source and shipped weights."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        for path in sorted(Path(str(files(package))).rglob("*")):
            if path.suffix in (".py", ".safetensors"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _hand_on(task: bytes, job: _Job) -> bytes:
    if not hasattr(_thread, "process_of"):
        multiprocessing.current_process().daemon = False  # A daemon may have no children.
        _thread.process_of = lru_cache(JOBS_AT_ONCE)(
            lambda _: ProcessPoolExecutor(1, timeout=IDLE, env=ONE_THREAD)
        )
    try:
        return _thread.process_of(job.name).submit(_run, job, task).result()
    except BrokenExecutor:
        _thread.process_of.cache_clear()
        raise


def _run(job: _Job, task: bytes) -> bytes:
    return cloudpickle.dumps(_begun(job)(pickle.loads(task)))


@lru_cache(maxsize=1)
def _begun(job: _Job) -> Callable[[Any], Any]:
    """A relative path means what it means to the user. Without their folder, it names no other file."""
    if _edition() != job.edition:
        raise SteadyhandError(
            f"the worker on {socket.gethostname()} has another Steadyhand. Install the same."
        )
    os.chdir(job.folder if job.folder.is_dir() else os.sep)
    return pickle.loads(job.function)
