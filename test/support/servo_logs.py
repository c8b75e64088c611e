"""Logs with known answers, from a simulation that shares no code with the fit, and their writers."""

import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from tracker_controller.tuning.record import JointRecord, Signal, Take

FINE = 0.001
EPOCH = 1_750_000_000 * 10**9
TYPES = get_typestore(Stores.ROS2_JAZZY)


@dataclass
class Joint:
    """A servo run in steps of 1 ms. With a stiffness, a tracker closes the loop on noisy readings."""

    name: str = "elbow"
    kind: str = "velocity"
    delay: float = 0.07
    lag: float = 0.11
    gain: float = 0.85
    rate: float = 100
    seconds: float = 60
    motion: str = "steps"
    stiffness: float = 0
    noise: float = 0.0005
    gust: float = 0
    limit: float = np.inf
    damping: float = 0
    seed: int = 0

    def __post_init__(self):
        random = np.random.default_rng(self.seed)
        self.time = np.arange(round(self.seconds / FINE)) * FINE
        wanted = self._motion(random).tolist()
        noise = (self.noise * random.normal(size=len(wanted))).tolist()
        gusts = (self.gust * np.sqrt(FINE) * random.normal(size=len(wanted))).tolist()
        every, late = round(1 / self.rate / FINE), round(self.delay / FINE)
        position = output = slope = command = 0.0
        read, sent = [], []
        for step, target in enumerate(wanted):
            read.append(position + noise[step])
            if step % every == 0:
                command = self.stiffness * (target - read[-1]) if self.stiffness else target
            sent.append(command)
            drive = self.gain * max(-self.limit, min(self.limit, sent[step - late])) if step >= late else 0.0
            if self.damping:  # of second order, and trailing by as much
                pulse = 2 * self.damping / self.lag
                slope += FINE * pulse * (pulse * (drive - output) - 2 * self.damping * slope)
                output += FINE * slope
            else:
                output += FINE / (self.lag + FINE) * (drive - output)
            position = output if self.kind == "position" else position + FINE * output + gusts[step]
        self.position, self.command, self.ticks = np.array(read), np.array(sent), slice(None, None, every)

    def _motion(self, random):
        if self.motion == "steps":
            changes = np.cumsum(random.uniform(0.2, 1.2, round(5 * self.seconds)))
            return random.uniform(-0.5, 0.5, len(changes) + 1)[np.searchsorted(changes, self.time)]
        hertz = {"sines": [0.13, 0.41, 0.87, 1.53, 2.3], "sine": [0.3], "none": []}[self.motion]
        waves = (0.3 / (1 + f) * np.sin(2 * np.pi * f * self.time + random.uniform(0, 6)) for f in hertz)
        return sum(waves, np.zeros_like(self.time))

    def record(self, states=None, commands=None):
        """Logged at those of the simulation's steps: by default at each tick."""
        states = self.ticks if states is None else states
        commands = states if commands is None else commands
        position = Signal(self.time[states], self.position[states])
        return JointRecord(
            self.name, self.kind, (Take(position, Signal(self.time[commands], self.command[commands])),)
        )

    def uneven(self):
        """Steps near each tick, with a tenth of them lost."""
        random, ticks = np.random.default_rng(self.seed), np.arange(len(self.time))[self.ticks][1:-1]
        jitter = np.round(random.uniform(-0.3, 0.3, len(ticks)) * self.ticks.step).astype(int)
        return (ticks + jitter)[random.random(len(ticks)) > 0.1]

    def matches(self, delay, lag, gain):
        sample = 1 / self.rate
        return (
            abs(delay - self.delay) <= sample
            and abs(lag - self.lag) <= max(sample, 0.2 * self.lag)
            and abs(gain / self.gain - 1) <= 0.05
        )


def csv_text(joints):
    columns = {"time": joints[0].time}
    for joint in joints:
        columns |= {
            f"{joint.name}.position": joint.position,
            f"{joint.name}.{joint.kind}_command": joint.command,
        }
    rows = np.transpose(list(columns.values()))[joints[0].ticks]
    return "\n".join([",".join(columns), *(",".join(f"{cell:.6f}" for cell in row) for row in rows)]) + "\n"


def message(msgtype, **fields):
    return TYPES.types[msgtype](**fields)


def header(seconds):
    whole, part = divmod(round(seconds * 1e9), 10**9)
    stamp = message("builtin_interfaces/msg/Time", sec=whole, nanosec=part)
    return message("std_msgs/msg/Header", stamp=stamp, frame_id="base")


def joint_state(seconds, names, position=(), velocity=()):
    arrays = {"position": position, "velocity": velocity, "effort": ()}
    arrays = {key: np.array(values, dtype=float) for key, values in arrays.items()}
    return message("sensor_msgs/msg/JointState", header=header(seconds), name=list(names), **arrays)


def array(values):
    layout = message("std_msgs/msg/MultiArrayLayout", dim=[], data_offset=0)
    return message("std_msgs/msg/Float64MultiArray", layout=layout, data=np.array(values, dtype=float))


def arm_messages(joints, commanded=None, topic="/arm_controller/commands", stamps_from=101.0, pace=1.0):
    """(topic, seconds on the recorder's clock, message), with stamps in simulated time."""
    for step in range(len(joints[0].time))[joints[0].ticks]:
        now, names = step * FINE, [joint.name for joint in joints]
        state = joint_state(stamps_from + now, names, [joint.position[step] for joint in joints])
        yield "/joint_states", now / pace, state
        yield topic, now / pace + 1e-5, array([joint.command[step] for joint in commanded or joints])


def write_bag(folder, messages, storage="MCAP", compression=None):
    writer = Writer(folder, version=9, storage_plugin=StoragePlugin[storage])
    if compression:
        writer.set_compression(*compression)
    with writer:
        connections = {}
        for topic, seconds, content in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, content.__msgtype__, typestore=TYPES)
            payload = TYPES.serialize_cdr(content, content.__msgtype__)
            writer.write(connections[topic], EPOCH + round(seconds * 1e9), payload)
    return folder


def write_lerobot(folder, joints, version="v3.0", names=None, episodes=4, scale=1.0):
    """Laid out as LeRobot does: one file for all the episodes in version 3, and one for each in version 2."""
    ticks, fps = joints[0].ticks, round(joints[0].rate)
    states, actions = (
        np.array_split(scale * np.transpose([getattr(joint, part)[ticks] for joint in joints]), episodes)
        for part in ("position", "command")
    )
    vector = pa.list_(pa.float32(), len(joints) if version == "v3.0" else -1)
    tables = [
        pa.table(
            {
                "observation.state": pa.array(state.tolist(), vector),
                "action": pa.array(action.tolist(), vector),
                "timestamp": pa.array(np.arange(len(state)) / fps, pa.float32()),
                "episode_index": np.full(len(state), index),
            }
        )
        for index, (state, action) in enumerate(zip(states, actions, strict=True))
    ]
    files = {f"episode_{index:06d}": table for index, table in enumerate(tables)}
    (folder / "data/chunk-000").mkdir(parents=True)
    for name, table in ({"file-000": pa.concat_tables(tables)} if version == "v3.0" else files).items():
        pq.write_table(table, folder / f"data/chunk-000/{name}.parquet")
    feature = {"dtype": "float32", "shape": [len(joints)], "names": names}
    info = {
        "codebase_version": version,
        "fps": fps,
        "features": {"observation.state": feature, "action": feature},
    }
    (folder / "meta").mkdir()
    (folder / "meta/info.json").write_text(json.dumps(info))
    return folder
