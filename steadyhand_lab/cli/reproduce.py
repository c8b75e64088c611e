"""`reproduce`: every published experiment of the arm bench, in one report."""

from pydantic import Field

from steadyhand_lab.cli.output import CommonOptions, show
from steadyhand_lab.experiments.trial import Sampling
from steadyhand_lab.run_folders import new_run_folder


class Options(CommonOptions, Sampling):
    runs: int = Field(2000, ge=2, le=200_000, description="how many runs of each setting")


def run(options: Options) -> None:
    from steadyhand_lab.cli.bench import run_batch
    from steadyhand_lab.reports.cells import write_cells, write_csv
    from steadyhand_lab.reports.page import write_page
    from steadyhand_lab.reports.reproduction import line, reproduction_sections
    from steadyhand_lab.reproduction.findings import measured_points, planned_trials, shove_points

    folder = new_run_folder(options.out, "reproduce")
    planned = planned_trials(options, options.workers)
    trials = list(dict.fromkeys(planned.values()))
    results, seconds = run_batch(trials, options.workers)
    by_trial = dict(zip(trials, results, strict=True))
    points = [
        *measured_points({place: by_trial[trial] for place, trial in planned.items()}),
        *shove_points(options),
    ]

    rows = [point.row() for point in points]
    write_cells(folder, [result.row() for result in results])
    write_csv(folder / "figures.csv", rows)
    report = write_page(
        folder / "report.html", "The arm bench, reproduced", reproduction_sections(points, options.runs)
    )
    checked = [point for point in points if point.agrees is not None]
    apart = [point for point in checked if not point.agrees]
    agreeing = len(checked) - len(apart)
    show(
        options,
        {
            "published": len(checked),
            "agree": agreeing,
            "figures": rows,
            "seconds": seconds,
            "report": str(report),
        },
        f"{agreeing} of {len(checked)} published figures are within sampling error of ours.",
        *("  {}, {}, {}: ours {} ({}), published {}".format(*line(point)) for point in apart),
        f"Figures: {folder / 'figures.csv'}",
        f"Report: {report}",
    )
