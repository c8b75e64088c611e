"""A real Dask scheduler with two worker processes, on loopback."""

import json
import os
import random
import signal
import socket
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from bench_arm.cell.shapes import draw_glass
from bench_arm.cell.trials import Rig
from steadyhand_base.cell import BENCHMARK
from steadyhand_base.errors import SteadyhandError
from steadyhand_lab.cli.main import main
from steadyhand_lab.training.workshop import Workshop, training_number
from steadyhand_lab.workers import spread

pytest.importorskip("distributed")
SHARDS = 12
POLICY = """
class Policy:
    def reset(self): pass
    def infer(self, seen): raise ValueError("{}")
"""


@pytest.fixture(scope="module")
def cluster():
    from dask_cluster import dask_cluster

    with dask_cluster(2) as client:
        yield client


@pytest.fixture
def address(cluster):
    cluster.wait_for_workers(2)
    return cluster.scheduler.address


def answer(capsys, *words):
    assert main([*words, "--json"]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


def collect(folder, address=None, progress=lambda made, *_: made, midway=lambda: None):
    def one_push(rng):
        number = training_number(rng)
        rig = Rig(draw_glass("straight_glass", random.Random(number), BENCHMARK), BENCHMARK, 0.35)
        midway()
        (trial,) = rig.line((-0.06, 0), [0.01], 0, rng)
        return {"glass": np.array([number]), "move": trial.move[None]}

    return Workshop(folder, "default", 3, 1.0, 1, progress, address).collect("lines", one_push, SHARDS)


@pytest.fixture(scope="module")
def collected_here(tmp_path_factory):
    rows = collect(tmp_path_factory.mktemp("here"))
    assert len(set(rows["glass"])) == SHARDS
    return rows


def test_clear_and_sweep_give_what_they_give_here(address, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sweep.yaml").write_text("{kind: [velocity, absolute], runs: 3000}")
    for words, key in ((("clear", "--numbers", "0-3"), "per_table"), (("sweep", "sweep.yaml"), "cells")):
        assert answer(capsys, *words, "--scheduler", address)[key] == answer(capsys, *words)[key]


def test_workers_find_a_relative_path_and_keep_nothing_from_the_last_job(
    address, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("sweep.yaml").write_text("{kind: absolute, policy: 'mine.py:Policy', runs: 100}")
    for words in ("first", "the second"):
        Path("mine.py").write_text(POLICY.format(words))
        assert main(["sweep", "sweep.yaml", "--scheduler", address]) == 1
        assert f"raised ValueError: {words}" in capsys.readouterr().err


def test_a_worker_killed_in_the_middle_changes_no_row(cluster, address, collected_here, tmp_path):
    before = set(cluster.run(os.getpid).values())

    def kill_the_worker_once():
        with suppress(FileExistsError):
            (tmp_path / "killed").touch(exist_ok=False)
            assert os.getppid() in before
            os.kill(os.getppid(), signal.SIGKILL)

    np.testing.assert_equal(collect(tmp_path, address, midway=kill_the_worker_once), collected_here)
    assert len(before - set(cluster.run(os.getpid).values())) == 1


def test_a_stopped_collection_resumes_with_every_row_once(address, collected_here, tmp_path):
    def stop_after_three(made, *_):
        yield from (next(made) for _ in range(3))
        made.close()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        collect(tmp_path, address, stop_after_three)
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "lines").iterdir()}
    assert len(kept) == 3
    np.testing.assert_equal(collect(tmp_path, address), collected_here)
    assert all(path.stat().st_mtime_ns == written for path, written in kept.items())


def test_a_task_that_ends_its_process_is_one_line_here_and_there(address):
    for scheduler in (None, address):
        with pytest.raises(SteadyhandError, match="a worker process died"):
            list(spread(os._exit, [1, 1], 2, scheduler))


def test_a_tasks_own_timeout_is_raised(address):
    def time_out(_):
        raise TimeoutError("the disk is away")

    with pytest.raises(TimeoutError, match="the disk is away"):
        list(spread(time_out, [0], 1, address))


def test_workers_with_other_code_or_weights_are_refused(address, monkeypatch):
    monkeypatch.setattr("steadyhand_lab.cluster.PACKAGES", ("steadyhand_base",))
    with pytest.raises(SteadyhandError, match="has another Steadyhand"):
        list(spread(abs, [0], 1, address))


def test_an_address_with_no_scheduler_is_named(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("steadyhand_lab.cluster.PATIENCE", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        for given in (address, "ftp://127.0.0.1:1:2"):
            assert main(["clear", "--planner", "nudge", "--scheduler", given, "--out", str(tmp_path)]) == 2
            assert f'scheduler is "{given}", and no Dask scheduler answers' in capsys.readouterr().err
