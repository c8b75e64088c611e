"""The cell node's parameters."""

from pydantic import Field

from bench_arm.cell.conditions import Conditions
from bench_arm.plant import PlantSettings


class CellNodeSettings(PlantSettings, Conditions):
    table: int | None = Field(None, ge=0, description="the number of a table to lay at the start")
    seed: int = Field(0, ge=0, lt=2**32, description="for the camera's noise and the arm's gusts")
    carried: bool = Field(False, description="the arm carries the jaw, under a tracker and a stroke policy")
    stray: float = Field(0.0, ge=0, description="what each look says of that arm's tracking error [m]")
    pace: float = Field(0.0, ge=0, description="simulated seconds a second (0: no limit)")
