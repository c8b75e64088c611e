"""How each glass and table ended, and the scorecard over tables."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

import numpy as np

from steadyhand_base.arrays import Bools, Floats
from steadyhand_base.cell import CellFacts

Fate = Literal["racked", "refused", "picked_without_room", "toppled", "out_of_zone", "left_with_no_reason"]
Outcome = Literal["done", "incomplete", "wrong"]
STANDING = math.radians(20)


def axes(poses: Floats) -> Floats:
    """[glasses, 3]: unit vectors from base to rim, for poses [glasses, 7] whose quaternions have w first."""
    w, x, y, z = poses[:, 3:].T
    return np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], axis=-1)


def standing(poses: Floats) -> Bools:
    return axes(poses)[:, 2] > math.cos(STANDING)


def with_room(xy: Floats, widest: Floats, on_table: Bools, facts: CellFacts) -> Bools:
    """[glasses]: whether each could be gripped."""
    return np.min(facts.room(xy, widest), axis=1, where=on_table, initial=np.inf) >= 0


def harm(glass: int, xy: Floats, standing: Bools, facts: CellFacts) -> Fate | None:
    if not standing[glass]:
        return "toppled"
    return "out_of_zone" if facts.inside_zone(xy[glass]) < 0 else None


def fate_when_taken(
    glass: int, xy: Floats, standing: Bools, widest: Floats, on_table: Bools, facts: CellFacts
) -> Fate:
    """From the true state [glasses, ...] at the moment of the take."""
    has_room = with_room(xy, widest, on_table, facts)[glass]
    return harm(glass, xy, standing, facts) or ("racked" if has_room else "picked_without_room")


def fate_when_left(glass: int, xy: Floats, standing: Bools, reason: str, facts: CellFacts) -> Fate:
    return harm(glass, xy, standing, facts) or ("refused" if reason.strip() else "left_with_no_reason")


def outcome(fates: Iterable[Fate]) -> Outcome:
    seen = set(fates)
    if seen - {"racked", "refused"}:
        return "wrong"
    return "incomplete" if "refused" in seen else "done"


def scorecard(tables: Sequence[Sequence[Fate]]) -> dict[str, int]:
    """Counts over tables, each given as the fates of its glasses."""
    outcomes = Counter(map(outcome, tables))
    fates = Counter(fate for table in tables for fate in table)
    return {
        "tables": len(tables),
        "glasses": fates.total(),
        **{name: outcomes[name] for name in get_args(Outcome)},
        **{name: fates[name] for name in get_args(Fate)},
    }
