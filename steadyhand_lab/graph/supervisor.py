"""Starts a graph as child processes, watches them, and leaves none behind."""

import importlib.util
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.parameters import to_parameters
from steadyhand_lab.graph.description import DIES_WITH_PARENT, Graph, Process
from steadyhand_lab.graph.domains import reserved_domain, users_domain

POLL_SECONDS = 0.05
FULL_BYTES = 2**20
NO_ROS = (
    "this needs ROS 2 with the steadyhand package built. Use ./run in a checkout, which sets both up, "
    "or source a Jazzy workspace that holds it. `--engine batch` needs neither."
)


@dataclass
class Run:
    """A graph that has been started."""

    domain: int
    folder: Path
    environment: dict[str, str]
    children: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)
    processes: dict[str, Process] = field(default_factory=dict)

    def log(self, label: str) -> Path:
        return self.folder / "logs" / f"{label.replace('/', '.')}.log"

    def start(self, process: Process) -> None:
        self.processes[process.label] = process
        with self.log(process.label).open("wb") as log:
            self.children[process.label] = subprocess.Popen(
                command_line(process),
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if process.leads else log,
                stderr=log,
                bufsize=0,
                start_new_session=True,  # Ctrl-C reaches only the supervisor, which stops them all
            )

    def check(self) -> None:
        """Raise if a node that the graph needs has ended."""
        for label, child in self.children.items():
            process, status = self.processes[label], child.poll()
            if status is not None and not process.optional and not (process.leads and status == 0):
                raise self._failure(label, status)

    def follow(self) -> Iterator[str]:
        """Yield each line that the conductor prints, until it has finished."""
        leader = next(child for label, child in self.children.items() if self.processes[label].leads)
        assert leader.stdout
        while True:
            self.check()
            if select.select([leader.stdout], [], [], POLL_SECONDS)[0]:
                if not (line := leader.stdout.readline()):
                    break
                yield line.decode(errors="replace").rstrip()
        leader.wait()
        self.check()

    def relay(self, seconds: float) -> Iterator[str]:
        """Yield what the nodes log, for this long."""
        deadline = time.monotonic() + seconds
        with ExitStack() as stack:
            logs = [stack.enter_context(self.log(label).open(errors="replace")) for label in self.children]
            while time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
                self.check()
                yield from (line for log in logs for line in log if not line.startswith("error: "))

    def stop(self) -> None:
        # A second Ctrl-C must not cut this short.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            for child in self.children.values():
                child.terminate()
            asked = time.monotonic()
            for label, child in self.children.items():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(max(0.0, asked + self.processes[label].stop_seconds - time.monotonic()))
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)  # with anything that it started
                child.wait()
                if child.stdout:
                    child.stdout.close()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _failure(self, label: str, status: int) -> SteadyhandError:
        lines = self.log(label).read_text(errors="replace").strip().splitlines()
        if said := [line.removeprefix("error: ") for line in lines if line.startswith("error: ")]:
            return (InputError if status == 2 else SteadyhandError)(f"{label}: {said[-1]}")
        if status >= 0 and shutil.disk_usage(self.folder).free < FULL_BYTES:  # Its log could not say so.
            return SteadyhandError(f"the {label} node ended, and the disk that holds {self.folder} is full.")
        if status < 0:
            how = f"was killed by {signal.Signals(-status).name}"
        else:
            how = f"failed with {lines[-1].rstrip('.')}" if status and lines else "was stopped"
        return SteadyhandError(f"the {label} node {how}. Its log is {self.log(label)}")


@contextmanager
def started(graph: Graph, folder: Path, record: bool = False) -> Iterator[Run]:
    """Run `graph` until the block ends. Logs and the bag go under `folder`."""
    if not all(importlib.util.find_spec(name) for name in ("rclpy", "ament_index_python", "steadyhand")):
        raise SteadyhandError(NO_ROS)
    place = nullcontext(users_domain() or 0) if graph.joins else reserved_domain()
    with place as domain, ExitStack() as stack:
        run = Run(domain, folder, os.environ | graph.environment() | {"ROS_DOMAIN_ID": str(domain)})
        stack.callback(run.stop)
        (folder / "logs").mkdir(parents=True, exist_ok=True)
        for process in graph.placed(folder, record):
            run.start(process)
        print(f"{graph.name}: {len(run.children)} nodes on ROS_DOMAIN_ID={run.domain}", file=sys.stderr)
        yield run


def run_graph(graph: Graph, folder: Path, record: bool = True) -> Iterator[str]:
    """Run `graph` to its end, and yield each line that its conductor prints."""
    with started(graph, folder, record) as run:
        yield from run.follow()


def command_line(process: Process) -> list[str]:
    from ament_index_python import PackageNotFoundError, get_package_prefix

    try:
        program = Path(get_package_prefix(process.package), "lib", process.package, process.executable)
    except (PackageNotFoundError, OSError):
        raise SteadyhandError(f"the ROS package {process.package} is not installed.") from None
    words = [*DIES_WITH_PARENT, *[sys.executable] * (process.package == "steadyhand"), str(program)]
    words += [*process.arguments, "--ros-args", "--disable-external-lib-logs"]
    names = {"__node": process.name, "__ns": f"/{process.namespace.strip('/')}", **process.remappings}
    for old, new in names.items():
        words += ["-r", f"{old}:={new}"]
    for name, value in to_parameters(process.parameters).items():
        words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    return words
