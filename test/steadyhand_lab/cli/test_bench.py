"""`sweep`, `compare --engine batch` and `reproduce`, through the command line."""

import csv
import json
import re
from pathlib import Path

import pytest
from commands import answer, steadyhand

from steadyhand_base.chunk import KINDS
from steadyhand_lab.reproduction import published
from steadyhand_lab.reproduction.plan import EXPERIMENTS

SWEEP = """\
runs: 200
seed: 5
cells:
  - {kind: [velocity, relative, absolute], chunk: [1, 16]}
  - {kind: absolute, chunk: 64, stiffness: 15, delay: 2}
"""


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def assert_self_contained(page):
    assert not re.search(r'<script|@import|(src|href)="(?!#|data:)', page)


def test_sweep_prints_and_stores_its_cells_and_never_over_others(tmp_path):
    (file := tmp_path / "sweep.yaml").write_text(SWEEP)
    out = tmp_path / "out"
    printed = answer("sweep", file, "--out", out)
    cells = printed["cells"]
    assert [(cell["kind"], cell["chunk"]) for cell in cells[:6]] == [(k, h) for k in KINDS for h in (1, 16)]
    assert printed["seconds"] > 0
    for cell in cells:
        assert cell["success"] + cell["collision"] + cell["timeout"] == pytest.approx(1)
        assert cell["interval"][0] <= cell["success"] <= cell["interval"][1]
    assert [float(row["drift"]) for row in table(out / "cells.csv")] == [cell["drift"] for cell in cells]

    lines = steadyhand(
        "sweep", "-", "--out", out, input=SWEEP.replace("seed: 5", "seed: 6")
    ).stdout.splitlines()
    assert [line.split()[0] for line in lines if " cm" in line] == [cell["kind"] for cell in cells]
    assert sum("unstable" in line for line in lines) == 1
    assert json.loads((out / "cells.json").read_text()) == {"format": "steadyhand.cells/1", "cells": cells}
    assert len(list(out.glob("*/cells.json"))) == 1


def test_compare_is_a_sweep_of_the_three_kinds_with_a_report(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(
        f"{{kind: {list(KINDS)}, chunk: 8, delay: 1, seed: 3, course: {{links: [0.55, 0.55]}}}}"
    )
    flags = ["--chunk", 8, "--delay", 1, "--seed", 3, "--course", file]
    compared = answer("compare", "--engine", "batch", *flags, "--out", tmp_path)
    assert compared["cells"] == answer("sweep", file, "--out", tmp_path)["cells"]
    page = Path(compared["report"]).read_text(encoding="utf-8")
    assert_self_contained(page)
    assert "<svg" in page
    for cell in compared["cells"]:
        assert f"<b>{100 * cell['success']:.1f} %</b>" in page


@pytest.mark.parametrize(
    ("words", "given", "message"),
    [
        (["sweep", "missing.yaml"], "", "missing.yaml can't be read"),
        (["sweep", "-"], "{kind: absolute, course: {links: [0.2, 0.2]}}", "out of reach"),
        (["compare", "--engine", "batch", "--gain", "0"], "", "gain is"),
        (["explore", "--runs", "1000000"], "", "past the page's limit"),
    ],
)
def test_bad_input_exits_2_with_one_line_and_leaves_nothing(tmp_path, words, given, message):
    done = steadyhand(*words, "--out", tmp_path / "out", input=given)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_reproduce_meets_every_published_figure(tmp_path):
    printed = answer("reproduce", "--runs", 600, "--workers", 1, "--out", tmp_path)
    assert [figure for figure in printed["figures"] if figure["agrees"] is False] == []
    assert printed["agree"] == printed["published"] == sum(map(len, published.FIGURES.values()))
    assert [float(row["ours"]) for row in table(tmp_path / "figures.csv")] == [
        figure["ours"] for figure in printed["figures"]
    ]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert_self_contained(page)
    assert page.count("<svg") == len(EXPERIMENTS)
