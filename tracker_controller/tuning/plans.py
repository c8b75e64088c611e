"""What the advice needs to know and no log holds."""

from pydantic import Field

from steadyhand_base.settings import Settings


class Plans(Settings):
    inference_time: float = Field(0.1, ge=0, le=60, description="how long the policy takes to answer [s]")
    chunk_rate: float | None = Field(
        None, ge=0.1, le=2000, description="the policy's steps a second [Hz] (default: the log's, up to 30)"
    )
    rate: float | None = Field(
        None, ge=10, le=2000, description="the tracker's ticks a second [Hz] (default: the log's, up to 500)"
    )
