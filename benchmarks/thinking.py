"""Times the planners' thinking on one thread: python benchmarks/thinking.py [NUMBERS]

The yardstick is 150,000 rows through a 34-256-256-256-14 SiLU network in eager float32 torch,
300 rows a call.
"""

import statistics
import sys
import time

import torch
from torch import nn

from steadyhand_lab.experiments.clearing import ClearSettings, clear_tables, summary
from steadyhand_lab.table_files import PUBLIC_TEST, parse_numbers


def yardstick() -> float:
    hidden = (nn.Linear(256, 256), nn.SiLU(), nn.Linear(256, 256), nn.SiLU())
    network = nn.Sequential(nn.Linear(34, 256), nn.SiLU(), *hidden, nn.Linear(256, 14))
    rows = torch.randn(300, 34)
    began = time.perf_counter()
    with torch.inference_mode():
        for _ in range(500):
            network(rows)
    return time.perf_counter() - began


def main() -> None:
    torch.set_num_threads(1)
    numbers = parse_numbers(sys.argv[1] if sys.argv[1:] else PUBLIC_TEST)
    for planner in ("default", "reference", "nudge", "tdmpc2"):
        sticks = [yardstick(), yardstick()]
        card = summary(list(clear_tables(ClearSettings(planner=planner), numbers, workers=1)))
        stick = statistics.median([*sticks, yardstick()])
        push, table = card["seconds_per_push"], card["seconds_per_table"]
        print(
            f"{planner}: {1000 * push:.1f} ms a push (1/{stick / push:.1f} of the yardstick),"
            f" {1000 * table:.0f} ms a table ({table / stick:.2f} of it). Yardstick: {1000 * stick:.0f} ms"
        )


if __name__ == "__main__":
    main()
