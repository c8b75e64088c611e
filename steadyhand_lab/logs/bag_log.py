"""Finds the joint states and the commands in a bag."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from steadyhand_base.arrays import Floats
from steadyhand_base.errors import InputError
from steadyhand_lab.logs import cdr
from steadyhand_lab.logs.bag import Bag, read_bag
from steadyhand_lab.logs.cdr import ARRAY, JOINT_STATE
from steadyhand_lab.logs.clock import Clock
from steadyhand_lab.logs.columns import Column, Columns, kind_in
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.topic import Topic
from tracker_controller.tuning.record import CommandKind

CONTROLLER_STATE = "control_msgs/msg/JointTrajectoryControllerState"
TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
COMMAND_TYPES = (ARRAY, JOINT_STATE, CONTROLLER_STATE, TRAJECTORY)
"""Those nearest to the servo come first."""

_COMMANDS = re.compile("command|cmd|target|goal|desired", re.IGNORECASE)


def read_bag_log(path: Path, flags: LogFlags) -> Columns:
    bag = read_bag(path, lambda _topic, msgtype: msgtype in COMMAND_TYPES)
    states = _state_topic(bag, flags)
    try:
        clock = Clock(np.array(states.times), cdr.stamps(states))
        positions = list(_array_columns(states, clock.times, "position"))
        commands = [
            column
            for topic in _command_topics(bag, states, flags)
            for column in _command_columns(bag, topic, clock, flags)
        ]
    except (struct.error, ValueError) as error:
        raise InputError(f"{path} has a damaged message: {error}.") from None
    return Columns(
        positions,
        commands,
        f"{path} has joint states but no commands: its topics are {_listed(bag)}. "
        "Record the controller's command topic as well, or name it with --command.",
        notes=["The bag was cut short, and was read up to the cut."] if bag.cut_short else [],
    )


def _named(bag: Bag, name: str, flag: str, types: tuple[str, ...]) -> Topic:
    topic = bag.topics.get(name) or bag.topics.get(f"/{name}")
    if topic is None or topic.msgtype not in types or not topic.times:
        raise InputError(
            f"{flag}: {bag.path} has no {' or '.join(each.split('/')[-1] for each in types)} "
            f"messages on {name}. Its topics are {_listed(bag)}."
        )
    return topic


def _state_topic(bag: Bag, flags: LogFlags) -> Topic:
    if len(flags.state) > 1:
        raise InputError("--state: give one topic for a bag.")
    if flags.state:
        return _named(bag, flags.state[0], "--state", (JOINT_STATE,))
    found = [topic for topic in bag.topics.values() if topic.msgtype == JOINT_STATE and topic.times]
    found = [topic for topic in found if topic.name == "/joint_states"] or [
        topic for topic in found if not _COMMANDS.search(topic.name) and topic.name not in flags.command
    ]
    if not found:
        cut = " before the cut" if bag.cut_short else ""
        raise InputError(f"{bag.path} has no JointState messages{cut}. Its topics are {_listed(bag)}.")
    if len(found) > 1:
        names = ", ".join(sorted(topic.name for topic in found))
        raise InputError(f"{bag.path} has several topics of joint states. Choose one with --state: {names}.")
    return found[0]


def _command_topics(bag: Bag, states: Topic, flags: LogFlags) -> list[Topic]:
    if flags.command:
        return [_named(bag, name, "--command", COMMAND_TYPES) for name in flags.command]
    others = [topic for topic in bag.topics.values() if topic is not states and topic.times]
    namespace = states.name.rpartition("/")[0] + "/"
    others = [topic for topic in others if topic.name.startswith(namespace)] or others
    for msgtype in COMMAND_TYPES:
        found = [topic for topic in others if topic.msgtype == msgtype]
        if msgtype in (ARRAY, JOINT_STATE):  # these types carry much else
            found = [topic for topic in found if _COMMANDS.search(topic.name)]
        if found:
            return found
    return []


def _command_columns(bag: Bag, topic: Topic, clock: Clock, flags: LogFlags) -> list[Column]:
    logged = np.array(topic.times)
    if topic.msgtype == ARRAY:
        return list(_array_columns(topic, clock.date(logged), kind_in(topic.name)))
    if topic.msgtype == TRAJECTORY:
        return _trajectory_columns(bag, topic, clock.date(logged))
    time = clock.date(Clock(logged, cdr.stamps(topic)).arrivals())
    said = kind_in(topic.name) if flags.command_kind == "auto" else flags.command_kind
    for kind in (said,) if said else ("position", "velocity"):
        found = (
            _array_columns(topic, time, kind)
            if topic.msgtype == JOINT_STATE
            else _outputs(bag, topic, time, kind)
        )
        if columns := [column for column in found if np.isfinite(column.value).any()]:
            return columns
    return []


def _array_columns(topic: Topic, time: Floats, kind: CommandKind | None) -> Iterator[Column]:
    parts = defaultdict(list)
    for names, rows, values in cdr.blocks(topic, kind or "position"):
        for key, column in zip(names or range(values.shape[1]), values.T, strict=False):
            parts[key].append((rows, column))
    for key, pieces in parts.items():
        rows, values = (np.concatenate(part) for part in zip(*pieces, strict=True))
        yield Column(key if isinstance(key, str) else None, time[rows], values, kind=kind, source=topic.name)


def _outputs(bag: Bag, topic: Topic, time: Floats, kind: CommandKind) -> Iterator[Column]:
    """What joint_trajectory_controller sent to the hardware."""
    samples = defaultdict(list)
    for at, (_, message) in zip(time, bag.messages(topic.name), strict=True):
        output = getattr(message, "output", None) or message.desired
        values = output.positions if kind == "position" else output.velocities
        for name, value in zip(message.joint_names, values, strict=False):
            samples[name].append((at, value))
    return _sampled(samples, kind, topic)


def _trajectory_columns(bag: Bag, topic: Topic, time: Floats) -> list[Column]:
    """Each trajectory's points at the times that they were due, up to the start of the next one."""
    samples = defaultdict(list)
    for start, end, (_, message) in zip(time, [*time[1:], np.inf], bag.messages(topic.name), strict=True):
        for index, point in enumerate(message.points):
            due = start + _seconds(point.time_from_start)
            if due <= end or index == 0:
                for name, value in zip(message.joint_names, point.positions, strict=False):
                    samples[name].append((due, value))
    return list(_sampled(samples, "position", topic))


def _sampled(
    samples: dict[str, list[tuple[float, float]]], kind: CommandKind, topic: Topic
) -> Iterator[Column]:
    for name, rows in samples.items():
        time, value = np.transpose(rows)
        yield Column(name, time, value, kind=kind, source=topic.name)


def _seconds(duration: Any) -> float:
    return duration.sec + duration.nanosec / 1e9


def _listed(bag: Bag) -> str:
    rows = [f"{name} ({msgtype.split('/')[-1]})" for name, msgtype in sorted(bag.listed.items())]
    return ", ".join(rows[:20] + ["..."] * (len(rows) > 20)) or "none"
