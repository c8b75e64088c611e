"""TD-MPC2 on whole tables, with the shipped weights."""

from dataclasses import replace
from functools import partial

import pytest
from glasses import clear, pushes, table_of

from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import numbered_table
from glass_planner.default.manner import Manner
from glass_planner.default.model import PushModel
from glass_planner.default.planner import DefaultPlanner
from glass_planner.ensemble import threads
from glass_planner.loop import clear_table
from glass_planner.settings import SHIPPED

pytest.importorskip("torchrl")
from glass_planner.tdmpc2.agent import Agent
from glass_planner.tdmpc2.imagining import imagined_plan

PAIR = table_of("straight_glass", (0, 0.44, -0.26), (2, 0.535, -0.26))
STEMMED = table_of("stemmed_glass", (0, 0.44, -0.26), (2, 0.535, -0.26))


def clear_with(agent, table, manner):
    cell, model = SimulatedCell(table), PushModel.load(SHIPPED / "default.safetensors")
    return clear_table(cell, DefaultPlanner(model, cell.facts, 0, manner, partial(imagined_plan, agent)))


@pytest.fixture
def agent():
    return Agent.load(SHIPPED / "tdmpc2.safetensors")


def test_it_clears_a_table():
    cell = SimulatedCell(numbered_table(4))
    clearing = clear(cell, planner="tdmpc2")
    assert set(cell.fates(clearing.refusals)) == {"racked"}
    assert pushes(clearing)


def test_the_same_table_gets_the_same_pushes_on_any_number_of_threads():
    def actions(count):
        with threads(count):
            return clear(SimulatedCell(numbered_table(2)), planner="tdmpc2").actions

    assert actions(1) == actions(2)


def test_weights_that_seek_a_topple_get_none_past_the_veto(agent, tmp_path):
    head = agent.networks.world_model.reward_head.module[-1]
    fall, best = 1, -1  # bins
    for part in (head.weight.data, head.bias.data):
        part[[fall, best]] = part[[best, fall]]
    assert pushes(clear_with(agent, STEMMED, Manner(vetoes=False)))[0].topple_chance > 0.5
    agent.save(tmp_path / "reckless")
    clearing = clear(SimulatedCell(STEMMED), planner="tdmpc2", weights=tmp_path / "reckless")
    assert all(push.topple_chance < 0.01 for push in pushes(clearing))
    assert "might topple a glass" in clearing.refusals[0]


def test_a_value_that_is_no_number_never_wins(agent):
    agent.networks.world_model.reward_head.module[-1].bias.data[0] = float("nan")
    clearing = clear_with(agent, PAIR, Manner())
    assert not clearing.actions
    assert "have no finite cost" in clearing.refusals[0]


def test_weights_of_another_cell_are_refused(agent):
    other = replace(agent, about={"cell": agent.about["cell"] | {"jaw": "another"}})
    assert "trained on a cell with another jaw" in clear_with(other, PAIR, Manner()).refusals[0]
