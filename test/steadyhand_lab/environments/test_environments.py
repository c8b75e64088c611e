import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from steadyhand_base.errors import InputError
from steadyhand_base.policy import Observation
from steadyhand_lab.environments.glasses import LOOK, PUSH, STOP, TAKE
from steadyhand_lab.experiments.batch import simulate
from steadyhand_lab.experiments.measures import OUTCOMES, score
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.experiments.trial import Trial

COURSE, GLASSES = "steadyhand/Course-v0", "steadyhand/Glasses-v0"


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (COURSE, {}),
        (COURSE, {"kind": "absolute", "vary": True, "latency": 3, "post_error": 0.005}),
        (COURSE, {"kind": "relative", "tracker": "predictive", "delay": 2, "chunk": 1}),
        (GLASSES, {}),
    ],
)
def test_gymnasiums_checker_has_not_even_a_warning(name, settings):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(name, **settings).unwrapped)


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "velocity", "chunk": 4},
        {"kind": "relative", "chunk": 2},
        {"kind": "absolute", "chunk": 16, "tracker": "predictive", "delay": 2, "latency": 3, "shift": 0.012},
    ],
)
def test_episodes_are_the_runs_of_a_sweep(settings):
    trial, env = Trial(seed=4, **settings), gymnasium.make(COURSE, **settings)
    policy, steps, outcomes = make_policy(trial, trial.course), env.action_space.shape[0], []
    for run in range(12):
        (seen, info), total = env.reset(seed=None if run else 4), 0.0
        while "outcome" not in info:
            chunk = policy.infer(Observation(seen["state"][None], 0.0, steps))
            seen, reward, _, truncated, info = env.step(chunk.values[:, 0] / env.unwrapped.scale)
            total += reward
        assert truncated == (info["outcome"] == "timeout")
        assert (total > 2) == (info["outcome"] == "success")
        outcomes.append(info["outcome"])
    assert outcomes == [OUTCOMES[each] for each in score(trial, simulate(trial, range(12))).outcome]
    assert len(set(outcomes)) > 1


def test_the_course_refuses_what_it_would_ignore_or_choke_on():
    with pytest.raises(InputError, match="policy is no setting"):
        gymnasium.make(COURSE, policy="learned")
    env = gymnasium.make(COURSE).unwrapped
    assert env.reset(options={"shift": 0.05})[0]["posts"][:, 1] == pytest.approx(0.6)
    with pytest.raises(InputError, match="finite"):
        env.step(np.full((1, 2), np.nan))


def act(verb, glass=0, push=(0, 0, 0)):
    return {"verb": verb, "glass": glass, "push": np.array(push, np.float32)}


def room(seen):
    x, y, _, widest, _ = seen["glasses"][seen["present"] == 1].T
    gaps = np.hypot(x - x[:, None], y - y[:, None]) - widest / 2 + np.eye(len(x))
    return gaps.min(axis=1) - 0.0762


def test_a_take_is_rewarded_only_with_room():
    env = gymnasium.make(GLASSES)
    number = next(n for n in range(50) if room(env.reset(seed=0, options={"table": n})[0]).max() > 0.01)
    spare = room(env.reset(seed=0, options={"table": number})[0])
    seen, reward, ended, _, _ = env.step(act(TAKE, spare.argmax()))
    assert (reward, ended, seen["present"][spare.argmax()]) == (1, False, 0)
    assert "not on the table" in env.step(act(TAKE, spare.argmax()))[4]["refused"]
    _, reward, ended, _, info = env.step(act(TAKE, spare.argmin()))
    assert (reward, ended, info["outcome"]) == (-5, True, "wrong")


def test_a_push_goes_the_way_and_the_distance_that_it_says():
    env, moved = gymnasium.make(GLASSES), []
    for glass in range(4):
        before, _ = env.reset(seed=0, options={"table": 0})
        after, *_ = env.step(act(PUSH, glass, (0.5, 0, -0.6)))
        assert after["pushes_left"][glass] == 3
        if after["felt"][1]:
            moved.append((after["glasses"] - before["glasses"])[glass, :2])
    assert np.median(moved, axis=0) == pytest.approx([0, 0.02], abs=0.004)


def test_an_episode_ends_at_a_stop_or_with_the_looks():
    env = gymnasium.make(GLASSES)
    assert all(env.reset(seed=seed)[1]["table"] >= 100_000 for seed in range(3))
    assert [env.step(act(LOOK))[3] for _ in range(99)] == [False] * 98 + [True]
    env.reset()
    assert env.step(act(STOP))[4]["outcome"] == "incomplete"
