"""Runs blocking code on a thread of its own, so that the node goes on hearing messages and cancels."""

import concurrent.futures
import threading
from collections.abc import Awaitable, Callable
from queue import SimpleQueue
from typing import Any, TypeVar

from rclpy.task import Future

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.shell import STEADY, ShellNode

POLL_SECONDS = 0.05
CLOSE_SECONDS = 1.0
_WAKE_SECONDS = 1e-5

Result = TypeVar("Result")


class Worker:
    """One job at a time. The job may publish, but calls services and actions only through `wait`."""

    def __init__(self, node: ShellNode[Any]) -> None:
        self.busy = False
        self._node = node
        self._thread: threading.Thread | None = None
        self._errands: SimpleQueue[Callable[[], object]] = SimpleQueue()
        # EventsExecutor has no guard conditions, but a timer can be restarted from any thread.
        self._wake = node.create_timer(_WAKE_SECONDS, self._run_errands, clock=STEADY)

    async def run(self, job: Callable[[], Result]) -> Result:
        """On the executor: what `job` returns or raises."""
        over = Future()
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()

        def work() -> None:
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
            self._send(lambda: over.set_result(None))

        self.busy, self._thread = True, threading.Thread(target=work, daemon=True)
        self._thread.start()
        await over
        self.busy = False
        return outcome.result()

    def wait(self, call: Callable[[], Awaitable[Result]], meanwhile: Callable[[], None]) -> Result:
        """In the job: run `call` on the executor. `meanwhile` runs now and then, and raises to give up."""
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()

        async def errand() -> None:
            try:
                outcome.set_result(await call())
            except Exception as error:
                outcome.set_exception(error)

        self._send(lambda: self._node.spinner.create_task(errand))
        while not concurrent.futures.wait([outcome], POLL_SECONDS).done:
            self.check()
            meanwhile()
        return outcome.result()

    def check(self) -> None:
        """In the job: raise if the node is ending."""
        if self._node.finished:
            raise SteadyhandError(f"the {self._node.get_name()} node was stopped.")

    def close(self) -> None:
        """Give the job time to notice. Python can't end cleanly while a thread is in a C++ library."""
        if self._thread:
            self._thread.join(CLOSE_SECONDS)

    def _send(self, errand: Callable[[], object]) -> None:
        if not self._node.finished:
            self._errands.put(errand)
            self._wake.reset()

    def _run_errands(self) -> None:
        self._wake.cancel()
        while not self._errands.empty():
            self._errands.get()()
