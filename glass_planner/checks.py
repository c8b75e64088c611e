"""Reasons to leave a whole table alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from glass_planner.decisions import Unsure
from steadyhand_base.cell import KINDS, CellFacts
from steadyhand_base.pushing import Look

MOST_GLASSES = 6
"""The most that the learned planners have been trained and measured on."""


def check_looks(looks: Sequence[Look]) -> None:
    """The looks of one decision are well formed and agree, and every glass stands."""
    for look in looks:
        if look.kind not in KINDS:
            raise Unsure(f"the look names the kind {look.kind!r}, which is none of {', '.join(KINDS)}")
        ids = look.ids.tolist()
        if len(set(ids)) < len(ids) or ids != looks[0].ids.tolist():
            raise Unsure("the looks don't agree on which glasses are on the table")
        if not 0 <= look.stray < 1:
            raise Unsure(f"the look gives the arm's stray as {look.stray}")
    sizes = np.array([(look.xy[:, 0], look.xy[:, 1], look.height, look.widest, look.foot) for look in looks])
    for _, column, row in np.argwhere(~np.isfinite(sizes))[:1]:
        name = ("x", "y", "height", "widest", "foot")[column]
        raise Unsure(f"the look gives glass {looks[0].ids[row]}'s {name} as NaN or infinite")
    for row in np.flatnonzero(~np.all([look.standing for look in looks], axis=0))[:1]:
        raise Unsure(f"glass {looks[0].ids[row]} is down, so nothing more is touched")


def check_apart(looks: Sequence[Look], facts: CellFacts) -> None:
    """No two glasses overlap by more than the noise of these looks explains."""
    xy, widest = (
        np.mean([look.xy for look in looks], axis=0),
        np.mean([look.widest for look in looks], axis=0),
    )
    gap = facts.room(xy, widest) + facts.grip_room - widest[:, None] / 2
    for i, j in np.argwhere(gap < -3 * facts.width_noise / np.sqrt(len(looks)))[:1]:
        raise Unsure(f"glasses {looks[0].ids[i]} and {looks[0].ids[j]} overlap by {-1000 * gap[i, j]:.0f} mm")


def check_trained_for(facts: CellFacts, trained_on: Mapping[str, str]) -> None:
    """A model is only asked about the cell that it was trained on."""
    if changed := [name for name, digest in facts.fingerprint().items() if trained_on.get(name) != digest]:
        raise Unsure(
            f"the weights were trained on a cell with another {', '.join(changed)}; train them again"
        )


def check_known(look: Look, facts: CellFacts, trained_on: Mapping[str, str]) -> None:
    check_trained_for(facts, trained_on)
    if len(look.ids) > MOST_GLASSES:
        raise Unsure(f"the table has {len(look.ids)} glasses, and the model knows at most {MOST_GLASSES}")
