"""What the planner believes of a table, from every look and everything that the jaw felt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from glass_planner.decisions import Choice, Unsure
from glass_planner.default.features import FRICTION_PRIOR, FRICTIONS, Traits
from glass_planner.default.model import PushModel
from glass_planner.geometry import first_touch, to_frame
from steadyhand_base.arrays import Bools, Floats, Ints
from steadyhand_base.cell import KINDS, CellFacts
from steadyhand_base.pushing import Look

FRICTION_GRID = np.linspace(*FRICTIONS, 33)
LEAST_FRICTION_DOUBT = 0.012
CAMERA_DOUBT = 0.0004
"""What averaging can't remove from a reading, until touches show more [m]."""
TOUCH_DOUBT = 0.0006
QUANTILES = np.array([0.96, 0.5, 0.04])
SHIFTED = 3.7
"""Standard deviations between old and new looks that show a glass to have moved."""
WOBBLE = 0.008
NOISIER = 1.6
"""Looks that scatter this many times more than the cell's facts say are refused."""


@dataclass(frozen=True)
class Picture:
    """A belief about the glasses now on the table, a row each."""

    ids: Ints
    traits: Traits
    xy: Floats
    xy_doubt: Floats
    wobble: Floats
    """How far its rim may be from where it would stand, as a glass can roll on its foot's edge for minutes."""
    least_inside: Floats
    """How far inside the zone it has to be seen, to count as inside. A glass that nobody pushed gets the doubt."""
    radii: Floats
    """[3, glasses, boxes]: the radius that each box of the jaw would meet: at most, likely and at least."""


@dataclass
class _Glass:
    sizes: list[Floats] = field(default_factory=list)
    places: list[Floats] = field(default_factory=list)
    touches: list[tuple[float, float, float]] = field(default_factory=list)
    """Its offset from the jaw's axis, how far past its centre the tip was, and the doubt of that."""
    pushed: bool = False
    wobbles: bool = False


