"""The baseline of lockstep.py: two plain rclpy nodes on the default executor.

`ping SECONDS` sends a JointState for each command that `pong` answers, and prints the round trips a second.
"""

import sys
import time

import rclpy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

WARM_UP_TRIPS = 200


def pong() -> None:
    node = rclpy.create_node("pong")
    commands = node.create_publisher(Float64MultiArray, "commands", 10)
    answer = Float64MultiArray(data=[0.1, 0.2])
    node.create_subscription(JointState, "joint_states", lambda _: commands.publish(answer), 10)
    rclpy.spin(node)


def ping(seconds: float) -> None:
    node = rclpy.create_node("ping")
    states = node.create_publisher(JointState, "joint_states", 10)
    state, times, over = JointState(name=["joint_1", "joint_2"], position=[0.1, 0.2]), [], rclpy.Future()

    def on_command(_: Float64MultiArray) -> None:
        times.append(time.perf_counter())
        if len(times) > WARM_UP_TRIPS and times[-1] - times[WARM_UP_TRIPS] > seconds:
            over.set_result(None)
        states.publish(state)

    node.create_subscription(Float64MultiArray, "commands", on_command, 10)
    while not (states.get_subscription_count() and node.count_publishers("/commands")):
        time.sleep(0.05)
    time.sleep(1)  # for the other side to find this one
    states.publish(state)
    rclpy.spin_until_future_complete(node, over)
    print((len(times) - 1 - WARM_UP_TRIPS) / (times[-1] - times[WARM_UP_TRIPS]))


if __name__ == "__main__":
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    ping(float(sys.argv[2])) if sys.argv[1] == "ping" else pong()
