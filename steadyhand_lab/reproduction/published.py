"""The figures of the lesson "Targets, not velocities", which the arm bench comes from. SI units.

Each simulated one is from 200 runs, and each of loop gain from 48 shoves.
"""

RUNS = 200
SHOVES = 48

ROUNDING = {
    "success": 0.0,
    "drift": 0.00005,
    "end_offset": 0.00005,
    "clearance": 0.00005,
    "rounding": 0.00005,
    "shove_left": 0.005,
}
"""Half of the last digit that was printed."""

Value = float | tuple[float, float]
"""One figure, or the range that was given for several."""

_H = (1, 4, 16, 64, 235)
_SHORT = (1, 2, 4, 8, 16)
_SHIFTS = (-0.02, -0.01, 0, 0.01, 0.02)


def _at(places: tuple[float, ...], *values: Value) -> dict[float, Value]:
    return dict(zip(places, values, strict=True))


FIGURES: dict[tuple[str, str, str], dict[float, Value]] = {
    ("drift", "new arm", "drift"): _at(_H, 0.0020, 0.0041, 0.0083, 0.0154, 0.0330),
    ("drift", "new arm", "success"): _at(_H, 0.76, 0.97, 0.93, 0.675, 0.44),
    ("drift", "worn arm", "drift"): _at(_H, 0.0035, 0.0079, 0.0214, 0.0643, 0.1936),
    ("drift", "worn arm", "success"): _at(_H, 0.31, 0.41, 0.175, 0.005, 0.0),
    ("drift", "worn arm, no gusts", "drift"): {16: 0.0166},
    ("drift", "worn arm, no gusts", "success"): {8: 1.0, 16: 0.0},
    ("shove", "velocity", "shove_left"): {1: 1.0, 8: 1.0},
    ("shove", "absolute", "shove_left"): {1: 0.15, 8: 0.0},
    ("shove", "velocity, chunks of 1", "shove_left"): {20: 1.13},
    ("origin", "relative", "success"): _at(_SHORT, 0.31, 0.695, 0.96, 1.0, 1.0),
    ("origin", "relative", "end_offset"): _at(_SHORT, 0.0136, 0.0064, 0.0036, 0.0026, 0.0020),
    ("origin", "absolute", "success"): dict.fromkeys((*_SHORT, 235), 1.0),
    ("origin", "absolute", "end_offset"): dict.fromkeys(_SHORT, (0.0015, 0.0019)),
    ("origin", "absolute", "drift"): {**dict.fromkeys((*_SHORT, 32, 64), (0.0032, 0.0038)), 235: 0.0038},
    ("gain", "velocity", "success"): {0.7: 0.0},
    ("gain", "absolute", "success"): {0.7: 1.0},
    ("delay", "delay 1", "success"): {20: 0.98, 30: 0.0},
    ("delay", "delay 2", "success"): {10: 0.985, 15: 0.01, 20: 0.0},
    ("delay", "delay 3", "success"): {6: 0.99, 12: 0.0},
    ("soft", "stiffness 5", "success"): {1: 0.0, 16: 0.13, 32: 0.985, 64: 0.99},
    ("soft", "stiffness 10", "success"): {4: 0.0, 8: 1.0},
    ("soft", "stiffness 15", "success"): {1: 0.0, 4: 1.0},
    ("bins", "over ±π", "success"): {256: 1.0, 128: 0.86, 64: 0.56},
    ("bins", "over ±π", "rounding"): {256: 0.0147, 128: 0.0300, 64: 0.0553},
    ("shift", "absolute", "success"): _at(_SHIFTS, 0.055, 0.995, 1.0, 1.0, 0.005),
    ("shift", "absolute", "clearance"): _at(_SHIFTS, 0.0006, 0.0087, 0.0155, 0.0079, -0.0002),
}
"""By experiment, series and measure, then by the value of the setting that the experiment varies."""
