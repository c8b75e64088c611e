"""Single pushes, each on a fresh copy of its table."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bench_arm.cell.motion import IdealJaw, make_push
from bench_arm.cell.tables import Table
from bench_arm.cell.world import World
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.pushing import Push


def push_outcomes(friction: float, task: tuple[Table, Sequence[Push]]) -> list[dict[str, Any]]:
    """What the jaw felt, which glasses fell, and where the others stand."""
    table, pushes = task
    settled = World(table.glasses, BENCHMARK, friction)
    outcomes = []
    for push in pushes:
        world = settled.fork()
        felt, standing = make_push(world, IdealJaw(), push), world.standing.tolist()
        outcomes.append(
            {
                **asdict(felt),
                "toppled": [glass for glass, stands in enumerate(standing) if not stands],
                "final_xy": [
                    xy if up else None for xy, up in zip(world.poses[:, :2].tolist(), standing, strict=True)
                ],
            }
        )
    return outcomes
