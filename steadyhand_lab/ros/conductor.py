"""The node that leads an experiment. The graph ends when it does."""

from pathlib import Path
from typing import TypeVar

from pydantic import Field
from std_msgs.msg import String

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.actions import until
from steadyhand_base.ros.shell import ShellNode
from steadyhand_base.ros.wire import LATCHED
from steadyhand_base.settings import Settings
from steadyhand_lab.graph.description import RECORDING_TOPIC, SETTINGS_TOPIC


class ConductorSettings(Settings):
    """`Graph.placed` fills these in."""

    folder: Path = Field(description="where results go")
    about: str = Field("{}", description="the run's settings as JSON, published for any recorder")
    record: bool = Field(False, description="wait for the recorder before starting")


Chosen = TypeVar("Chosen", bound=ConductorSettings)


class Conductor(ShellNode[Chosen]):
    def __init__(self, name: str, model: type[Chosen]) -> None:
        super().__init__(name, model)
        self._recording = not self.settings.record
        self._complete = False
        self.create_publisher(String, SETTINGS_TOPIC, LATCHED).publish(String(data=self.settings.about))
        self.create_subscription(String, RECORDING_TOPIC, self._on_recording, LATCHED)
        self.start(self._lead)

    async def conduct(self) -> None:
        """Run the experiment and write its results. Raise `SteadyhandError` if it can't go on."""
        raise NotImplementedError

    def announce(self, line: str) -> None:
        """Tell of one unit of progress. The command line counts these lines, and `ros2 launch` shows them."""
        print(line, flush=True)

    def close(self) -> None:
        if not self._complete:
            self.finish(SteadyhandError("stopped before the experiment was over."))

    def _on_recording(self, _bag: String) -> None:
        self._recording = True

    async def _lead(self) -> None:
        await until(self, lambda: self._recording, "the recorder, or a topic that it waits for,")
        await self.conduct()
        self._complete = True
        self.finish()
