"""Finds the command, runs it, and turns its failures into one line and an exit status.

A command is a module with an `Options` model and `run(options)`. Only the chosen one is imported.
"""

import atexit
import gc
import importlib
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from steadyhand_base.errors import InputError, SteadyhandError

DEFAULT = "demo"
COMMANDS = {
    "demo": "compare the three kinds of chunk and clear one table, over ROS 2 (the default)",
    "compare": "run velocity, relative and absolute chunks side by side",
    "sweep": "run a file of arm settings on the batch engine",
    "reproduce": "run every experiment of the arm bench, and write a report",
    "explore": "serve a page with the arm bench's knobs",
    "tune": "fit an arm's delay, lag and gain from its log, and advise settings",
    "track": "run the tracker for a real arm, or for a simulated six-joint one",
    "clear": "push crowded glasses apart and rack them",
    "push": "make listed pushes in the simulated cell",
    "train planner": "collect pushes and train a planner's model",
    "train tdmpc2": "train TorchRL's TD-MPC2 on the default planner's pushes",
    "train policy": "train a chunk policy from demonstrations",
    "layouts": "measure success on new layouts against the number that a policy has seen",
    "export": "write demonstrations as a LeRobot data set or CSV",
    "replay": "score a recorded run again, and draw it",
}


class Stopped(KeyboardInterrupt):
    """SIGTERM, raised so that it unwinds as Ctrl-C does."""


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] in (["-h"], ["--help"], ["help"]) or words in (["train", "-h"], ["train", "--help"]):
        print(_overview())
        return 0
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs inherit it ignored.
    signal.signal(signal.SIGTERM, _stop)
    _spare_the_libraries()
    try:
        _run(words if words and not words[0].startswith("-") else [DEFAULT, *words])
    except SteadyhandError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        return _fail(str(error), 1)
    except MemoryError:
        return _fail("out of memory.", 1)
    except KeyboardInterrupt as stop:
        return _fail("stopped by SIGTERM." if isinstance(stop, Stopped) else "stopped by Ctrl-C.", 1)
    return 0


def _run(words: list[str]) -> None:
    from steadyhand_lab.cli.flags import parse_flags

    for name, summary in COMMANDS.items():
        length = len(name.split())
        if words[:length] == name.split():
            command = importlib.import_module(f"steadyhand_lab.cli.{name.replace(' ', '_')}")
            command.run(parse_flags(command.Options, words[length:], name, summary))
            return
    raise InputError(f'"{" ".join(words[:2])}" is not a command. Choose from: {", ".join(COMMANDS)}.')


def _spare_the_libraries() -> None:
    """Searching the objects of torch, Numba and Matplotlib for garbage took a third of a small command.

    Full collections become ten times rarer, and there is none at the exit.
    """
    gc.set_threshold(*gc.get_threshold()[:2], 100)
    atexit.register(gc.freeze)


def _overview() -> str:
    rows = "\n".join(f"  {name:<15}{summary}" for name, summary in COMMANDS.items())
    return f"usage: steadyhand [COMMAND] [FLAGS]\n\n{rows}\n\nEach command has its own --help."


def _stop(_signal: int, _frame: FrameType | None) -> None:
    raise Stopped


def _fail(message: str, status: int) -> int:
    print("error:", " ".join(message.split()), file=sys.stderr)
    return status
