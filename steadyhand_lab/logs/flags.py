"""How to read a log that doesn't use the usual names."""

from typing import Literal

from pydantic import Field

from steadyhand_base.settings import Settings


class LogFlags(Settings):
    state: tuple[str, ...] = Field(
        (), description="where the positions are: a topic, a LeRobot feature, or CSV columns"
    )
    command: tuple[str, ...] = Field(
        (), description="where the commands are: topics, a LeRobot feature, or CSV columns in the same order"
    )
    command_kind: Literal["auto", "velocity", "position"] = Field(
        "auto", description="what the commands are; auto goes by their name, and then by the data"
    )
    joints: tuple[str, ...] = Field(
        (), description="the joints to read; also the names of commands that have none, in their order"
    )
    unit: Literal["auto", "rad", "deg"] = Field(
        "auto", description="the unit of angles; auto takes a CSV header's word for it, and converts no other"
    )
    time: str = Field("", description="a CSV's time column")
    time_unit: Literal["auto", "s", "ms", "us", "ns"] = Field("auto", description="the unit of that column")
    episode: str = Field("", description="a CSV's column of episode numbers")