class Belief:
    """Sizes are averaged over all looks, and places over those since the last push.

    A touch weighs the waists that a glass may have. How it then moved, and the force that this
    took, weigh the table's friction. Touches that no waist explains widen every doubt.
    """

    def __init__(self, model: PushModel, facts: CellFacts) -> None:
        self._model, self._facts = model, facts
        self._glasses: dict[int, _Glass] = {}
        self._friction = -0.5 * ((FRICTION_GRID - FRICTION_PRIOR[0]) / FRICTION_PRIOR[1]) ** 2
        self._surprises = [0.0]

    def forget_places(self, before: Picture, made: Choice, touched: Bools) -> None:
        """After a push that was planned on `before`, and was to touch some of its glasses."""
        glasses = [self._glasses[glass] for glass in before.ids.tolist()]
        blocked = made.felt is not None and made.felt.blocked
        for glass, met in zip(glasses, touched, strict=True):
            if blocked:
                glass.wobbles |= met or (glass.pushed and not self._glasses[made.push.glass].pushed)
            elif met:
                glass.pushed, glass.wobbles = True, False
            if met or blocked:
                glass.places.clear()

    def see(self, looks: Sequence[Look]) -> Picture:
        look, facts = looks[0], self._facts
        sizes = np.array([(each.height, each.widest, each.foot) for each in looks]).transpose(2, 0, 1)
        places = np.array([each.xy for each in looks]).transpose(1, 0, 2)
        for name, seen, noise in (("widths", sizes[..., 1:], facts.width_noise), ("places", places, facts.position_noise)):
            spare = 2 * len(seen) * (len(looks) - 1)
            if spare >= 60 and (scatter := np.sqrt(seen.var(axis=1, ddof=1).mean())) > NOISIER * noise:
                raise Unsure(f"the looks' {name} scatter by {1000 * scatter:.1f} mm, and the model knows {1000 * noise} mm")
        for row, glass in enumerate(look.ids.tolist()):
            known = self._glasses.setdefault(glass, _Glass())
            if known.places:
                shift = np.linalg.norm(np.mean(known.places, axis=0) - places[row].mean(axis=0))
                if shift > SHIFTED * facts.position_noise * np.sqrt(1 / len(known.places) + 1 / len(looks)):
                    known.wobbles = known.pushed
                    known.places.clear()
            if known.wobbles:
                known.places.clear()
            known.sizes.extend(sizes[row])
            known.places.extend(places[row])
        return self.picture(look)

    def picture(self, look: Look) -> Picture:
        """Of the glasses that `look` names."""
        kind, facts = KINDS.index(look.kind), self._facts
        glasses = [self._glasses[glass] for glass in look.ids.tolist()]
        sizes = np.array([np.mean(glass.sizes, axis=0) for glass in glasses])
        camera = CAMERA_DOUBT**2 + max(float(np.mean(self._surprises)), 0)
        size_doubt = np.sqrt([facts.width_noise**2 / len(glass.sizes) + camera for glass in glasses])
        for name, size, doubt in zip(look.ids, sizes, size_doubt, strict=True):
            if size.min() <= 0 or not self._model.catalogue.knows(kind, size, 0.002 + 3 * doubt):
                height, widest, foot = 1000 * size
                raise Unsure(
                    f"glass {name} is {height:.0f} mm high and {widest:.0f} wide on a foot of {foot:.0f},"
                    f" unlike any {look.kind} that the model knows"
                )
        shapes = np.stack([self._radii(kind, *each) for each in zip(sizes, glasses, strict=True)], 1)
        friction, friction_doubt = _moments(FRICTION_GRID, self._friction)
        same = np.ones(len(glasses))
        height, widest, foot = sizes.T
        traits = Traits(
            np.full(len(glasses), kind),
            height,
            widest,
            foot,
            size_doubt,
            shapes[0, :, 0],
            shapes[1, :, 0],
            friction * same,
            max(float(friction_doubt), LEAST_FRICTION_DOUBT) * same,
            look.stray * same,
        )
        xy = np.array([np.mean(glass.places, axis=0) for glass in glasses])
        xy_doubt = np.sqrt([facts.position_noise**2 / len(glass.places) + camera for glass in glasses])
        wobble = WOBBLE * np.array([glass.wobbles for glass in glasses])
        least_inside = xy_doubt * [1.5 if glass.pushed else -6 for glass in glasses]
        return Picture(look.ids, traits, xy, xy_doubt, wobble, least_inside, shapes[2:])

    def feel(self, before: Picture, made: Choice, touched: Bools) -> None:
        """Learn from a push, if it was to touch one glass alone that stood still."""
        push, felt = made.push, made.felt
        if felt is None or felt.touched is None or felt.jammed or made.landed is None:
            return
        row = before.ids.tolist().index(push.glass)
        if touched.sum() > 1 or before.wobble[row]:
            return
        along, offset = to_frame(before.xy[row] - push.start, push.forward).tolist()
        self._touch(before, row, offset, felt.touched - along)
        same = np.ones(len(FRICTION_GRID))
        traits = before.traits[np.full(len(same), row)]
        traits = replace(traits, friction=FRICTION_GRID, friction_doubt=LEAST_FRICTION_DOUBT * same)
        said = self._model.predict(traits, offset * same, before.xy_doubt[row] * same, push.travel * same)
        moved = to_frame(made.landed - before.xy[row], push.forward)
        self._friction += (
            _likelihood(moved - said.move, said.move_spread + before.xy_doubt[row]).sum(axis=1) / 2
            + _likelihood(np.log(max(felt.peak_force, 1e-3)) - said.log_force, said.log_force_spread + 0.02)
            + np.log1p(-said.topple.clip(max=0.99))
        )

    def _touch(self, before: Picture, row: int, offset: float, tip: float) -> None:
        radii, across = before.radii[1, row], before.xy_doubt[row]
        blur = np.hypot(TOUCH_DOUBT, 1.5 * before.traits.stray[row])
        tips = first_touch(offset + np.array([0, -across, across]), radii, self._facts)
        if not np.isfinite(tips).all():
            return
        doubt = float(np.hypot(blur, np.ptp(tips) / 2))
        self._glasses[int(before.ids[row])].touches.append((offset, tip, doubt))
        slope = max(1.0, float(np.ptp(tips) / 2 / across))
        if (expected := doubt**2 + (slope * before.traits.waist_doubt[row]) ** 2) < 0.0015**2:
            self._surprises.append(min((tip - float(tips[0])) ** 2 - expected, 0.004**2) / slope**2)

    def _radii(self, kind: int, size: Floats, glass: _Glass) -> Floats:
        """[5, boxes]: the mean, the standard deviation, and the three `QUANTILES`."""
        radii = self._model.catalogue.radii(kind, size)
        weights = np.zeros(len(radii))
        for offset, tip, doubt in glass.touches:
            weights += _likelihood(np.minimum(first_touch(np.array(offset), radii, self._facts), 1) - tip, doubt)
        order = radii.argsort(axis=0)
        share = np.exp(weights - weights.max())[order].cumsum(axis=0)
        ranks = (share < QUANTILES[:, None, None] * share[-1]).sum(axis=1)
        return np.vstack([*_moments(radii, weights), np.take_along_axis(np.sort(radii, axis=0), ranks, 0)])


def _likelihood(miss: Floats, spread: Floats | float) -> Floats:
    """Log density of Student's t with 4 degrees of freedom, whose tails forgive one odd push."""
    return -2.5 * np.log1p((miss / spread) ** 2 / 4) - np.log(spread)


def _moments(values: Floats, log_weights: Floats) -> tuple[Floats, Floats]:
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    mean = weights @ values
    return mean, np.sqrt(weights @ (values - mean) ** 2)
