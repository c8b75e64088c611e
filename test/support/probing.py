"""A node in the test's own process, and ways to see which processes are alive."""

import time
from contextlib import suppress
from pathlib import Path

import pytest
import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from steadyhand_base.errors import SteadyhandError

PATIENCE = 60.0


class Probe:
    """Its callbacks run only inside `until`."""

    def __init__(self, run):
        self.run = run
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, domain_id=run.domain)
        self.node = rclpy.create_node("probe", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (met := condition()):
            if time.monotonic() > deadline:
                logs = {label: self.run.log(label).read_text() for label in self.run.children}
                raise AssertionError(f"the condition was never met. Logs: {logs}")
            self._executor.spin_once(timeout_sec=0.02)
        return met

    def result(self, future):
        self.until(future.done)
        return future.result()

    def listen(self, kind, topic, qos=100):
        """A list that gains each message of the topic."""
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard

    def publisher(self, kind, topic, qos=100):
        """A publisher, once somebody listens to it."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.until(publisher.get_subscription_count)
        return publisher

    def call(self, kind, name, request=None):
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        return self.result(client.call_async(request or kind.Request()))

    def set_parameter(self, node, name, value):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call(SetParameters, f"{node}/set_parameters", request).results[0]

    def send_goal(self, kind, name, goal, feedback=None):
        """The accepted goal's handle. Feedback is appended to the list `feedback`."""
        client = ActionClient(self.node, kind, name)
        self.until(client.server_is_ready)
        relay = None if feedback is None else lambda message: feedback.append(message.feedback)
        return self.result(client.send_goal_async(goal, feedback_callback=relay))

    def achieve(self, kind, name, goal, feedback=None):
        return self.result(self.send_goal(kind, name, goal, feedback).get_result_async())

    def kill(self, label):
        """Kill a node, and see that a command would end the run with its name."""
        self.run.children[label].kill()
        with pytest.raises(SteadyhandError, match=f"the {label} node was killed by SIGKILL"):
            self.until(self.run.check)

    def restart(self, label):
        self.kill(label)
        self.run.start(self.run.processes[label])

    def log(self, label):
        return self.run.log(label).read_text()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()):
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.02)
    return met


def children(pid):
    """The command line of each child of a process, by its id."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found[int(stat.parent.name)] = stat.with_name("cmdline").read_text().replace("\0", " ")
    return found


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
