"""A user's own policy: any object with `infer(observation)` and `reset()`. Its answers are checked."""

import importlib.machinery
import operator
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from chunk_policy.bins import binned
from chunk_policy.settings import PolicySettings
from steadyhand_base.arrays import Floats
from steadyhand_base.chunk import Chunk
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.policy import Observation

KEYS = ("state", "joints", "posts", "time", "period", "steps", "kind")
"""Of the observation, beside the names of any observed topics."""
_CIRCLE = np.array([[-np.pi], [np.pi]])


class OwnPolicy:
    """Raises `SteadyhandError`, naming the policy, if it raises, hangs, or answers with no usable chunk."""

    def __init__(self, settings: PolicySettings, period: float) -> None:
        if settings.bins and settings.bin_range == "joint":
            raise InputError(f'bin_range is joint, but policy "{settings.policy}" has no known range.')
        self._settings, self._period = settings, period
        self._guest = _guest(settings.policy)

    def infer(self, observation: Observation) -> Chunk:
        kind, (pose,), posts = self._settings.kind, observation.pose, observation.posts
        seen = {
            **(observation.extras or {}),
            "state": pose.copy(),
            "joints": None if observation.joints is None else list(observation.joints),
            "posts": None if posts is None else posts.reshape(-1, 2).copy(),
            "time": observation.stamp,
            "period": self._period,
            "steps": observation.steps,
            "kind": kind,
        }
        answer = self._call("infer", lambda: self._guest.policy.infer(seen))
        values = self._checked(answer, len(pose), observation)[: observation.steps, None]
        if kind == "absolute":
            values = binned(values, self._settings, _CIRCLE)
        return Chunk(kind, values, self._period, observation.stamp, observation.pose)

    def reset(self) -> None:
        self._call("reset", self._guest.policy.reset)

    def _call(self, method: str, call: Callable[[], Any]) -> Any:
        patience = self._settings.policy_timeout
        with redirect_stdout(sys.stderr):  # Standard output is for results.
            outcome = self._guest.submit(call)
            if not wait([outcome], patience).done:
                _guest.cache_clear()
                self._fail(
                    f"hung: {method} gave no answer in {patience:g} s. If it is slow, raise policy_timeout"
                )
        if error := outcome.exception():
            self._fail(f"raised {_described(error)}")
        return outcome.result()

    def _checked(self, answer: Any, joints: int, observation: Observation) -> Floats:
        if isinstance(answer, Mapping):
            if not (keys := [key for key in ("actions", "action") if key in answer]):
                self._fail(f'returned no "actions", but {", ".join(map(repr, answer))[:200] or "nothing"}')
            answer = answer[keys[0]]
        try:
            is_tensor = hasattr(answer, "detach")  # It may be on a GPU, or of a type that NumPy lacks.
            values = np.array(answer.tolist() if is_tensor else answer, dtype=float)
        except (TypeError, ValueError, OverflowError) as error:
            self._fail(f"returned actions that are not an array of numbers: {error}")
        if values.ndim != 2 or not len(values) or values.shape[1] != joints:
            found = "None" if answer is None else f"actions of shape {values.shape}"
            self._fail(f"returned {found}. The shape should be (steps, {joints})")
        for step, joint in np.argwhere(~(np.abs(values) < 1e9)):
            name = observation.joints[joint] if observation.joints else f"joint {joint + 1}"
            value = f"{values[step, joint]:g}".replace("nan", "NaN")
            self._fail(f"returned {value} for {name} at step {step}")
        return values

    def _fail(self, what: str) -> NoReturn:
        raise SteadyhandError(f'policy "{self._settings.policy}" {what}.') from None


class _Guest:
    """The user's object, and the one thread that calls it. As a daemon, it can't keep the program up."""

    def __init__(self, policy: Any) -> None:
        self.policy = policy
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        outcome: Future[Any] = Future()
        self._calls.put((call, outcome))
        return outcome

    def _serve(self) -> None:
        while True:
            call, outcome = self._calls.get()
            try:
                outcome.set_result(call())
            except BaseException as error:
                outcome.set_exception(error)


@cache
def _guest(name: str) -> _Guest:
    """Loaded once a process, as a model may take long to load. A class or a function is called to make it."""
    where, _, attribute = name.rpartition(":")
    is_file = where.endswith(".py")
    if (folder := str(Path(where).resolve().parent if is_file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):
            module = _run_file(Path(where)) if is_file else importlib.import_module(where)
            found = operator.attrgetter(attribute)(module)
            makes_one = isinstance(found, type) or (callable(found) and not hasattr(found, "infer"))
            policy = found() if makes_one else found
    except (Exception, SystemExit) as error:
        raise InputError(f'policy "{name}" can\'t be loaded: {_described(error)}.') from None
    for method in ("infer", "reset"):
        if not callable(getattr(policy, method, None)):
            raise InputError(
                f'policy "{name}" has no {method} method. It needs infer(observation) and reset().'
            )
    return _Guest(policy)


def _run_file(path: Path) -> ModuleType:
    module = ModuleType(f"own_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    importlib.machinery.SourceFileLoader(module.__name__, str(path)).exec_module(module)
    return module


def _described(error: BaseException) -> str:
    """With the innermost line that isn't ours or the importer's."""
    ours = (__file__, importlib.__file__, "<frozen")
    frames = [one for one in traceback.extract_tb(error.__traceback__) if not one.filename.startswith(ours)]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error)[:500]}".removesuffix(": ") + place
