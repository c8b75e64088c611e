import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rosbags.typesys import get_types_from_msg
from servo_logs import (
    TYPES,
    Joint,
    arm_messages,
    array,
    csv_text,
    header,
    joint_state,
    message,
    write_bag,
    write_lerobot,
)

from steadyhand_base.errors import InputError
from steadyhand_lab.logs.episodes import lesson_in
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.log import read_log

SPEEDS = [Joint(name, seconds=8, rate=50, seed=seed) for seed, name in enumerate(["pan", "lift", "elbow"])]
TARGETS = [
    Joint(name, "position", seconds=8, rate=50, seed=seed) for seed, name in enumerate(["pan", "lift"])
]
CLEAN = csv_text(SPEEDS[:2])
HEADER, *ROWS = CLEAN.splitlines()
TRAJECTORY_POINT = "trajectory_msgs/msg/JointTrajectoryPoint"


def read(path, **flags):
    return read_log(path, LogFlags(**flags))


def read_text(tmp_path, text, encoding="utf-8", **flags):
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return read(tmp_path / "log.csv", **flags)


def assert_holds(log, joints, late=0.0):
    assert [(record.name, record.kind) for record in log.records()] == [(j.name, j.kind) for j in joints]
    for record, joint in zip(log.records(), joints, strict=True):
        ((position, command),) = record.takes
        assert position.time == pytest.approx(joint.time[joint.ticks], abs=1e-5)
        assert command.time == pytest.approx(position.time + late, abs=1e-4)
        assert position.value == pytest.approx(joint.position[joint.ticks], abs=1e-5)
        assert command.value == pytest.approx(joint.command[joint.ticks], abs=1e-5)


def with_time(name, spell):
    rows = (f"{spell(float(time))},{rest}" for time, rest in (row.split(",", 1) for row in ROWS))
    return "\n".join([HEADER.replace("time", name), *rows])


SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": "sep=;\n"
    + "\n".join([HEADER.replace(",", ";"), *(row.replace(",", ";").replace(".", ",") for row in ROWS)]),
    "quoted decimal commas": "\n".join(
        [HEADER, *(",".join(f'"{cell.replace(".", ",")}"' for cell in row.split(",")) for row in ROWS)]
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "title and empty rows": "Arm test,,,,\nDate,2026,,,\n,,,,\n" + CLEAN.replace("\n", "\n\n") + ",,,,\n",
    "totals": CLEAN + "Total,1,2,3,4\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "row of units": "\n".join([HEADER, "s,rad,rad/s,rad,rad/s", *ROWS]),
    "newest first": "\n".join([HEADER, *ROWS[::-1]]),
    "doubled rows": "\n".join([HEADER, *sorted(ROWS + ROWS, key=lambda row: float(row.split(",")[0]))]),
    "capitals": CLEAN.replace("time", "Time")
    .replace("position", "POSITION")
    .replace("velocity_c", "Velocity C"),
    "true minus": CLEAN.replace("-", "−"),
    "cut short": CLEAN + "8.000000,-",
    "milliseconds": with_time("time (ms)", lambda time: f'"{1000 * time:,.1f}"'),
    "nanoseconds since 1970": with_time("timestamp", lambda time: 1_750_000_000 * 10**9 + round(time * 1e9)),
    "dates": with_time("time", lambda time: f"2026-03-01 12:00:{time:06.3f}"),
    "clock": with_time("time", lambda time: f"12:00:{time:06.3f}"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_csv_as_people_save_it(tmp_path, form):
    assert_holds(read_text(tmp_path, SAVED[form]), SPEEDS[:2])


def test_unicode_text_from_a_spreadsheet(tmp_path):
    assert_holds(read_text(tmp_path, SAVED["tabs"], "utf-16"), SPEEDS[:2])


def test_flags_map_other_columns(tmp_path):
    text = "\n".join(["sec,q1,u1,q2,u2", *ROWS])
    flags = {"time": "sec", "state": ["q1", "q2"], "command": ["u1", "u2"], "joints": ["pan", "lift"]}
    assert_holds(read_text(tmp_path, text, **flags), SPEEDS[:2])


def test_degrees_are_converted_where_the_header_or_a_flag_says_so(tmp_path):
    said = read_text(tmp_path, CLEAN.replace("pan.position", "pan.position [deg]"))
    flagged = read_text(tmp_path, CLEAN, unit="deg")
    radians = np.radians(SPEEDS[0].position[SPEEDS[0].ticks])
    for log in (said, flagged):
        assert log.positions["pan"][0].value == pytest.approx(radians, abs=1e-6)


def test_episodes_come_from_a_column_or_from_time_starting_again(tmp_path):
    numbered = [f"episode,{HEADER}", *(f"{episode},{row}" for episode in (7, 3) for row in ROWS)]
    for lines in (numbered, [HEADER, *ROWS, *ROWS]):
        takes = read_text(tmp_path, "\n".join(lines)).records()[0].takes
        assert [len(take.position.time) for take in takes] == [len(ROWS)] * 2


def test_empty_cells_let_each_column_have_its_own_rate(tmp_path):
    rows = [row if index % 5 == 0 else row.rsplit(",", 1)[0] for index, row in enumerate(ROWS)]
    ((position, command),) = read_text(tmp_path, "\n".join([HEADER, *rows])).records()[1].takes
    assert (len(position.time), len(command.time)) == (400, 80)


def test_a_position_that_was_cut_short_is_left_out(tmp_path):
    rows = "".join(f"{step / 20},{1.5 + step / 1000}\n" for step in range(40))
    log = read_text(tmp_path, f"time,j.position\n{rows}2.0,1")
    assert log.positions["j"][0].value[-1] == pytest.approx(1.539)
    assert "cut short" in log.notes[0]


def test_a_joint_reported_within_one_turn_is_unwrapped(tmp_path):
    time = np.arange(400) / 20
    rows = [f"{at},{(at + np.pi) % (2 * np.pi) - np.pi},1" for at in time]
    log = read_text(tmp_path, "\n".join(["time,j.position,j.velocity_command", *rows]))
    assert log.positions["j"][0].value == pytest.approx(time)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no line of column names"),
        ("\n".join(ROWS), "no line of column names"),
        ("PK\3\4\0\0" * 9, "not text"),
        (CLEAN.replace("time", "when"), "--time"),
        (CLEAN.replace("lift.position", "pan.position"), "two columns named pan.position"),
        (CLEAN.replace("velocity_command", "torque"), "no commands"),
        (
            "time" + "".join(f",j{n}.position" for n in range(5000)) + "\n0" + ",0" * 5000,
            "limit of 200 joints",
        ),
        ("time,a.position,a.velocity_command\n0,1,\n0.1,2,", "no commands for a: they are empty"),
        (CLEAN.replace(ROWS[9], "0.18,oops,0,0,0"), 'line 11: pan.position is "oops"'),
        (with_time("time", lambda time: round(1000 * time)), "--time-unit"),
        (with_time("time", lambda time: round(time, 1)), "more digits"),
        (with_time("time", lambda time: f"01/02/2026 {time}"), "no line of|ISO date"),
        ("\n".join([HEADER, *(row.replace(".", ",") for row in ROWS)]), "no line of column names"),
    ],
    ids=lambda value: value[:24],
)
def test_a_csv_that_cannot_be_read_says_why(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path, text).records()


