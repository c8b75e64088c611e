"""From a log to a fit of each joint and advice."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from steadyhand_base.errors import InputError
from steadyhand_lab.logs.flags import LogFlags
from steadyhand_lab.logs.log import Log, read_log
from tracker_controller.tuning.advice import Advice, advise
from tracker_controller.tuning.fit import fit_joint
from tracker_controller.tuning.plans import Plans
from tracker_controller.tuning.verdict import JointFit

FORMAT = "steadyhand.tune/1"


@dataclass(frozen=True)
class Tuned:
    path: Path
    fits: list[JointFit]
    advice: Advice | None
    notes: list[str]

    def described(self) -> dict[str, Any]:
        """As JSON. What the log can't tell is null."""
        advice = {}
        if self.advice:
            advice = {"kind": "absolute"} | self.advice.settings.model_dump(mode="json", exclude_unset=True)
            advice |= {"stiffness_ceiling": self.advice.ceilings, "reasons": self.advice.reasons}
        joints = [_described(fit) for fit in self.fits]
        return {
            "format": FORMAT,
            "log": str(self.path),
            "joints": joints,
            "advice": advice,
            "notes": self.notes,
        }


def tune(path: Path, flags: LogFlags, plans: Plans, workers: int = 1) -> Tuned:
    log = read_log(path, flags)
    with threadpool_limits(1), ThreadPoolExecutor(workers) as pool:
        fits = list(pool.map(fit_joint, log.records()))
    if not any(fit.period > 0 for fit in fits):
        names = ", ".join(fit.name for fit in fits if fit.notes == fits[0].notes)
        raise InputError(f"{path}, {names}: {fits[0].notes[0]}")
    advice = advise(fits, plans)
    notes = advice.notes if advice else ["No settings are advised, as no joint's fit is good enough."]
    return Tuned(path, fits, advice, [*log.notes, *_remarks(log), *notes])


def _remarks(log: Log) -> list[str]:
    remarks = []
    if idle := [name for name in log.positions if name not in log.commands]:
        remarks.append(f"The log has no commands for {', '.join(idle)}.")
    if not log.may_be_radians():
        remarks.append(
            "The positions are too large to be radians. The fit doesn't depend on the unit, "
            "but the tracker takes radians."
        )
    return remarks


def _described(fit: JointFit) -> dict[str, Any]:
    estimates = {"delay": fit.delay, "lag": fit.lag, "gain": fit.gain}
    return {
        "name": fit.name,
        **{key: estimate and estimate.value for key, estimate in estimates.items()},
        "uncertainty": {key: estimate and estimate.error for key, estimate in estimates.items()},
        "command": fit.kind,
        "explained": fit.explained,
        "notes": fit.notes,
    }
