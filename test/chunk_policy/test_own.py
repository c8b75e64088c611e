import json
import re
from pathlib import Path

import numpy as np
import own_policies
import pytest

from chunk_policy.own import OwnPolicy
from chunk_policy.settings import PolicySettings
from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from steadyhand_lab.cli.main import main


@pytest.fixture
def sweep(tmp_path, capsys):
    def run(file=None, **settings):
        if file is None:
            (file := tmp_path / "sweep.json").write_text(
                json.dumps({"kind": "absolute", "runs": 2} | settings)
            )
        status = main(["sweep", str(file), "--json", "--out", str(tmp_path / "out")])
        out, err = capsys.readouterr()
        return (status, err) if status else json.loads(out)["cells"]

    return run


def test_the_example_shows_what_delay_does_and_what_prediction_cures(sweep, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    success = {
        (c["tracker"], c["delay"], c["latency"]): c["success"] for c in sweep("examples/own_policy.yaml")
    }
    assert min(success["proportional", 0, 0], success["predictive", 3, 0], success["predictive", 3, 4]) >= 0.9
    assert success["proportional", 3, 0] < 0.2


@pytest.mark.parametrize("name", own_policies.FAULTS)
def test_a_faulty_policy_ends_the_sweep_and_is_named(sweep, name):
    status, error = sweep(policy=f"own_policies:{name}", policy_timeout=1 if name == "Hangs" else 60)
    assert (status, error.count("\n")) == (1, 1)
    assert re.search(f'policy "own_policies:{name}" .*{own_policies.FAULTS[name]}', error)


def test_a_policy_that_prints_and_scribbles_spoils_nothing(sweep):
    chatty, steady = sweep(policy=["own_policies:Chatty", "own_policies:Steady"])
    assert chatty | {"policy": ""} == steady | {"policy": ""}


def test_each_run_starts_with_a_reset(sweep):
    sweep(policy="own_policies:instance", runs=3, chunk=100)
    assert own_policies.instance.calls == 3


@pytest.mark.parametrize("name", ["own_policies:factory", f"{own_policies.__file__}:Steady"])
def test_a_factory_or_a_file_will_do(name):
    chunk = OwnPolicy(PolicySettings(policy=name), 0.1).infer(Observation(np.zeros((1, 2)), 2.0, 5))
    assert (chunk.values.shape, chunk.period, chunk.stamp) == ((5, 1, 2), 0.1, 2.0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere:Policy", "No module named 'nowhere'"),
        ("nowhere.py:Policy", "No such file"),
        ("own_policies:Missing", "no attribute 'Missing'"),
        ("own_policies:FAULTS", "has no infer method"),
        ("own_policies:_spoiled", "missing 1 required"),
    ],
)
def test_a_policy_that_cannot_be_loaded_says_why(name, cause):
    with pytest.raises(InputError, match=f'policy "{name}".*{cause}'):
        OwnPolicy(PolicySettings(policy=name), 0.1)
