import numpy as np
import pytest

from glass_planner.search import Schedule, search
from glass_planner.vetoes import Sieve, Tally

SCHEDULE = Schedule(draws=(200, 100, 100, 100), elites=10, floors=(0.001, 0.001))
LOW, HIGH = np.array([[-np.pi, 0.0]] * 2), np.array([[np.pi, 1.0]] * 2)


def test_each_search_finds_its_own_best_even_across_the_seam_of_the_circle():
    best = np.array([[np.pi, 0.3], [-1.0, 0.8]])

    def judge(actions):
        away = actions - best[:, None]
        return 1 - np.cos(away[..., 0]) + away[..., 1] ** 2

    actions, costs = search(judge, LOW, HIGH, SCHEDULE, np.random.default_rng(0))
    assert np.exp(1j * actions[:, 0]) == pytest.approx(np.exp(1j * best[:, 0]), abs=0.02)
    assert actions[:, 1] == pytest.approx(best[:, 1], abs=0.02)
    assert (costs < 1e-3).all()


@pytest.mark.parametrize("veto", [np.inf, np.nan, -np.inf])
def test_a_vetoed_action_never_wins(veto):
    def judge(actions):
        return np.where(actions[..., 1] < [[0.5], [2.0]], veto, actions[..., 1])

    actions, costs = search(judge, LOW, HIGH, SCHEDULE, np.random.default_rng(0))
    assert 0.5 <= actions[0, 1] < 0.51
    assert costs[1] == np.inf


def test_each_candidate_counts_once_under_the_first_veto_that_it_meets():
    tally = Tally(2)
    sieve = Sieve(tally, np.zeros(5, dtype=int))
    sieve.keep({"are far": np.array([0, 0, 1, 1, 1], bool), "are risky": np.array([0, 1, 0, 1, 1], bool)})
    assert sieve.costs(np.array([7.0, np.nan])).tolist() == [np.inf, np.inf, np.inf, 7.0, np.inf]
    assert tally.totals == {"are far": 2, "are risky": 1, "have no finite cost": 1}
    assert tally.reason(0).startswith("of 5 pushes, 2 are far, 1 are risky")
    assert tally.reason(1) == "its budget of pushes is spent"