def test_commands_are_matched_to_joints_by_the_motion(tmp_path):
    commanded = [SPEEDS[2], SPEEDS[0]]
    log = read(write_bag(tmp_path / "bag", arm_messages(SPEEDS, commanded)))
    assert_holds(log, commanded)
    assert "commands elbow, pan" in log.notes[0]


def test_the_joints_flag_overrides_the_motion(tmp_path):
    log = read(write_bag(tmp_path / "bag", arm_messages(SPEEDS[:2])), joints=["lift", "pan"])
    assert log.commands["lift"][0].value == pytest.approx(SPEEDS[0].command[SPEEDS[0].ticks])


@pytest.mark.parametrize("pace", [1.0, 0.4, 30.0])
def test_stamps_in_simulated_time_at_any_pace(tmp_path, pace):
    assert_holds(read(write_bag(tmp_path / "bag", arm_messages(TARGETS, pace=pace))), TARGETS)


def test_empty_stamps_and_names_in_changing_order(tmp_path):
    def messages():
        for index, (topic, at, content) in enumerate(arm_messages(TARGETS)):
            if topic == "/joint_states":
                order = slice(None, None, 1 if index % 4 else -1)
                content = joint_state(0, content.name[order], content.position[order], [np.nan] * 2)
            yield topic, at, content

    assert_holds(read(write_bag(tmp_path / "bag", messages())), TARGETS)


def trajectory_point(seconds=0.0, **given):
    fields = {
        key: np.array(given.get(key, ()), float)
        for key in ("positions", "velocities", "accelerations", "effort")
    }
    due = message("builtin_interfaces/msg/Duration", sec=0, nanosec=round(seconds * 1e9))
    return message(TRAJECTORY_POINT, time_from_start=due, **fields)


def controller_state(at, values):
    msgtype = "control_msgs/msg/JointTrajectoryControllerState"
    text = "std_msgs/Header header\nstring[] joint_names\ntrajectory_msgs/JointTrajectoryPoint output"
    TYPES.register(get_types_from_msg(text, msgtype))
    return message(
        msgtype, header=header(at), joint_names=["pan", "lift"], output=trajectory_point(velocities=values)
    )


def trajectory(_, values):
    points = [trajectory_point(0.01, positions=values), trajectory_point(0.5, positions=values + 1)]
    return message(
        "trajectory_msgs/msg/JointTrajectory", header=header(0), joint_names=["pan", "lift"], points=points
    )


