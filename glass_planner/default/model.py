"""The default planner's forward model: what one glass does when the jaw pushes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit

from glass_planner.default import features as f
from glass_planner.default.waists import Catalogue
from glass_planner.ensemble import Ensemble
from glass_planner.stored import load_into
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import KINDS
from steadyhand_base.errors import InputError
from steadyhand_base.storage import save_arrays

FORMAT = "steadyhand.default-planner/1"
COPIES = 3
WIDTHS = (f.INPUTS, 128, 128, 128, 128, f.OUTPUTS)


@dataclass(frozen=True)
class Outcome:
    """A row a push, in the jaw's frame. Each spread is a mean absolute error."""

    topple: Floats
    """The worst copy's chance that the glass falls, jams the jaw, or very nearly falls."""
    wobble: Floats
    """The chance that it is left rolling on the edge of its foot."""
    move: Floats
    move_spread: Floats
    sway: Floats
    """[rows, bearings]: how far its axis is likely to get, at most, in each direction."""
    log_force: Floats
    log_force_spread: Floats


@dataclass(frozen=True)
class PushModel:
    networks: Ensemble
    catalogue: Catalogue
    about: Mapping[str, Any]
    """The fingerprint of the cell under `cell`, the training's settings, the factor on the odds of a
    topple under `caution`, and the veto's measured rate under `veto`."""

    @classmethod
    def load(cls, path: Path) -> Self:
        networks = Ensemble(COPIES, WIDTHS)
        arrays, about = load_into(networks.state_dict(), path, FORMAT)
        shapes = arrays.get("catalogue", np.zeros(0))
        if shapes.ndim != 2 or not np.isfinite(shapes).all() or set(shapes[:, 0]) != set(range(len(KINDS))):
            raise InputError(f"{path} has no whole catalogue of glasses.")
        return cls(networks, Catalogue(shapes), about)

    def save(self, path: Path) -> None:
        save_arrays(path, FORMAT, {**self.networks.arrays(), "catalogue": self.catalogue.shapes}, self.about)

    def predict(self, traits: f.Traits, offset: Floats, offset_doubt: Floats, travel: Floats) -> Outcome:
        """The networks know glasses to the left of the jaw's axis. The others are their mirror images."""
        said = self.networks.predict(f.inputs(traits, np.abs(offset), offset_doubt, travel))
        mean, right = said.mean(axis=0), offset < 0
        move, sway = mean[:, f.MOVE] * f.UNIT, mean[:, f.SWAY] * f.UNIT
        discord = np.abs(said[..., f.MOVE] - mean[:, f.MOVE]).mean(axis=0)
        move[right, 1] *= -1
        sway[right] = sway[right][:, f.MIRRORED_BEARINGS]
        return Outcome(
            expit(said[..., f.TOPPLE].max(axis=0) + np.log(self.about.get("caution", 1))),
            expit(mean[:, f.WOBBLE]),
            move,
            (np.exp(mean[:, f.MOVE_SPREAD].clip(max=5)) + discord) * f.UNIT,
            sway,
            mean[:, f.FORCE],
            np.exp(mean[:, f.FORCE_SPREAD].clip(max=5)),
        )
