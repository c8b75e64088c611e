import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, MultiArrayDimension
from steadyhand.msg import ChunkRequest

from steadyhand_base.ros.packing import (
    StateReader,
    command_bytes,
    command_values,
    request_stencil,
    state_stencil,
)
from steadyhand_base.ros.wire import to_stamp
from steadyhand_base.stamps import to_seconds

NAMES = st.text("abé_1", max_size=9)
NUMBERS = st.lists(st.floats(-1e6, 1e6), max_size=4)


@settings(derandomize=True, deadline=None)
@given(values=NUMBERS, labels=st.lists(NAMES, max_size=1))
def test_a_command_is_read_as_it_was_written(values, labels):
    command = Float64MultiArray(data=values)
    command.layout.dim = [MultiArrayDimension(label=label) for label in labels]
    assert list(command_values(serialize_message(command))) == values


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(NAMES, st.lists(NAMES, max_size=3), NUMBERS), min_size=1, max_size=3))
def test_states_are_read_as_they_were_written_whether_or_not_their_shape_repeats(shapes):
    reader = StateReader()
    for frame, names, numbers in shapes:
        for shift in (0.0, 1.25, 7.5):
            positions = [number + shift for number in numbers]
            state = JointState(name=names, position=positions, velocity=numbers)
            state.header.frame_id, state.header.stamp = frame, to_stamp(shift)
            stamp, read_names, read = reader.read(serialize_message(state))
            assert (stamp, list(read_names), list(read)) == (to_seconds(state.header.stamp), names, positions)


@settings(derandomize=True, deadline=None)
@given(NUMBERS.filter(len))
def test_rclpy_reads_a_packed_command(values):
    read = deserialize_message(command_bytes(np.array(values)), Float64MultiArray)
    assert read == Float64MultiArray(data=values)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, st.floats(-1e6, 1e6), min_size=1), st.floats(0, 2e9), st.integers(1, 2**32 - 1))
def test_rclpy_reads_a_filled_stencil(pose, stamp, episode):
    names, positions = list(pose), list(pose.values())
    for stencil, message in (
        (state_stencil(names), JointState(name=names)),
        (
            request_stencil(episode, tuple(names), 16),
            ChunkRequest(episode=episode, joint_names=names, steps=16),
        ),
    ):
        message.header.stamp, message.position = to_stamp(stamp), positions
        assert deserialize_message(stencil.fill(stamp, positions), type(message)) == message
