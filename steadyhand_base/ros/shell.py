"""A node's shell: parameters from a settings model, a fast executor, and an orderly end."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, ClassVar, Generic

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import Executor
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from steadyhand_base.discovery import discovery_environment
from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.parameters import Chosen, from_parameters, to_parameters

STEADY = Clock(clock_type=ClockType.STEADY_TIME)
"""For timers that must run whatever /clock does."""
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
LOOK_SECONDS = 0.1  # Python sees a signal only while a callback runs
SPIN_SECONDS = 3600.0  # EventsExecutor needs a timeout, and leaks a little at each spin
GRACE_SECONDS = 2.0  # for a busy callback to return after a stop signal
CLOSE_SECONDS = 10.0  # from then to the end of the process
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides.")
_PR_SET_PDEATHSIG = 1


class ShellNode(Node, Generic[Chosen]):
    """A node whose parameters are the fields of `model`. Start it with `run_node`.

    A node with a `host` shares that node's process, executor and namespace, and they end together. Its
    parameters are the host's setting of its own name.
    """

    live: ClassVar[frozenset[str]] = frozenset()
    """The settings that may change while the node runs. `retune` hears of each change."""

    def __init__(self, name: str, model: type[Chosen], host: "ShellNode[Any] | None" = None) -> None:
        super().__init__(
            name, namespace=host.get_namespace() if host else None, use_global_arguments=not host
        )
        self.spinner: Executor = host.spinner if host else EventsExecutor()
        self.finished = False
        self.failure: Exception | None = None
        self._host = host
        overrides = self._parameter_overrides.items()
        self._given = {key: given.value for key, given in overrides if not key.startswith(_ROS_OWN)}
        if host:
            self._given = to_parameters(getattr(host.settings, name))
            self.spinner.add_node(self)
        self.settings: Chosen = from_parameters(model, self._given)
        values = to_parameters(self.settings.model_dump(mode="json"))
        for key, value in (dict.fromkeys(self.live) | values).items():
            field = key.split(".")[0]
            descriptor = ParameterDescriptor(
                description=getattr(model.model_fields.get(field), "description", None) or "",
                read_only=field not in self.live,
                dynamic_typing=True,  # so that 20 is as good as 20.0; the model checks the type
            )
            self.declare_parameter(key, value, descriptor, ignore_override=True)
        self.add_on_set_parameters_callback(self._on_parameters)

    def retune(self, settings: Chosen) -> None:
        """Take up changed `live` settings, or raise `InputError` to refuse them."""

    def close(self) -> None:
        """Last words. Called once, however the node ends, while it can still publish."""

    def finish(self, failure: Exception | None = None) -> None:
        """End the process after this callback: with status 0, or with `failure` as its message."""
        self.finished = True
        self.failure = self.failure or failure
        if self._host:
            self._host.finish(failure)

    def start(self, work: Callable[[], Awaitable[None]]) -> None:
        """Run a coroutine once the node spins. If it raises, the node ends."""

        async def guarded() -> None:
            try:
                await work()
            except Exception as error:
                self.finish(error)

        self.spinner.create_task(guarded)

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        changes = {each.name: each.value for each in parameters if not each.name.startswith(_ROS_OWN)}
        try:
            settings = from_parameters(type(self.settings), self._given | changes)
            self.retune(settings)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._given |= changes
        self.settings = settings
        return SetParametersResult(successful=True)


def run_node(make: Callable[[], ShellNode[Any]]) -> int:
    """Spin a node until it finishes, is signalled or loses its parent. Returns the exit status."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    # Fast DDS logs to standard output, where its lines would pass for a conductor's.
    sys.stdout = os.fdopen(os.dup(1), "w", buffering=1, encoding=sys.stdout.encoding)
    os.dup2(2, 1)
    try:
        os.environ.update(discovery_environment())
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        _spin(make())
    except (SteadyhandError, OSError) as error:
        print("error:", " ".join(str(error).split()), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    finally:
        rclpy.try_shutdown()
    return 0


def _spin(node: ShellNode[Any]) -> None:
    def stop(_number: int, _frame: FrameType | None) -> None:
        if not node.finished:
            signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)  # SIGALRM ends the process
        node.finish()

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    over = Future()
    node.create_timer(LOOK_SECONDS, lambda: node.finished and over.set_result(None), clock=STEADY)
    node.spinner.add_node(node)
    gc.freeze()  # a full collection over everything imported would stall a control tick
    try:
        while not node.finished:
            node.spinner.spin_until_future_complete(over, SPIN_SECONDS)
    finally:
        signal.setitimer(signal.ITIMER_REAL, CLOSE_SECONDS)
        node.close()
        node.spinner.shutdown()
        node.destroy_node()
        for number in STOP_SIGNALS:  # Python drops its handlers as it ends, and the status would be lost.
            signal.signal(number, signal.SIG_IGN)
    if node.failure:
        raise node.failure
