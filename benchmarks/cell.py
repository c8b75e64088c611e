"""Times a push in the cell against the plain loop, on one core: python benchmarks/cell.py [TABLES PUSHES]

With no files, it makes 3 random pushes on each of 40 tables.
"""

import sys
import time
from pathlib import Path

from bench_arm.cell.conditions import Floor
from benchmarks.plain_push import PlainCell, agree, random_pushes
from steadyhand_lab.experiments.pushes import push_outcomes
from steadyhand_lab.table_files import read_pushes, read_tables


def main() -> None:
    if sys.argv[1:]:
        tables = read_tables(Path(sys.argv[1]))
        listed = read_pushes(Path(sys.argv[2]), tables)
        tasks = [(table, [each.push for each in listed if each.table == table.table]) for table in tables]
    else:
        tasks = random_pushes(range(40), 3)
    fast_seconds = plain_seconds = agreed = pushes = 0
    for table, listed_pushes in tasks:
        began = time.process_time()
        fast = push_outcomes(Floor().friction, (table, listed_pushes))
        between = time.process_time()
        plain = list(map(PlainCell(table).push, listed_pushes))
        fast_seconds += between - began
        plain_seconds += time.process_time() - between
        agreed += sum(map(agree, plain, fast))
        pushes += len(fast)
    print(f"plain loop: {1000 * plain_seconds / pushes:.1f} ms a push")
    print(f"the cell:   {1000 * fast_seconds / pushes:.1f} ms a push")
    print(f"{plain_seconds / fast_seconds:.1f} times faster")
    print(f"they agree on {agreed} of {pushes} pushes")


if __name__ == "__main__":
    main()
