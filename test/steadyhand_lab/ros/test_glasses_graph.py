import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


def steadyhand(*words):
    command = [sys.executable, "-m", "steadyhand_lab", *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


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
def test_the_graph_and_the_batch_engine_make_the_same_pushes(tmp_path, flags):
    graph, batch = (
        steadyhand("clear", *flags.split(), "--engine", engine, "--out", tmp_path / engine)
        for engine in ("ros", "batch")
    )
    assert batch["pushes"] > 0
    assert untimed(graph) == untimed(batch)


def test_the_demonstration_runs_both_jobs_and_writes_one_page_that_needs_no_other_file(tmp_path):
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


def test_weights_that_the_planner_node_cannot_read_are_bad_input(tmp_path):
    flags = ["clear", "--engine", "ros", "--numbers", "0", "--weights", tmp_path / "none", "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "steadyhand_lab", *flags], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert "none can't be read" in done.stderr.splitlines()[-1]
