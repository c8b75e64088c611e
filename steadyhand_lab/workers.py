"""Spreads independent tasks over processes: this machine's, or a Dask cluster's."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.extras import require_extra

Task = TypeVar("Task")
Result = TypeVar("Result")


def spread(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int, scheduler: str | None = None
) -> Iterator[Result]:
    """`function` of each task, in the tasks' order, as the results come in. Each worker has one thread.

    With a `scheduler`, its cluster's workers take the place of this machine's. A task may then run twice.
    """
    try:
        if scheduler is not None:
            require_extra("cluster", "distributed")
            from steadyhand_lab.cluster import on_cluster

            yield from on_cluster(function, tasks, scheduler)
        elif min(workers, len(tasks)) > 1:
            import joblib

            with joblib.parallel_config("loky", inner_max_num_threads=1):
                parallel = joblib.Parallel(min(workers, len(tasks)), return_as="generator")
                yield from parallel(map(joblib.delayed(function), tasks))
        else:
            yield from map(function, tasks)
    except BrokenExecutor:
        raise SteadyhandError("a worker process died. It may have run out of memory.") from None
