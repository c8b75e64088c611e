import json
import os
import subprocess
import sys

import pytest
from commands import steadyhand

from steadyhand_lab.cli.main import COMMANDS, main
from steadyhand_lab.cli.output import CommonOptions


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*command.split(), "--help"])
    assert stop.value.code == 0
    printed = capsys.readouterr().out
    assert f"usage: steadyhand {command}" in printed
    assert "(default: )" not in printed


def test_there_is_a_worker_for_each_core_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert CommonOptions().workers == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("words", ["--help", "help", "train --help"])
def test_the_overview_lists_every_command(words, capsys):
    assert main(words.split()) == 0
    overview = capsys.readouterr().out
    assert all(f"  {command} " in overview for command in COMMANDS)


def test_help_loads_nothing_heavy():
    script = f"""
import contextlib, sys
from steadyhand_lab.cli.main import main
for command in {list(COMMANDS)}:
    with contextlib.suppress(SystemExit):
        main([*command.split(), "--help"])
sys.exit(" ".join({{"torch", "mujoco", "numba", "rclpy"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("claer", '"claer" is not a command'),
        ("clear --planner best", 'planner is "best". Choose from: default, reference'),
        ("clear --jaw absolut", "Choose from: ideal, velocity, relative, absolute"),
        ("clear --numbers 9-3", "rising ranges"),
        ("clear --delay 2", "delay is set, but the jaw is ideal"),
        ("clear --gain 0.7", "gain is set, but the jaw is ideal"),
        ("clear --planner nudge --looks 3", "looks is set, but the nudge planner has no use for it"),
        ("clear --tables a --numbers 1", "tables and numbers are both set"),
        ("push --numbers 1", "pushes is missing"),
        ("push --pushes a --speed 3", "unrecognized arguments: --speed"),
    ],
)
def test_bad_input_exits_2_with_one_line(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("more", ["--numbers 1", "--numbers 0-31 --workers 2"])
def test_a_refusal_that_comes_late_leaves_only_the_folders_that_were_there(tmp_path, more):
    (there := tmp_path / "there").mkdir()
    done = steadyhand("clear", "--weights", "nowhere", *more.split(), "--out", there / "new" / "newer")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "nowhere can't be read" in done.stderr
    assert list(tmp_path.rglob("*")) == [there]


def test_each_listed_push_starts_from_a_fresh_table(tmp_path, capsys):
    from bench_arm.cell.tables import numbered_table

    first = numbered_table(0).glasses[0]
    start = [first.x, first.y - first.widest / 2 - 0.01]
    push = {"table": 0, "glass": 0, "start": start, "heading": 1.5708, "reach": 0.05, "travel": 0.005}
    (tmp_path / "p.json").write_text(json.dumps([push, push]))
    assert main(["push", "--numbers", "0", "--pushes", str(tmp_path / "p.json"), "--json"]) == 0
    one, again = json.loads(capsys.readouterr().out)["pushes"]
    assert one == again
    assert one["final_xy"][0] == pytest.approx([first.x, first.y + 0.005], abs=0.001)
