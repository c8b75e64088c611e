"""One figure of ours, beside its formula and the published one."""

import math
from dataclasses import dataclass

from steadyhand_lab.experiments.results import Z95, wilson
from steadyhand_lab.reproduction import published


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]
    """Our own, at 95 %."""
    published_error: float = 0.0
    """The standard error that this figure has in a sample as small as the published one."""

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, (value, value))

    @classmethod
    def sampled(cls, value: float, scatter: float, count: int, published_count: int) -> "Estimate":
        """`scatter` is the standard error from one sample."""
        half = Z95 * scatter / math.sqrt(count)
        return cls(value, (value - half, value + half), scatter / math.sqrt(published_count))


@dataclass(frozen=True)
class Point:
    experiment: str
    series: str
    setting: str
    at: float
    measure: str
    ours: Estimate
    formula: float | None = None
    chosen: str = ""
    """The settings that were tuned for this point."""

    @property
    def published(self) -> tuple[float, float] | None:
        """The published figure, as a range. Most have both ends the same."""
        value = published.FIGURES.get((self.experiment, self.series, self.measure), {}).get(self.at)
        return value if value is None or isinstance(value, tuple) else (value, value)

    @property
    def published_interval(self) -> tuple[float, float] | None:
        """What the published figure allows at 95 %, given its sample and its rounding."""
        if self.published is None:
            return None
        low, high = self.published
        if self.measure == "success":
            return wilson(round(low * published.RUNS), published.RUNS)
        margin = Z95 * self.ours.published_error + published.ROUNDING[self.measure]
        return low - margin, high + margin

    @property
    def agrees(self) -> bool | None:
        """Whether the two intervals meet, if there is a published figure."""
        theirs = self.published_interval
        return theirs and theirs[0] <= self.ours.interval[1] and self.ours.interval[0] <= theirs[1]

    def row(self) -> dict[str, object]:
        names = ("experiment", "series", "setting", "at", "measure", "chosen", "formula", "agrees")
        low, high = self.published or (None, None)
        return {
            **{name: getattr(self, name) for name in names},
            "ours": self.ours.value,
            "ours_low": self.ours.interval[0],
            "ours_high": self.ours.interval[1],
            "published_low": low,
            "published_high": high,
        }
