import json
import re
from pathlib import Path

import pytest

from steadyhand_lab.cli.main import main


@pytest.fixture
def steadyhand(capsys):
    def run(*words):
        status, said = main([*map(str, words), "--json"]), capsys.readouterr()
        assert status == 0, said.err
        return json.loads(said.out)

    return run


def untimed(result):
    return {key: value for key, value in result.items() if not key.startswith(("seconds", "report"))}


@pytest.mark.parametrize(
    "flags",
    [
        "--numbers 2,6",
        "--numbers 0 --planner nudge --jaw velocity --gust 0.02 --seed 3 --friction 0.3",
        "--numbers 6 --planner nudge --jaw relative --gust 0.02 --delay 1 --latency 2 --tracker predictive",
    ],
)
def test_the_graph_and_the_batch_engine_make_the_same_pushes(steadyhand, tmp_path, flags):
    graph, batch = (
        steadyhand("clear", *flags.split(), "--engine", engine, "--out", tmp_path / engine)
        for engine in ("ros", "batch")
    )
    assert batch["pushes"] > 0
    assert untimed(graph) == untimed(batch)


def test_the_demonstration_runs_both_jobs_and_writes_one_page_that_needs_no_other_file(steadyhand, tmp_path):
    demo = steadyhand("demo", "--out", tmp_path / "demo")
    assert [cell["kind"] for cell in demo["compare"]["cells"]] == ["velocity", "relative", "absolute"]
    assert demo["clear"]["pushes"] > 0
    page = Path(demo["report"]).read_text()
    assert "Three kinds of chunk" in page
    assert page.count("<figcaption>after</figcaption>") == demo["clear"]["pushes"]
    assert not re.search(r'(src|href)="(?!#|data:)', page)

    course, glasses = (steadyhand("replay", bag, "--no-animate", "--out", tmp_path) for bag in demo["bags"])
    assert course["cells"] == demo["compare"]["cells"]
    assert glasses.items() >= demo["clear"].items()
    assert untimed(demo["clear"]) == untimed(
        steadyhand(
            "clear", "--numbers", glasses["per_table"][0]["table"], "--jaw", "absolute", "--out", tmp_path
        )
    )


def test_weights_that_the_planner_node_cannot_read_are_bad_input(capsys, tmp_path):
    flags = ["clear", "--engine", "ros", "--numbers", "0", "--weights", tmp_path / "none", "--out", tmp_path]
    assert main(list(map(str, flags))) == 2
    assert "none can't be read" in capsys.readouterr().err.splitlines()[-1]
