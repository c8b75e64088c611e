"""Prints how `tune` fares on random logs with known answers: the table in docs/tune.md."""

from collections import Counter

import numpy as np
from servo_logs import Joint

from tracker_controller.tuning.fit import fit_joint

LOGS = 200
FIRST_SEED = 6000
"""The fit's rules were chosen on lower seeds."""
GROUPS = {
    "velocity commands": {"kind": "velocity"},
    "velocity commands from a tracker": {"kind": "velocity", "tracked": True},
    "position commands": {"kind": "position"},
}


def random_joint(seed, kind, tracked=False):
    random = np.random.default_rng(seed)
    rate, delay = random.choice([25, 50, 100, 200]), random.integers(200) / 1000
    lag = random.choice([0, 1, 1, 1]) * random.uniform(0.01, 0.25)
    return Joint(
        kind=kind,
        delay=delay,
        lag=lag,
        gain=random.uniform(0.7, 1.15),
        rate=rate,
        motion=random.choice(["steps", "sines"]),
        stiffness=tracked * min(10, random.uniform(0.3, 0.7) / (delay + lag + 1 / rate)),
        noise=random.choice([0.0001, 0.0005, 0.002, 0.005]),
        gust=random.choice([0, 0.002, 0.01]),
        seed=seed,
    )


def outcomes(joint):
    fit = fit_joint(joint.record(joint.uneven()))
    if not (fit.delay and fit.gain):
        return ["says that it can't tell"]
    found = (fit.delay, fit.lag, fit.gain)
    pairs = zip(found, (joint.delay, joint.lag, joint.gain), strict=True)
    covered = ["all three intervals hold the truth"] * all(abs(a.value - b) <= a.error for a, b in pairs)
    place = "within tolerance" if joint.matches(*(each.value for each in found)) else "outside"
    return [place + ", and says roughly" * ("roughly" in " ".join(fit.notes)), *covered]


if __name__ == "__main__":
    for place, (group, settings) in enumerate(GROUPS.items()):
        seeds = range(FIRST_SEED + place * LOGS, FIRST_SEED + (place + 1) * LOGS)
        counts = Counter(outcome for seed in seeds for outcome in outcomes(random_joint(seed, **settings)))
        print(group, dict(counts), flush=True)
