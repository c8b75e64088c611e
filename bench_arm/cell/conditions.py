"""What a simulated cell keeps from its planner. The defaults are the benchmark."""

from pydantic import Field

from steadyhand_base.settings import Settings


class Floor(Settings):
    friction: float = Field(0.35, ge=0.05, le=1.5, description="sliding friction of the table top")


class Conditions(Floor):
    position_bias: float = Field(0.0, ge=-0.02, le=0.02, description="the camera adds this to every x [m]")
    width_bias: float = Field(0.0, ge=-0.02, le=0.02, description="the camera adds this to every width [m]")
