"""A graph as data. The launch files and the command line both start what is described here."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from steadyhand_base.discovery import discovery_environment
from steadyhand_base.parameters import to_parameters
from steadyhand_base.settings import Settings

RUN_FORMAT = "steadyhand.run/1"
SETTINGS_TOPIC = "/run_settings"
RECORDING_TOPIC = "/recording"

DIES_WITH_PARENT = ("setpriv", "--pdeathsig", "TERM")
"""Goes before each node's command, so that not even SIGKILL to the starter leaves a node behind."""


@dataclass(frozen=True)
class Process:
    """One node, in a process of its own."""

    executable: str
    parameters: Settings | Mapping[str, Any] = field(default_factory=dict)
    namespace: str = ""
    package: str = "steadyhand"
    remappings: Mapping[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    leads: bool = False
    """It is a `Conductor`: the graph ends when it does."""
    optional: bool = False
    """The graph goes on without it, as when the user closes rviz."""
    stop_seconds: float = 2.2
    """From the command line's SIGTERM to its SIGKILL."""

    @property
    def name(self) -> str:
        return self.executable.removesuffix("_node")

    @property
    def label(self) -> str:
        return f"{self.namespace}/{self.name}".strip("/")


@dataclass(frozen=True)
class Graph:
    name: str
    processes: tuple[Process, ...]
    topics: tuple[str, ...] = ()
    """What a recording holds, by full name. The run starts once each has a publisher."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Stored in the bag, as JSON."""
    discovery: str | None = None
    joins: bool = False
    """It works with the user's own nodes, so it stays in their ROS domain."""

    def plus(self, *processes: Process, topics: Iterable[str] = ()) -> "Graph":
        return replace(self, processes=self.processes + processes, topics=(*self.topics, *topics))

    def placed(self, folder: Path | None, record: bool) -> tuple[Process, ...]:
        """The processes of one run that writes to `folder`, with a recorder if asked for."""
        if folder is None:
            return self.processes
        about = json.dumps({"format": RUN_FORMAT, "graph": self.name, "settings": self.settings})
        run = {"folder": str(folder.resolve()), "about": about, "record": record}
        processes = tuple(
            replace(each, parameters=to_parameters(each.parameters) | run) if each.leads else each
            for each in self.processes
        )
        if not record:
            return processes
        topics = [SETTINGS_TOPIC] * any(each.leads for each in processes) + list(self.topics)
        bag = {"bag": str(folder.resolve() / "bag"), "about": about, "topics": topics}
        return (Process("recorder_node", bag, stop_seconds=10.0), *processes)

    def environment(self) -> dict[str, str]:
        """What each process gets on top of the starter's environment."""
        # A node does small sums. Pools of threads that spin between them would starve its neighbours.
        threads = {name: os.environ.get(name, "1") for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
        return discovery_environment(self.discovery) | threads
