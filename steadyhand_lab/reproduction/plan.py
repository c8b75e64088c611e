"""The experiments: what each one varies, and what it measures. The arm is the worn one unless it says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from tracker_controller.timing import Seam

LENGTHS = (1, 2, 4, 8, 16, 32, 64, 235)


@dataclass(frozen=True)
class Experiment:
    title: str
    finding: str
    setting: str
    values: Sequence[float]
    measures: Sequence[str]
    series: Mapping[str, Mapping[str, Any]]
    """Each line's name, and its other settings. Of a list of values, each point takes the best."""
    by_measure: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Settings that hold for one measure only."""


def _laws(chunk: int, finding: str) -> Experiment:
    stiffness = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20]
    series: dict[str, dict[str, Any]] = {
        "proportional": {"stiffness": stiffness},
        "feedforward": {"tracker": "feedforward", "stiffness": stiffness},
        "predictive": {"tracker": "predictive", "stiffness": [10, 20, 40]},
        "predictive, untuned": {"tracker": "predictive"},
    }
    return Experiment(
        f"Three control laws under delay, with absolute chunks of {chunk}",
        f"{finding} Each law has its best stiffness at each delay, chosen on other gusts.",
        "delay",
        (0, 1, 2, 3, 4, 6),
        ("success",),
        {name: {**settings, "chunk": chunk} for name, settings in series.items()},
    )


EXPERIMENTS = {
    "drift": Experiment(
        "The drift of a velocity chunk is a sum",
        "Nothing in a velocity says where the arm is, so every gust and every shortfall of gain stays. Drift "
        "grows with the chunk, and success falls before drift has spent the clearance (upright lines).",
        "chunk",
        LENGTHS,
        ("drift", "success"),
        {
            "new arm": {"kind": "velocity", "gain": 1, "gust": 0.05},
            "worn arm": {"kind": "velocity"},
            "worn arm, no gusts": {"kind": "velocity", "gust": 0},
        },
    ),
    "shove": Experiment(
        "A shove measures the loop gain",
        "Both joints are shoved by 0.012 rad in the middle of a chunk, with no gusts. Velocities keep all of "
        "it, even when the policy looks again at every step. A tracker keeps 1 − k of it at each step.",
        "steps_later",
        (0, 1, 2, 3, 4, 6, 8, 12, 16, 20),
        ("shove_left",),
        {
            "velocity": {"kind": "velocity"},
            "absolute": {"kind": "absolute"},
            "velocity, chunks of 1": {"kind": "velocity", "chunk": 1},
        },
    ),
    "origin": Experiment(
        "Relative against absolute targets",
        "The same tracker follows both, with the same spread. A relative chunk starts from wherever the arm "
        "is, so each one keeps the last one's error. An absolute chunk starts on the demonstrated path.",
        "chunk",
        LENGTHS,
        ("success", "end_offset", "drift"),
        {"relative": {"kind": "relative"}, "absolute": {"kind": "absolute"}},
    ),
    "gain": Experiment(
        "A weaker arm",
        "Gain changes the motion that a velocity means. It changes only how fast a target is reached.",
        "gain",
        (0.6, 0.7, 0.85, 1.0, 1.15),
        ("success", "drift"),
        {"velocity": {"kind": "velocity"}, "absolute": {"kind": "absolute"}},
    ),
    "delay": Experiment(
        "Delay puts a ceiling on stiffness",
        "Absolute chunks of 64 steps. Past k = 2 sin(π / (4 delay + 2)) (upright lines), the tracker "
        "corrects an error that has already gone, and the arm swings.",
        "stiffness",
        (4, 6, 8, 10, 12, 15, 20, 25, 30),
        ("success", "drift"),
        {f"delay {delay}": {"chunk": 64, "delay": delay} for delay in (1, 2, 3)},
    ),
    "soft": Experiment(
        "A soft tracker runs out of time",
        "The arm trails its target, and each chunk starts from where the arm is. Chunks shorter than "
        "4.6 (1 − k) / k steps (upright lines) lose so much that the run times out.",
        "chunk",
        LENGTHS[:-1],
        ("success", "timeout"),
        {f"stiffness {stiffness}": {"stiffness": stiffness} for stiffness in (5, 10, 15)},
    ),
    "bins": Experiment(
        "Targets rounded to bins",
        "Absolute chunks of 8 steps. Runs are lost once rounding can spend the clearance. Bins over the "
        "range that each joint uses are several times finer than as many bins over ±π.",
        "bins",
        (16, 32, 64, 128, 256, 512),
        ("success", "rounding"),
        {"over ±π": {"chunk": 8}, "over each joint's range": {"chunk": 8, "bin_range": "joint"}},
    ),
    "shift": Experiment(
        "Exact about the old world",
        "The posts move up and the demonstrations don't. Success ends where the clearance does.",
        "shift",
        (-0.025, -0.02, -0.015, -0.01, 0, 0.01, 0.015, 0.02, 0.025),
        ("success", "clearance"),
        {"absolute": {}},
    ),
    "laws_1": _laws(1, "A late arm is looked up where it was, unless the law predicts where it will be."),
    "laws_16": _laws(16, "With long chunks, feed-forward at a low stiffness is as good as prediction."),
    "seams": Experiment(
        "Inference that takes time",
        "Absolute chunks of 32 steps. Waiting for each chunk stops the arm, and runs out of time. The other "
        "seams keep it moving, and differ in smoothness. Gusts would drown the jerk, so it has none.",
        "latency",
        (1, 2, 4, 8, 12, 16),
        ("success", "jerk"),
        {seam: {"chunk": 32, "seam": seam} for seam in get_args(Seam)},
        {"jerk": {"gust": 0}},
    ),
}
