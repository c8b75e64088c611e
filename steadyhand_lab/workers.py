"""Spreads independent tasks over processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def spread(function: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Iterator[Result]:
    """`function` of each task, in the tasks' order, as the results come in. Each worker has one thread."""
    if min(workers, len(tasks)) <= 1:
        yield from map(function, tasks)
        return
    import joblib

    with joblib.parallel_config("loky", inner_max_num_threads=1):
        parallel = joblib.Parallel(min(workers, len(tasks)), return_as="generator")
        yield from parallel(map(joblib.delayed(function), tasks))
