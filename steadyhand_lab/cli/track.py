"""`track`: what tracker.launch.py starts, for a machine with no `ros2 launch`."""

import math
import sys

from pydantic import Field

from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.graph.real_arm import RealArmOptions, real_arm_graph
from steadyhand_lab.graph.supervisor import started
from steadyhand_lab.run_folders import new_run_folder


class Options(CommonOptions, RealArmOptions):
    record: bool = Field(False, description="store states, commands and chunks as a rosbag2")
    seconds: float | None = Field(None, gt=0, description="end after this long (default: at Ctrl-C)")


def run(options: Options) -> None:
    graph = real_arm_graph(options)
    folder = new_run_folder(options.out, "track")
    files = {"logs": str(folder / "logs")} | ({"bag": str(folder / "bag")} if options.record else {})
    with started(graph, folder, options.record) as nodes:
        print(f"Files go to {folder}", file=sys.stderr)
        sys.stderr.writelines(nodes.relay(options.seconds or math.inf))
    show(options, files, *(f"{name}: {path}" for name, path in files.items()))
