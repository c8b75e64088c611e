import json
import subprocess
import sys

import numpy as np
import pytest

from bench_arm.course import Course
from chunk_policy.learned.model import FORMAT, SHIPPED, Model
from steadyhand_base.chunk import KINDS
from steadyhand_base.errors import InputError
from steadyhand_base.kinematics import tip
from steadyhand_base.policy import Observation
from steadyhand_base.storage import load_arrays, save_arrays
from steadyhand_lab.cli.main import main
from steadyhand_lab.experiments.batch import run_trials, simulate
from steadyhand_lab.experiments.layouts import success_on_unseen
from steadyhand_lab.experiments.policies import make_policy, seen_posts
from steadyhand_lab.experiments.trial import Trial

COURSE = Course()
POSE, POSTS = COURSE.start_pose(np.array([0.0, 0.02])), np.array(COURSE.posts)


def chunk(steps=16, pose=POSE, posts=POSTS, **settings):
    trial = Trial(**{"policy": "learned"} | settings)
    return make_policy(trial, trial.course).infer(Observation(pose, 0.0, steps, posts))


def test_eight_layouts_are_enough_to_learn_from_and_not_to_copy(tmp_path, capsys):
    weights, shown = str(tmp_path / "policy.pt"), str(tmp_path / "shown.csv")
    assert main(["train", "policy", "--layouts", "8", "--seed", "11", "--out", weights, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["episodes"] == 8
    assert main(["export", "--layouts", "8", "--seed", "11", "--out", shown]) == 0
    assert success_on_unseen(weights, Trial(runs=2), 60) >= 0.95
    assert 0.05 < success_on_unseen(shown, Trial(runs=2), 60) < 0.4


def test_the_shipped_policy_follows_the_posts_where_copying_fails():
    trials = [Trial(policy=name, shift=shift) for name in ("learned", "nearest") for shift in (-0.02, 0.02)]
    success = [result.row()["success"] for result in run_trials(trials)]
    assert min(success[:2]) >= 0.99
    assert max(success[2:]) < 0.15


def test_it_answers_without_torch_or_the_expert():
    script = (
        "import sys, numpy as np\n"
        "from chunk_policy.learned.policy import *\n"
        "from chunk_policy.learned.model import SHIPPED\n"
        "seen = Observation(np.ones((1, 2)), 0, 4, np.ones((5, 2)))\n"
        "LearnedPolicy(Model.load(SHIPPED), PolicySettings(), 0.05).infer(seen)\n"
        "sys.exit(bool({'torch', 'bench_arm'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=SHIPPED.parents[2])


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_means_the_same_path_once_it_has_joined_it(kind):
    assert chunk(40, kind=kind).targets()[3:] == pytest.approx(chunk(40).values[3:], abs=1e-9)


def test_moving_the_arm_with_the_posts_moves_the_path():
    raised = chunk(pose=COURSE.start_pose(np.array([0.1, 0.12])), posts=POSTS + np.array([0, 0.1]))
    assert tip(COURSE.links, raised.values) - [0, 0.1] == pytest.approx(tip(COURSE.links, chunk().values))


def test_another_rate_gives_the_same_motion():
    assert chunk(48, course=Course(rate=60)).values[2::3] == pytest.approx(chunk().values)


def test_a_run_does_not_depend_on_its_batch():
    trial = Trial(policy="learned", post_error=0.01, seed=3)
    assert simulate(trial, range(5, 6)).poses[150, 0] == pytest.approx(
        simulate(trial, range(9)).poses[150, 5]
    )


def test_each_run_misreads_the_posts_in_its_own_way():
    errors = seen_posts(Trial(post_error=0.005), range(400)) - POSTS
    assert errors.std(axis=0) == pytest.approx(0.005, rel=0.15)


def test_another_arm_or_other_posts_are_refused():
    with pytest.raises(InputError, match=r"links of \[0.5, 0.5\]"):
        chunk(course=Course(links=(0.6, 0.5)))
    with pytest.raises(InputError, match="5 posts, and is told of 0"):
        chunk(posts=None)
    with pytest.raises(InputError, match="but the arm has 3"):
        chunk(pose=np.zeros((1, 3)))


@pytest.mark.parametrize(
    ("arrays", "about", "cause"),
    [
        ({"1.bias": np.full(128, np.nan)}, {}, "not finite"),
        ({"1.weight": np.zeros(3)}, {}, "don't fit"),
        ({}, {"posts": 4}, "don't fit"),
        ({}, {"joints": ["a"]}, "don't fit"),
        ({}, {"period": 0}, "period is 0"),
    ],
)
def test_damaged_weights_are_refused(tmp_path, arrays, about, cause):
    whole, described = load_arrays(SHIPPED, FORMAT)
    save_arrays(tmp_path / "weights", FORMAT, whole | arrays, described | about)
    with pytest.raises(InputError, match=cause):
        Model.load(tmp_path / "weights")


@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_weights_that_were_cut_short_are_refused(tmp_path, share):
    (tmp_path / "weights").write_bytes(SHIPPED.read_bytes()[: int(share * SHIPPED.stat().st_size)])
    with pytest.raises(InputError, match="not a whole"):
        chunk(policy=str(tmp_path / "weights"))


@pytest.mark.parametrize("name", ["", "lerned", "a\0b"])
def test_an_unknown_policy_lists_the_choices(name):
    with pytest.raises(InputError, match="Choose from: nearest, learned"):
        chunk(policy=name)


def test_a_seed_gives_the_same_weights_and_never_replaces_a_file(tmp_path, capsys):
    def train(name, seed):
        flags = ["--layouts", "1", "--updates", "20", "--seed", seed, "--out", str(tmp_path / name)]
        return main(["train", "policy", *flags]), Model.load(tmp_path / name).layers[0][0].tobytes()

    status, first = train("a", "1")
    assert train("b", "1") == (status, first) != train("c", "2")
    assert train("a", "2") == (2, first)
    assert "is there already" in capsys.readouterr().err


def test_the_layouts_experiment_reports_each_training(tmp_path, capsys):
    small = ["--seen", "1", "64", "--trainings", "1", "--updates", "10", "--unseen", "12", "--runs", "2"]
    assert main(["layouts", *small, "--workers", "1", "--json", "--out", str(tmp_path)]) == 0
    few, many = json.loads(capsys.readouterr().out)["points"]
    assert (few["seen"], many["seen"]) == (1, 64)
    assert few["nearest"] < 0.3 < many["nearest"]
    assert "<svg" in (tmp_path / "report.html").read_text()
