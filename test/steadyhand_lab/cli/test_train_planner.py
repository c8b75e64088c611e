import json

import pytest

from glass_planner.default.model import PushModel
from steadyhand_lab.cli.main import main
from steadyhand_lab.training.veto import upper_bound


def train(capsys, folder, *flags):
    assert main(["train", "planner", "--scale", "0.01", "--out", str(folder), "--json", *flags]) == 0
    return json.loads(capsys.readouterr().out)["weights"]


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.safetensors")}


def test_a_stopped_training_resumes_to_the_same_model(tmp_path, capsys):
    weights = train(capsys, tmp_path, "--workers", "1")
    first, before = PushModel.load(tmp_path / weights), files(tmp_path)
    lost = [path for path in before if "better" in str(path.relative_to(tmp_path)) or path.stem == "default"]
    for path in lost:
        path.unlink()
    again = PushModel.load(tmp_path / train(capsys, tmp_path, "--workers", "1"))
    assert {path for path, written in files(tmp_path).items() if before[path] != written} == set(lost)
    assert again.about == first.about
    assert again.about["veto"]["tables"] == 10
    assert all(
        (again.networks.arrays()[name] == array).all() for name, array in first.networks.arrays().items()
    )

    assert main(["train", "planner", "--seed", "1", "--out", str(tmp_path)]) == 2
    assert "holds a training with another seed" in capsys.readouterr().err


def test_fresh_reference_weights_serve_the_reference_planner_alone(tmp_path, capsys):
    weights = train(capsys, tmp_path, "--planner", "reference")
    clear = ["clear", "--numbers", "0", "--weights", weights, "--out", str(tmp_path), "--json"]
    assert main([*clear, "--planner", "reference"]) == 0
    assert json.loads(capsys.readouterr().out)["glasses"] == 4
    assert main(clear) == 2
    assert "not steadyhand.default-planner/1" in capsys.readouterr().err


def test_weights_that_were_kept_in_the_folder_are_not_written_over(tmp_path, capsys):
    (tmp_path / "default.safetensors").write_text("kept")
    assert main(["train", "planner", "--out", str(tmp_path)]) == 2
    assert "holds weights that aren't this training's" in capsys.readouterr().err


def test_299_clean_trials_show_one_percent():
    assert upper_bound(0, 299) < 0.01 < upper_bound(0, 298)
    assert upper_bound(5, 1000) == pytest.approx(0.0105, abs=1e-4)
