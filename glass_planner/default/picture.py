"""What a search is given: the belief about a table at one moment."""

from dataclasses import dataclass

import numpy as np

from glass_planner.default.features import Traits
from steadyhand_base.arrays import Floats, Ints


@dataclass(frozen=True)
class Picture:
    """A row for each glass now on the table. Metres, and each doubt is a standard deviation."""

    ids: Ints
    traits: Traits
    xy: Floats
    xy_doubt: Floats
    """Of where it is now."""
    wobble_doubt: Floats
    """Of how far it will have rolled by the time that the jaw is down."""
    least_inside: Floats
    """How far inside the zone it has to be seen to count as inside. Negative if nobody has pushed it."""
    radii: Floats
    """[3, glasses, boxes]: the radius that each box of the jaw would meet: at most, likely and at least."""

    @property
    def aim_doubt(self) -> Floats:
        """Of where it will be when the jaw meets it."""
        return np.hypot(self.xy_doubt, self.wobble_doubt)
