import numpy as np

from steadyhand_base.servo import Servo, ServoModel


def answers(model, commands):
    servo = Servo(model, (2,))
    return np.array([servo.step(np.array(command, float)) for command in commands])


def test_a_command_waits_then_is_clipped_then_scaled():
    speeds = answers(ServoModel(0.05, delay=2, gain=0.5, speed_limit=1.5), [[1, -9], [9, 0], [0, 0], [0, 0]])
    np.testing.assert_allclose(speeds, [[0, 0], [0, 0], [0.5, -0.75], [0.75, 0]])


def test_each_joint_nears_its_command_at_its_own_lag():
    speeds = answers(ServoModel(0.05, lag=np.array([0.0, 0.15])), [[1, 1]] * 10)
    np.testing.assert_allclose(speeds[:, 0], 1)
    np.testing.assert_allclose(speeds[:, 1], 1 - 0.75 ** np.arange(1, 11))


def test_a_waiting_command_is_safe_from_its_sender():
    servo, command = Servo(ServoModel(0.05, delay=1), (1,)), np.ones(1)
    servo.step(command)
    command[:] = 7
    assert servo.step(command) == 1
