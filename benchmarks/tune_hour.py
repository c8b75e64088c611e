"""Times `tune` on an hour of a seven-joint arm at 500 Hz, from the command's start to its report.

The baseline is reading the same log with the usual library and doing nothing else. rosbags would take minutes
over the whole bag, so it is timed on the first messages and scaled.

    python benchmarks/tune_hour.py [--format csv|mcap] [--minutes 60]
"""

import argparse
import itertools
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from scipy.signal import lfilter

from benchmarks.measuring import STEADYHAND, measure
from steadyhand_base.arrays import Floats

RATE, DELAY, LAG, GAIN = 500, 0.04, 0.08, 0.85
NAMES = [f"joint_{number}" for number in range(1, 8)]
SAMPLED_MESSAGES = 50_000


def simulate(minutes: float) -> tuple[Floats, Floats]:
    """Positions and velocity commands, (samples, joints)."""
    random, samples = np.random.default_rng(0), round(60 * minutes * RATE)
    commands = np.repeat(random.uniform(-0.5, 0.5, (samples // 200 + 1, len(NAMES))), 200, axis=0)[:samples]
    share = 1 / (1 + LAG * RATE)
    speeds = lfilter([GAIN * share], [1, share - 1], commands, axis=0)
    late = np.pad(speeds, ((1 + round(DELAY * RATE), 0), (0, 0)))[:samples]
    return np.cumsum(late, axis=0) / RATE + random.normal(0, 2e-4, late.shape), commands


def write_csv(path: Path, positions: Floats, commands: Floats) -> None:
    columns = {"time": np.arange(len(positions)) / RATE}
    for name, position, command in zip(NAMES, positions.T, commands.T, strict=True):
        columns |= {f"{name}.position": position.round(6), f"{name}.velocity_command": command.round(6)}
    pyarrow.csv.write_csv(pa.table(columns), path)


def write_mcap(path: Path, positions: Floats, commands: Floats) -> None:
    """One message of each type is serialized, and the others are that one with other numbers."""
    store, zeros = get_typestore(Stores.ROS2_JAZZY), np.zeros(len(NAMES))
    types = {name.rpartition("/")[2]: kind for name, kind in store.types.items() if "/msg/" in name}
    state = types["JointState"](types["Header"](types["Time"](0, 0), ""), NAMES, zeros + 1, zeros, zeros)
    command = types["Float64MultiArray"](types["MultiArrayLayout"]([], 0), zeros + 1)
    stamps = 1_750_000_000 * 10**9 + np.arange(len(positions)) * (10**9 // RATE)
    with Writer(path, version=9, storage_plugin=StoragePlugin.MCAP) as bag:
        streams = []
        for topic, message, values in (("/joint_states", state, positions), ("/commands", command, commands)):
            template = bytes(store.serialize_cdr(message, message.__msgtype__))
            rows, at = np.tile(np.frombuffer(template, np.uint8), (len(values), 1)), template.index(_ONES)
            rows[:, at : at + len(_ONES)] = np.ascontiguousarray(values).view(np.uint8)
            if message is state:
                rows[:, 4:12] = np.stack(np.divmod(stamps, 10**9), axis=1).astype("<i4").view(np.uint8)
            streams.append((bag.add_connection(topic, message.__msgtype__, typestore=store), rows))
        for row, stamp in enumerate(stamps.tolist()):
            for connection, rows in streams:
                bag.write(connection, stamp, rows[row].tobytes())


_ONES = np.ones(len(NAMES)).tobytes()


def baseline(path: Path) -> float:
    began = time.perf_counter()
    if path.suffix == ".csv":
        pd.read_csv(path)
        return time.perf_counter() - began
    with AnyReader([path]) as bag:
        began = time.perf_counter()
        for connection, _, payload in itertools.islice(bag.messages(), SAMPLED_MESSAGES):
            bag.deserialize(payload, connection.msgtype)
        return (time.perf_counter() - began) * max(1, bag.message_count / SAMPLED_MESSAGES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", choices=("csv", "mcap"), default="csv")
    parser.add_argument("--minutes", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.csv" if options.format == "csv" else "bag")
        (write_csv if options.format == "csv" else write_mcap)(log, *simulate(options.minutes))
        cost = measure(*STEADYHAND, "tune", log, "--json", "--out", folder)
        joints = json.loads(cost.printed)["joints"]
        print(f"{options.minutes:g} minutes of {len(NAMES)} joints at {RATE} Hz, as {options.format}")
        print(f"tune: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU), {cost.megabytes:.0f} MB")
        print(f"only reading it, with {'pandas' if log.is_file() else 'rosbags'}: {baseline(log):.1f} s")
    for key, truth in (("delay", DELAY), ("lag", LAG), ("gain", GAIN)):
        print(f"worst error in a {key} of {truth:g}: {max(abs(joint[key] - truth) for joint in joints):.4f}")


if __name__ == "__main__":
    main()
