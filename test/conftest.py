"""Tests in a folder named ros, or marked `ros`, run over real DDS. Only a lack of ROS skips them."""

import importlib.util
import os
from contextlib import ExitStack

import pytest

from steadyhand_base.discovery import discovery_environment
from steadyhand_lab.graph.description import Graph
from steadyhand_lab.graph.supervisor import started

HAS_ROS = all(importlib.util.find_spec(name) for name in ("rclpy", "steadyhand"))
NO_ROS = "needs ROS 2 and the built package: use ./run test"


class ModuleWithoutRos(pytest.Module):
    def collect(self):
        pytest.skip(NO_ROS, allow_module_level=True)


def pytest_addoption(parser):
    parser.addoption("--require-ros", action="store_true", help="fail where the graph tests would be skipped")


def pytest_configure(config):
    config.addinivalue_line("markers", "ros: runs over real DDS")
    if config.getoption("--require-ros") and not HAS_ROS:
        raise pytest.UsageError("rclpy or the built steadyhand package can't be found.")
    os.environ.update(discovery_environment("LOCALHOST"))
    os.environ.pop("ROS_DOMAIN_ID", None)  # each graph takes a free one, away from the user's robots
    os.environ.pop("ROS_STATIC_PEERS", None)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path, parent):
    if module_path.parent.name == "ros" and not HAS_ROS:
        return ModuleWithoutRos.from_parent(parent, path=module_path)
    return None


def pytest_runtest_setup(item):
    if item.get_closest_marker("ros") and not HAS_ROS:
        pytest.skip(NO_ROS)


@pytest.fixture
def probe(tmp_path):
    """`probe(process, ...)` starts those nodes, or a whole Graph, and returns a Probe in their domain."""
    from probing import Probe

    with ExitStack() as stack:

        def start(*processes, record=False):
            whole = processes and isinstance(processes[0], Graph)
            run = stack.enter_context(
                started(processes[0] if whole else Graph("test", processes), tmp_path, record)
            )
            return stack.enter_context(Probe(run))

        yield start
