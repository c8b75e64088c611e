"""Tables laid by hand, and cells that misbehave."""

import random
from dataclasses import replace

from bench_arm.cell.shapes import draw_glass
from bench_arm.cell.simulated import SimulatedCell
from bench_arm.cell.tables import Table
from glass_planner.decisions import Choice
from glass_planner.loop import clear_table
from glass_planner.settings import PlannerSettings, planner_factory
from steadyhand_base.cell import BENCHMARK


def glass(kind, seed, x=0.48, y=-0.26):
    return draw_glass(kind, random.Random(seed), BENCHMARK).model_copy(update={"x": x, "y": y})


def table_of(kind, *places):
    """Each place is the seed of a glass's shape, then x and y."""
    return Table(table=1, kind=kind, glasses=tuple(glass(kind, *place) for place in places))


def clear(cell, **settings):
    return clear_table(cell, planner_factory(PlannerSettings(**settings))(cell.facts))


def pushes(clearing):
    return [action for action in clearing.actions if isinstance(action, Choice)]


class BadCamera(SimulatedCell):
    """`spoil(look)` gives the fields to replace."""

    def __init__(self, table, spoil):
        super().__init__(table)
        self.spoil = spoil

    def look(self):
        look = super().look()
        return replace(look, **self.spoil(look))
