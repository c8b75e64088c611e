"""The cell as shapes: glasses, the room that each needs, the jaw, the chosen push and refusals."""

import functools
import textwrap
from typing import Any

import numpy as np

from bench_arm.cell import score
from bench_arm.cell.shapes import Glass
from bench_arm.cell.tables import Table
from glass_planner import explaining
from glass_planner.decisions import Choice
from steadyhand_base.cell import BENCHMARK
from steadyhand_lab.graph.ledger import Round, as_pose, laid_table
from steadyhand_lab.reports.page import INK, SOFT
from steadyhand_lab.reports.table_top import CHOSEN, CROWDED, DOWN, FREE, MARGIN
from steadyhand_lab.views.shapes import Scene, Shape, disc, label, line, ring, solid

ARM_HEIGHT = 0.42
"""The arm's plane, above the jaw's highest [m]."""
_GLASS, _TABLE, _JAW = "#a9d3ef", "#efe9df", "#7d8896"
_INSIDE = "#86b8dc"
_LINE = 40  # Letters in a line of the caption.
_CAPTION = (0.48, 0.18, 0.17)
_PAINT = 0.001  # Marks lie this far above the table.


class CellScene:
    """Follows CellState and Decision messages, whichever topic is ahead."""

    def __init__(self) -> None:
        self.state: Any = None
        self.lift_at = BENCHMARK.zone[0][0], BENCHMARK.zone[1][0]
        """Where the arm holds the jaw, or last held it [m]."""
        self._laid: tuple[int, Table] | None = None
        self._rounds: dict[int, Round] = {}

    def moved(self, state: Any) -> None:
        if state.happening == "laid":
            self._laid = state.round, laid_table(state)
            self._rounds = {number: each for number, each in self._rounds.items() if number >= state.round}
        if self.state is None or _when(state) > _when(self.state):
            self.state = state
            for x, y, *_ in self._jaw_poses:
                self.lift_at = x, y

    def decided(self, decision: Any) -> None:
        self._rounds.setdefault(decision.round, Round()).decided(decision)

    @property
    def table(self) -> Table | None:
        return self._laid[1] if self._laid and self._laid[0] == self.state.round else None

    @property
    def caption(self) -> tuple[str, str]:
        """The latest decision in a few words, and a note on it."""
        told = self._told
        if told.end:
            left = sum(self.state.on_table)
            words = f"Finished, with {left} refused." if left else "The table is clear."
            return told.end.explanation or words, ""
        if not told.actions:
            return "Each glass needs room to be gripped.", "An amber ring has a neighbour inside it."
        action = told.actions[-1]
        if not isinstance(action, Choice):
            return explaining.explain(action), ""
        safe = f"{explaining.passed(action):,} of {action.candidates:,} candidates pass every veto."
        return explaining.intent(action), explaining.landing(action) or safe

    def for_rviz(self) -> Scene:
        """Also the words, reasons for refusals included, and the lift that joins the jaw to the arm."""
        if self.table is None:
            return self.shapes()
        reasons = [f"Glass {glass}: {reason}" for glass, reason in self._told.refusals.items()]
        lines = [line for words in (*self.caption, *reasons) for line in textwrap.wrap(words, _LINE)]
        lift = [disc(_JAW, jaw[:2], 0.003, jaw[2], ARM_HEIGHT) for jaw in self._jaw_poses]
        return self.shapes() | {"caption": [label(INK, 0.019, _CAPTION, "\n".join(lines))], "lift": lift}

    def shapes(self) -> Scene:
        (west, east), (south, north) = BENCHMARK.zone
        size = (east - west + 2 * MARGIN, north - south + 2 * MARGIN, 0.012)
        corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
        top = solid("cube", _TABLE, size, ((west + east) / 2, (south + north) / 2, -size[2] / 2))
        scene = {"table": [top, line(SOFT, 0.001, corners, _PAINT, alpha=0.4)]}
        if self.table is not None:
            scene |= self._glasses(self.table) | {"push": self._push(self.table), "jaw": self._jaw_shapes()}
        return scene

    @property
    def _told(self) -> Round:
        return self._rounds.get(self.state.round) or Round()

    def _glasses(self, table: Table) -> Scene:
        poses = np.array([as_pose(pose) for pose in self.state.glasses]).reshape(-1, 7)
        on_table = np.array(self.state.on_table, dtype=bool)
        has_room = score.with_room(poses[:, :2], table.widest, on_table, BENCHMARK)
        standing, refusals = score.standing(poses), self._told.refusals
        scene: Scene = {"room": [], "names": [], "refusals": []}
        for index in np.flatnonzero(on_table).tolist():
            glass, pose = table.glasses[index], tuple(poses[index].tolist())
            scene[f"glass_{index}"] = _body(glass, pose, _GLASS if standing[index] else DOWN)
            colour = FREE if has_room[index] else CROWDED
            scene["room"].append(ring(colour, 0.002, pose[:2], BENCHMARK.grip_room, _PAINT))
            scene["names"].append(label(INK, 0.02, (*pose[:2], glass.height + 0.012), str(index)))
            if index in refusals:
                scene["refusals"] += [
                    ring(DOWN, 0.005, pose[:2], glass.widest / 2, 2 * _PAINT),
                    label(DOWN, 0.018, (*pose[:2], glass.height + 0.05), "refused"),
                ]
        return scene

    def _push(self, table: Table) -> list[Shape]:
        actions = self._told.actions
        if not actions or not isinstance(choice := actions[-1], Choice) or self._told.end:
            return []
        push, radius = choice.push, table.glasses[choice.push.glass].widest / 2
        stroke = push.start + np.outer([0, push.reach + push.travel], push.forward)
        return [
            line(CHOSEN, 0.003, stroke, 2 * _PAINT),
            ring(CHOSEN, 0.004, choice.predicted, radius, 2 * _PAINT),
        ]

    @property
    def _jaw_poses(self) -> list[tuple[float, ...]]:
        """Empty while the jaw is parked."""
        return [] if self.state.happening in ("laid", "pushed", "taken") else [as_pose(self.state.jaw)]

    def _jaw_shapes(self) -> list[Shape]:
        return [
            solid(
                "cube",
                _JAW,
                (box.length, box.width, box.height),
                jaw,
                (-box.behind - box.length / 2, 0, 0),
                0.6,
            )
            for jaw in self._jaw_poses
            for box in BENCHMARK.jaw
        ]


@functools.lru_cache(maxsize=64)
def _body(glass: Glass, pose: tuple[float, ...], colour: str) -> list[Shape]:
    """The cylinders that the physics collides, and a darker disc for the mouth."""
    cylinders = [
        solid("cylinder", colour, (2 * radius, 2 * radius, top - bottom), pose, (0, 0, (bottom + top) / 2))
        for bottom, top, radius in glass.slices
    ]
    mouth = 0.88 * glass.widest
    return [*cylinders, solid("cylinder", _INSIDE, (mouth, mouth, _PAINT), pose, (0, 0, glass.height))]


def _when(state: Any) -> tuple[int, int]:
    return state.header.stamp.sec, state.header.stamp.nanosec
