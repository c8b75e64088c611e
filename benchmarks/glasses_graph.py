"""The glass cell over ROS against the batch engine on the same tables, then replay and the demonstration.

A graph's time for its pushes runs from the end of its first table to the end of its last, and so leaves
out start-up. The commands are timed whole, from a fresh process.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from steadyhand_lab.experiments.clearing import ClearSettings, clear_one
from steadyhand_lab.graph.glasses import glasses_graph
from steadyhand_lab.graph.supervisor import run_graph
from steadyhand_lab.table_files import TableSource

FIRST, LAST = 0, 4


def milliseconds_a_push(jaw: str, folder: Path) -> None:
    settings = ClearSettings.parse({"jaw": jaw})
    clear_one(settings, FIRST)
    start = time.perf_counter()
    pushes = sum(len(clear_one(settings, number).misses) for number in range(FIRST + 1, LAST + 1))
    batch = time.perf_counter() - start
    graph = glasses_graph(settings, TableSource.parse({"numbers": f"{FIRST}-{LAST}"}))
    ends = [time.perf_counter() for _ in run_graph(graph, folder)]
    over_ros = ends[-1] - ends[0]
    print(
        f"{jaw} jaw, {pushes} pushes, with looks, takes and thinking: {1000 * batch / pushes:.0f} ms a push"
        f" in batch, {1000 * over_ros / pushes:.0f} ms over ROS and recorded ({over_ros / batch:.1f} times)"
    )


def seconds(label: str, *words: object) -> None:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "steadyhand_lab", *map(str, words)], stdout=subprocess.DEVNULL, check=True
    )
    print(f"{label}: {time.perf_counter() - start:.1f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for jaw in ("ideal", "absolute"):
            milliseconds_a_push(jaw, folder / jaw)
        replay = "replay", folder / "absolute", "--out", folder
        seconds(f"replay of those {LAST - FIRST + 1} tables", *replay, "--no-animate")
        seconds("the same, with the animation", *replay)
        seconds("the demonstration", "demo", "--out", folder)


if __name__ == "__main__":
    main()
