"""`replay`: score a recorded run again from its messages, and draw it."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field
from rich.console import RenderableType

from steadyhand_lab.cli.flags import POSITIONAL
from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.run_folders import new_run_folder


class Options(CommonOptions):
    bag: Annotated[Path, POSITIONAL] = Field(
        description="a run's folder, a rosbag2 folder, or an .mcap or .db3"
    )
    animate: bool = Field(True, description="draw the first runs, or the first table, as a GIF")


def run(options: Options) -> None:
    from steadyhand_lab.cli.bench import cells_table
    from steadyhand_lab.cli.clear import scorecard_grid
    from steadyhand_lab.experiments import replaying
    from steadyhand_lab.experiments.clearing import summary
    from steadyhand_lab.reports.clearing import write_results
    from steadyhand_lab.reports.comparison import write_report
    from steadyhand_lab.views.animation import clearing_frames, course_frames, write_gif

    bag, settings = replaying.open_run(options.bag)
    result: dict[str, Any] = {"cut_short": bag.cut_short}
    lines: list[RenderableType] = ["The bag was cut short, and is scored up to the cut."] * bag.cut_short
    if replaying.is_cell(bag):
        cell, folder = replaying.replay_cell(bag), new_run_folder(options.out, "replay")
        result |= summary(cell.tables) | {"unfinished": cell.unfinished}
        if cell.unfinished:
            lines.append(f"Tables scored only as far as the recording goes: {cell.unfinished}.")
        lines.append(scorecard_grid(result))
        report = write_results(folder, settings, cell.tables)
        frames = clearing_frames(cell.states, cell.decisions)
    else:
        arms, folder = replaying.replay_arms(bag, settings), new_run_folder(options.out, "replay")
        results = list(arms.results.values())
        result["cells"] = [each.row() for each in results]
        result["unfinished"] = arms.unfinished
        if arms.unfinished:
            lines.append(f"Runs left out, as the recording doesn't hold them whole: {arms.unfinished}.")
        lines.append(cells_table(result["cells"]))
        report = write_report(folder, results)
        frames = course_frames(arms.results, arms.runs)
    files = {"report": str(report)}
    if options.animate:
        files["animation"] = str(write_gif(folder / "animation.gif", frames))
    show(options, result | files, *lines, *(f"{name.capitalize()}: {path}" for name, path in files.items()))
