"""For `launch_test`: the launch file `file:=` runs its experiment to the end, into the folder `out:=`."""

import unittest
from pathlib import Path

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_testing import post_shutdown_test
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes
from rosbags.rosbag2 import Reader


def generate_test_description():
    source = PythonLaunchDescriptionSource(LaunchConfiguration("file"))
    return LaunchDescription([IncludeLaunchDescription(source), ReadyToTest()])


class WhileItRuns(unittest.TestCase):
    def test_the_conductor_finishes(self, proc_info, test_args):
        proc_info.assertWaitForShutdown(process=test_args["conductor"] + "-", timeout=240)


@post_shutdown_test()
class Afterwards(unittest.TestCase):
    def test_every_node_ended_well(self, proc_info):
        assertExitCodes(proc_info)

    def test_there_is_a_report(self, test_args):
        assert "<svg" in (text := Path(test_args["out"], "report.html").read_text()) or "<img" in text

    def test_the_bag_holds_the_run(self, test_args):
        with Reader(Path(test_args["out"], "bag")) as bag:
            counts = {topic: about.msgcount for topic, about in bag.topics.items()}
        assert counts["/run_settings"] == 1
        assert min(count for topic, count in counts.items() if topic.endswith("/commands")) > 100
