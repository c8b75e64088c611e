import json
import sys

import numpy as np
import pytest
from glasses import clear, pushes, table_of

from bench_arm.cell.simulated import SimulatedCell
from steadyhand_base.storage import load_arrays
from steadyhand_lab.cli.main import main


def test_a_brief_training_resumes_and_clears_a_table(tmp_path, capsys, monkeypatch):
    pytest.importorskip("torchrl")
    for name, brief in (
        ("lines.GLASSES_A_SHARD", 16),
        ("tdmpc2.STAGES", (0.9, 1)),
        ("tdmpc2.TABLES_A_SHARD", 1),
    ):
        monkeypatch.setattr(f"steadyhand_lab.training.{name}", brief)

    def train(*flags):
        words = "--scale", "0.015", "--workers", "1", "--out", str(tmp_path), "--json"
        assert main(["train", "tdmpc2", *words, *flags]) == 0
        weights = tmp_path / json.loads(capsys.readouterr().out)["weights"]
        return weights, *load_arrays(weights, "steadyhand.tdmpc2-planner/1")

    weights, arrays, about = train()
    cell = SimulatedCell(table_of("straight_glass", (0, 0.44, -0.26), (2, 0.535, -0.26)))
    clearing = clear(cell, planner="tdmpc2", weights=weights)
    assert pushes(clearing)
    assert cell.fates(clearing.refusals) == ["racked", "racked"]

    _, last = about["curve"]
    (tmp_path / f"after-{last['updates']}-updates.safetensors").unlink()
    np.testing.assert_equal(train("--data", str(tmp_path / "default"))[1], arrays)
    assert main(["train", "tdmpc2", "--data", str(tmp_path), "--out", str(tmp_path / "other")]) == 2
    assert "holds no training of the default planner" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "module", "extra"),
    [
        ("train tdmpc2", "torchrl", "tdmpc2"),
        ("clear --planner tdmpc2", "torchrl", "tdmpc2"),
        ("clear --planner nudge --scheduler 127.0.0.1:1", "distributed", "cluster"),
    ],
)
def test_without_an_extra_the_error_gives_the_install_command(
    words, module, extra, tmp_path, capsys, monkeypatch
):
    monkeypatch.setitem(sys.modules, module, None)
    assert main([*words.split(), "--workers", "1", "--out", str(tmp_path)]) == 1
    assert capsys.readouterr().err.endswith(f'run: pip install ".[{extra}]"\n')
