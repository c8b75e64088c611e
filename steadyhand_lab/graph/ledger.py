"""Cleared tables, from the cell's events and the planner's decisions, live or from a bag. It needs no ROS."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bench_arm.cell import score
from bench_arm.cell.tables import Table
from glass_planner.decisions import Action, Choice, Clearing
from glass_planner.explaining import as_action
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.clearing import Cleared

UNFINISHED = "the recording ends, or has a gap, before the planner had finished"


def as_pose(pose: Any) -> tuple[float, ...]:
    """A geometry_msgs/Pose as x, y, z and a quaternion, w first."""
    place, turn = pose.position, pose.orientation
    return place.x, place.y, place.z, turn.w, turn.x, turn.y, turn.z


def laid_table(state: Any) -> Table:
    try:
        return Table.parse(json.loads(state.table), "the cell's table")
    except (ValueError, RecursionError):
        raise InputError("the cell's table is not JSON.") from None


@dataclass
class Round:
    """The messages about one table. The two kinds may arrive in any order, each in its own."""

    events: list[Any] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    refusals: dict[int, str] = field(default_factory=dict)
    end: Any = None

    def decided(self, decision: Any) -> None:
        self.end = decision if decision.kind == "end" else None
        if decision.kind == "refuse":
            self.refusals[decision.glass] = decision.explanation
        elif decision.kind == "landed":
            if self.actions and not _is_over(self.actions[-1]):
                self.actions.pop()
            self.actions.append(as_action(decision))
        elif decision.kind != "end":
            self.actions.append(as_action(decision))

    @property
    def is_whole(self) -> bool:
        """Whether the planner has finished, and each of its actions has its event."""
        made = self._actions_made()
        agree = len(made) == len(self.events) - 1 and sum(map(_is_over, made)) == sum(
            map(_is_over, self.actions)
        )
        return self.end is not None and agree

    def cleared(self) -> Cleared:
        """The score as far as both kinds of message go. Fates come from the true poses alone."""
        table, actions = laid_table(self.events[0]), self._actions_made()
        history = [_poses(event) for event in self.events[: len(actions) + 1]]
        on_table = np.ones(len(table.glasses), dtype=bool)
        fates: dict[int, score.Fate] = {}
        for action, poses in zip(actions, history, strict=False):
            if not isinstance(action, Choice):
                state = poses[:, :2], score.standing(poses), table.widest, on_table
                fates[action.glass] = score.fate_when_taken(action.glass, *state, BENCHMARK)
                on_table[action.glass] = False
        if self.is_whole:
            stopped, looks, thinking = self.end.explanation, self.end.looks, self.end.thinking
        else:
            stopped, looks, thinking = UNFINISHED, 0, 0.0
        reasons = {
            glass: stopped or self.refusals.get(glass, "") for glass in np.flatnonzero(on_table).tolist()
        }
        xy, standing = history[-1][:, :2], score.standing(history[-1])
        for glass, reason in reasons.items():
            fates[glass] = score.fate_when_left(glass, xy, standing, reason, BENCHMARK)
        clearing = Clearing(actions, reasons, max(looks, self.events[len(actions)].looks), thinking)
        return Cleared(table, clearing, [fates[glass] for glass in sorted(fates)], history)

    def _actions_made(self) -> list[Action]:
        """The action behind each event, up to any gap. A push cancelled before it began has no event."""
        made: list[Action] = []
        for action in self.actions:
            event = self.events[len(made) + 1] if len(made) + 1 < len(self.events) else None
            if event and _event_of(action) == (event.happening, event.glass):
                made.append(action)
            elif _is_over(action):
                break
        return made


def sort_rounds(events: Sequence[Any], decisions: Sequence[Any]) -> list[Round]:
    """The rounds that a recording holds from their start."""
    rounds: defaultdict[int, Round] = defaultdict(Round)
    for event in events:
        if event.happening == "laid" and rounds[event.round].events:
            raise InputError("the recording holds more than one run of the cell. Record each by itself.")
        rounds[event.round].events.append(event)
    for decision in decisions:
        rounds[decision.round].decided(decision)
    return [each for each in rounds.values() if each.events and each.events[0].happening == "laid"]


def _poses(event: Any) -> Floats:
    return np.array([as_pose(pose) for pose in event.glasses]).reshape(-1, 7)


def _is_over(action: Action) -> bool:
    return not isinstance(action, Choice) or action.felt is not None


def _event_of(action: Action) -> tuple[str, int]:
    return ("pushed", action.push.glass) if isinstance(action, Choice) else ("taken", action.glass)
