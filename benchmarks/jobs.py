"""The rows of `everything.py`: each command, graph and library call, with what makes its input larger."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import inputs
from benchmarks.measuring import STEADYHAND
from steadyhand_base.chunk import KINDS

ROOT = Path(__file__).parents[1]
CALLS = sys.executable, ROOT / "benchmarks" / "calls.py"
_OWN_POLICY = f"{ROOT}/examples/own_policy.py:Slalom"
_SIMULATED = "--config", ROOT / "config" / "tracker.yaml", "--simulated", "--sway", 0.1, "--record"

Words = Callable[[int], Sequence[object]]


@dataclass(frozen=True)
class Job:
    name: str
    unit: str
    """What its size counts. Empty if it has one size only."""
    small: int
    words: Words
    """From a size to the command line, having made any input."""
    times_itself: bool = False


def _command(name: str, small: int, unit: str, words: Words) -> Job:
    return Job(name, unit, small, lambda size: (*STEADYHAND, *words(size)))


def _sweep(name: str, small: int, unit: str, settings: Callable[[int], dict[str, object]]) -> Job:
    return _command(name, small, unit, lambda size: ("sweep", inputs.sweep(**settings(size))))


def _clear(name: str, small: int, *flags: str) -> Job:
    return _command(name, small, "tables", lambda tables: ("clear", *_numbers(tables), *flags))


def _call(name: str, small: int, unit: str, function: str, rest: Words = lambda _: ()) -> Job:
    return Job(f"call: {name}", unit, small, lambda size: (*CALLS, function, size, *rest(size)), True)


def _on_cluster(name: str, small: int, unit: str, words: Words) -> Job:
    return Job(f"cluster: {name}", unit, small, lambda size: (*CALLS, "on_cluster", size, *words(size)), True)


def _numbers(tables: int) -> tuple[str, str]:
    return "--numbers", f"0-{tables - 1}"


def _course_graph(runs: int) -> tuple[object, ...]:
    return "compare", "--runs", runs


def _cell_graph(tables: int) -> tuple[object, ...]:
    return "clear", "--engine", "ros", "--jaw", "absolute", *_numbers(tables)


def _export(layouts: int) -> tuple[object, ...]:
    return "export", "--layouts", layouts


def _train_planner(thousandths: int) -> tuple[object, ...]:
    return "train", "planner", "--scale", thousandths / 1000


def _pair(name: str, small: int, unit: str, words: Words, out: str) -> tuple[Job, Callable[[int], Path]]:
    """A command's row, and the way to its output for the rows that read it."""
    job = _command(name, small, unit, lambda size: (*words(size), "--out", out.format(size)))
    return job, lambda size: inputs.made_by(out.format(size), *words(size))


_COURSE, _course_bag = _pair("graph: compare", 3, "runs", _course_graph, "course-{}")
_CELL, _cell_bag = _pair("graph: clear, carried jaw", 1, "tables", _cell_graph, "cell-{}")
_TO_CSV, _demonstrations = _pair("export, CSV", 20, "layouts", _export, "shown-{}.csv")
_TO_LEROBOT, _data_set = _pair("export, LeRobot", 20, "layouts", _export, "shown-{}")
_TRAINING, _trained = _pair("train planner", 2, "‰ of a full one", _train_planner, "planner-{}")

JOBS = (
    Job("--help", "", 1, lambda _: (ROOT / "run", "--help")),
    Job("clear --help", "", 1, lambda _: (ROOT / "run", "clear", "--help")),
    _sweep("sweep", 24, "cells", lambda n: {"kind": KINDS, "chunk": list(range(1, n // 3 + 1))}),
    _sweep("sweep, one setting", 20_000, "runs", lambda n: {"runs": n}),
    _sweep("sweep, a faster course", 100, "Hz", lambda n: {"course": {"rate": n}, "chunk": n}),
    _sweep("sweep, learned policy", 2000, "runs", lambda n: {"policy": "learned", "runs": n}),
    _sweep("sweep, own policy", 20, "runs", lambda n: {"policy": _OWN_POLICY, "runs": n}),
    _command("compare", 2000, "runs", lambda n: ("compare", "--engine", "batch", "--runs", n)),
    _command("reproduce", 200, "runs", lambda n: ("reproduce", "--runs", n)),
    _command("tune, CSV", 1, "minutes", lambda n: ("tune", inputs.log("csv", n))),
    _command("tune, MCAP", 1, "minutes", lambda n: ("tune", inputs.log("mcap", n))),
    _TO_CSV,
    _TO_LEROBOT,
    _sweep("sweep, copying a log", 20, "layouts", lambda n: {"policy": str(_demonstrations(n))}),
    _command("train policy", 400, "updates", lambda n: ("train", "policy", "--updates", n)),
    _command(
        "layouts",
        20,
        "unseen",
        lambda n: ("layouts", "--seen", 8, "--trainings", 1, "--updates", 100, "--unseen", n),
    ),
    _clear("clear", 3),
    _clear("clear, carried jaw", 2, "--jaw", "absolute"),
    _clear("clear, reference", 1, "--planner", "reference"),
    _clear("clear, tdmpc2", 1, "--planner", "tdmpc2"),
    _clear("clear, nudge", 2, "--planner", "nudge"),
    _command(
        "push",
        20,
        "pushes",
        lambda n: ("push", *_numbers(n // inputs.PUSHES_A_TABLE), "--pushes", inputs.pushes(n)),
    ),
    _TRAINING,
    _command(
        "train tdmpc2",
        1,
        "‰ of a full one",
        lambda n: ("train", "tdmpc2", "--scale", n / 1000, "--data", _trained(2), "--out", f"tdmpc2-{n}"),
    ),
    _on_cluster("sweep", 20_000, "runs", lambda n: ("sweep", inputs.sweep(runs=n))),
    _on_cluster("clear", 2, "tables", lambda n: ("clear", *_numbers(n))),
    _command("graph: demo", 1, "", lambda _: ["demo"]),
    _COURSE,
    _command("graph: compare, composed", 3, "runs", lambda n: (*_course_graph(n), "--composed")),
    _CELL,
    _command("graph: track", 1, "seconds", lambda n: ("track", *_SIMULATED, "--seconds", n)),
    _command("replay, course", 3, "runs", lambda n: ("replay", _course_bag(n))),
    _command("replay, cell", 1, "tables", lambda n: ("replay", _cell_bag(n))),
    _call("stiffness_ceiling", 1000, "calls", "formulas"),
    _call("expand", 1000, "cells", "expand"),
    _call("run_trials, predictive", 5000, "runs", "run_trials"),
    _call("explore's curves", 200, "runs", "curves"),
    _call("Tracker.step", 10_000, "ticks", "tracker"),
    _call("infer, nearest", 2000, "chunks", "infer", lambda _: ["nearest"]),
    _call("infer, learned", 1000, "chunks", "infer", lambda _: ["learned"]),
    _call("Course-v0", 1000, "steps", "environment", lambda _: ["Course-v0"]),
    _call("Glasses-v0", 20, "steps", "environment", lambda _: ["Glasses-v0"]),
    _call("numbered_table", 50, "tables", "numbered_table"),
    _call("read_tables", 50, "tables", "read_tables", lambda n: [inputs.tables(n)]),
    _call("read_log, CSV", 1, "minutes", "read_log", lambda n: [inputs.log("csv", n)]),
    _call("read_log, MCAP", 1, "minutes", "read_log", lambda n: [inputs.log("mcap", n)]),
    _call("read_log, LeRobot", 20, "layouts", "read_log", lambda n: [_data_set(n)]),
)