@pytest.mark.parametrize(
    ("joints", "convert"),
    [
        (SPEEDS[:2], lambda at, values: joint_state(at, ["pan", "lift"], velocity=values)),
        (TARGETS, lambda at, values: joint_state(at, ["pan", "lift"], position=values)),
        (SPEEDS[:2], controller_state),
    ],
)
def test_commands_of_other_types(tmp_path, joints, convert):
    messages = (
        (topic, at, content if topic == "/joint_states" else convert(at + 5, content.data))
        for topic, at, content in arm_messages(joints)
    )
    assert_holds(read(write_bag(tmp_path / "bag", messages)), joints)


def test_a_trajectory_counts_until_the_next_replaces_it(tmp_path):
    messages = (
        (topic, at, content if topic == "/joint_states" else trajectory(at, content.data))
        for topic, at, content in arm_messages(TARGETS)
    )
    time, value = read(write_bag(tmp_path / "bag", messages)).commands["pan"][0]
    assert time[:-1] == pytest.approx(TARGETS[0].time[TARGETS[0].ticks] + 0.01, abs=1e-4)
    assert value[:-1] == pytest.approx(TARGETS[0].command[TARGETS[0].ticks])


def test_one_of_several_arms_is_chosen_by_its_states(tmp_path):
    arms = {"/left": SPEEDS[:2], "/right": TARGETS}
    messages = [
        (space + topic, *rest) for space, joints in arms.items() for topic, *rest in arm_messages(joints)
    ]
    bag = write_bag(tmp_path / "bag", sorted(messages, key=lambda row: row[1]))
    with pytest.raises(InputError, match="--state: /left/joint_states, /right/joint_states"):
        read(bag)
    assert_holds(read(bag, state=["/right/joint_states"]), TARGETS)


def test_a_bag_says_what_it_lacks(tmp_path):
    bag = write_bag(tmp_path / "bag", arm_messages(TARGETS, topic="/u"))
    with pytest.raises(InputError, match=r"no commands.*/u \(Float64MultiArray\)"):
        read(bag).records()
    assert_holds(read(bag, command=["/u"]), TARGETS)
    with pytest.raises(InputError, match="no JointState"):
        read(write_bag(tmp_path / "other", [("/commands", 0, array([1]))]))


@pytest.mark.parametrize("version", ["v2.0", "v2.1", "v3.0"])
@pytest.mark.parametrize(
    ("names", "read_as"),
    [
        (["pan.pos", "lift.pos"], ["pan", "lift"]),
        ({"motors": ["pan", "lift"]}, ["pan", "lift"]),
        ({"lift": 1, "pan": 0}, ["pan", "lift"]),
        (None, ["joint_1", "joint_2"]),
    ],
)
def test_lerobot_data_sets(tmp_path, version, names, read_as):
    records = read(write_lerobot(tmp_path, TARGETS, version, names)).records()
    assert [(record.name, record.kind, len(record.takes)) for record in records] == [
        (n, "position", 4) for n in read_as
    ]
    commands = np.concatenate([take.command.value for take in records[1].takes])
    assert commands == pytest.approx(TARGETS[1].command[TARGETS[1].ticks], abs=1e-6)


def test_lerobot_actions_that_are_velocities(tmp_path):
    assert set(read(write_lerobot(tmp_path, SPEEDS)).kinds.values()) == {"velocity"}


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [("meta/info.json", "{}", "no features"), ("data/chunk-000/file-000.parquet", "x", "file-000")],
)
def test_a_broken_data_set_names_the_file(tmp_path, file, content, cause):
    (write_lerobot(tmp_path, TARGETS) / file).write_text(content)
    with pytest.raises(InputError, match=re.escape(cause)):
        read(tmp_path)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder, joints = tmp_path_factory.mktemp("samples"), [Joint(seconds=0.6, rate=50, gain=3)]
    (folder / "log.csv").write_text(csv_text(joints))
    return {
        "csv": (folder / "log.csv", folder / "log.csv"),
        "mcap": (write_bag(folder / "a", arm_messages(joints)), folder / "a/a.mcap"),
        "db3": (write_bag(folder / "b", arm_messages(joints), "SQLITE3"), folder / "b/b.db3"),
        "lerobot": (write_lerobot(folder / "c", joints), folder / "c/data/chunk-000/file-000.parquet"),
    }


@pytest.mark.parametrize("form", ["csv", "mcap", "db3", "lerobot"])
@given(changes=st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=6))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_damage_gives_ordered_finite_signals_or_one_line(samples, form, changes):
    path, file = samples[form]
    whole = file.read_bytes()
    damaged = bytearray(whole)
    for at, byte in changes:
        damaged[at % len(whole)] = byte
    file.write_bytes(damaged)
    try:
        with suppress(InputError):
            log = read(path)
            for record in log.records():
                for time, value in (signal for take in record.takes for signal in take):
                    assert np.all(np.diff(time) > 0)
                    assert np.isfinite(value).all()
            for episode in lesson_in(log).shown.episodes:
                assert len(episode.poses) == len(episode.commands) + 1
                assert np.isfinite(np.concatenate([episode.poses, episode.commands])).all()
    finally:
        file.write_bytes(whole)
