"""What the planner believes of a table, from every look and everything that the jaw felt."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glass_planner.decisions import Choice, Unsure
from glass_planner.default.evidence import likelihood, moments
from glass_planner.default.features import FRICTION_PRIOR, FRICTIONS, WOBBLE_DOUBT, Traits
from glass_planner.default.forecast import Forecast
from glass_planner.default.model import PushModel
from glass_planner.default.picture import Picture
from glass_planner.default.tracked import Tracked
from glass_planner.geometry import first_touch, to_frame
from steadyhand_base.arrays import Floats
from steadyhand_base.cell import KINDS, CellFacts
from steadyhand_base.pushing import Look

FRICTION_GRID = np.linspace(*FRICTIONS, 33)
LEAST_FRICTION_DOUBT = 0.012
CAMERA_DOUBT = 0.0004
"""What averaging can't remove from a reading, until touches show more [m]."""
TOUCH_DOUBT = 0.0006
NOISIER = 1.6
"""Looks that scatter this many times more than the cell's facts say are refused."""


class Belief:
    """Sizes are averaged over all looks, and places over those since a glass last moved.

    A touch weighs the waists that a glass may have. How it then moved, and the force that this
    took, weigh the table's friction. Touches that no waist explains widen every doubt.
    """

    def __init__(self, model: PushModel, facts: CellFacts) -> None:
        self._model, self._facts = model, facts
        self._glasses: defaultdict[int, Tracked] = defaultdict(Tracked)
        self._friction = -0.5 * ((FRICTION_GRID - FRICTION_PRIOR[0]) / FRICTION_PRIOR[1]) ** 2
        self._surprises = [0.0]

    def see(self, looks: Sequence[Look], after_a_push: bool = False) -> Picture:
        facts = self._facts
        sizes = np.array([(each.height, each.widest, each.foot) for each in looks]).transpose(2, 0, 1)
        places = np.array([each.xy for each in looks]).transpose(1, 0, 2)
        _check_scatter("widths", sizes[..., 1:], facts.width_noise)
        _check_scatter("places", places, facts.position_noise)
        for row, glass in enumerate(looks[0].ids.tolist()):
            self._glasses[glass].see(sizes[row], places[row], facts.position_noise, after_a_push)
        return self._picture(looks[0])

    def expect(self, before: Picture, made: Choice, foreseen: Forecast) -> None:
        """A push has been made. It was planned on `before`, and is the only one in `foreseen`."""
        glasses, target = (
            [self._glasses[glass] for glass in before.ids.tolist()],
            self._glasses[made.push.glass],
        )
        if made.felt is not None and made.felt.blocked:
            pushed = [glass for glass in glasses if glass.pushed]
            for glass in [target] if target.pushed or not pushed else pushed:
                glass.suspect()
            return
        for row in np.flatnonzero(foreseen.moved[0]):
            spread = foreseen.spread[0, row] + before.wobble_doubt[row]
            glasses[row].expect(foreseen.xy[0, row], spread, foreseen.wobble[0, row])

    def feel(self, before: Picture, made: Choice, foreseen: Forecast) -> None:
        """Learn from that push, if it was to touch one glass alone that stood still."""
        push, felt, row = made.push, made.felt, int(foreseen.pushes.target[0])
        if felt is None or felt.touched is None or felt.jammed or made.landed is None:
            return
        if foreseen.moved.sum() > 1 or before.wobble_doubt[row] > WOBBLE_DOUBT / 4:
            return
        along, offset = to_frame(before.xy[row] - push.start, push.forward).tolist()
        self._touch(before, row, offset, felt.touched - along)
        same = np.ones(len(FRICTION_GRID))
        traits = before.traits[np.full(len(same), row)]
        traits = replace(traits, friction=FRICTION_GRID, friction_doubt=LEAST_FRICTION_DOUBT * same)
        said = self._model.predict(traits, offset * same, before.xy_doubt[row] * same, push.travel * same)
        moved = to_frame(made.landed - before.xy[row], push.forward)
        spread = said.move_spread + before.xy_doubt[row] + WOBBLE_DOUBT * said.wobble[:, None]
        self._friction += (
            likelihood(moved - said.move, spread).sum(axis=1) / 2
            + likelihood(np.log(max(felt.peak_force, 1e-3)) - said.log_force, said.log_force_spread + 0.02)
            + np.log1p(-said.topple.clip(max=0.99))
        )

    def _touch(self, before: Picture, row: int, offset: float, tip: float) -> None:
        across = before.xy_doubt[row]
        tips = first_touch(offset + np.array([0, -across, across]), before.radii[1, row], self._facts)
        if not np.isfinite(tips).all():
            return
        doubt = math.hypot(TOUCH_DOUBT, 1.5 * before.traits.stray[row], np.ptp(tips) / 2)
        self._glasses[int(before.ids[row])].touches.append((offset, tip, doubt))
        slope = max(1.0, float(np.ptp(tips) / 2 / across))
        if (expected := doubt**2 + (slope * before.traits.waist_doubt[row]) ** 2) < 0.0015**2:
            self._surprises.append(min((tip - float(tips[0])) ** 2 - expected, 0.004**2) / slope**2)

    def _picture(self, look: Look) -> Picture:
        kind, facts, catalogue = KINDS.index(look.kind), self._facts, self._model.catalogue
        glasses = [self._glasses[glass] for glass in look.ids.tolist()]
        sizes = np.array([np.mean(glass.sizes, axis=0) for glass in glasses])
        camera = CAMERA_DOUBT**2 + max(float(np.mean(self._surprises)), 0)
        size_doubt = np.sqrt([facts.width_noise**2 / len(glass.sizes) + camera for glass in glasses])
        for name, size, doubt in zip(look.ids, sizes, size_doubt, strict=True):
            if size.min() <= 0 or not catalogue.knows(kind, size, 0.002 + 4 * doubt):
                height, widest, foot = 1000 * size
                raise Unsure(
                    f"glass {name} is {height:.0f} mm high and {widest:.0f} wide on a foot of {foot:.0f},"
                    f" unlike any {look.kind} that the model knows"
                )
        radii = np.stack(
            [
                glass.radii(catalogue.radii(kind, size), facts)
                for glass, size in zip(glasses, sizes, strict=True)
            ],
            1,
        )
        friction, friction_doubt = moments(FRICTION_GRID, self._friction)
        same, (height, widest, foot) = np.ones(len(glasses)), sizes.T
        traits = Traits(
            np.full(len(glasses), kind),
            height,
            widest,
            foot,
            size_doubt,
            radii[0, :, 0],
            radii[1, :, 0],
            friction * same,
            max(float(friction_doubt), LEAST_FRICTION_DOUBT) * same,
            look.stray * same,
        )
        xy = np.array([np.mean(glass.places, axis=0) for glass in glasses])
        xy_doubt = np.sqrt([facts.position_noise**2 / len(glass.places) + camera for glass in glasses])
        wobble_doubt = WOBBLE_DOUBT * np.sqrt([glass.wobble for glass in glasses])
        least_inside = xy_doubt * [1.5 if glass.pushed else -6 for glass in glasses]
        return Picture(look.ids, traits, xy, xy_doubt, wobble_doubt, least_inside, radii[2:])


def _check_scatter(name: str, seen: Floats, noise: float) -> None:
    """`seen` is [glasses, looks, 2]. Few looks can't tell."""
    glasses, looks, _ = seen.shape
    if (
        glasses * (looks - 1) >= 30
        and (scatter := np.sqrt(seen.var(axis=1, ddof=1).mean())) > NOISIER * noise
    ):
        raise Unsure(
            f"the looks' {name} scatter by {1000 * scatter:.1f} mm, and the model knows {1000 * noise} mm"
        )
