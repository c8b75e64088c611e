"""Counts what each veto drops, so that a choice or a refusal can say so."""

from collections import Counter

import numpy as np

from steadyhand_base.arrays import Bools, Floats, Ints

NO_PUSH_LEFT = "its budget of pushes is spent"


class Tally:
    """Candidates and vetoes of one decision, by the row of the glass that they aim at."""

    def __init__(self, glasses: int) -> None:
        self.candidates = np.zeros(glasses, dtype=int)
        self.vetoed: dict[str, Ints] = {}

    def count(self, rows: Ints, veto: str | None = None) -> None:
        counts = np.bincount(rows, minlength=len(self.candidates))
        if veto is None:
            self.candidates += counts
        else:
            self.vetoed[veto] = self.vetoed.get(veto, 0) + counts

    @property
    def totals(self) -> dict[str, int]:
        return {veto: int(counts.sum()) for veto, counts in self.vetoed.items() if counts.any()}

    def reason(self, row: int) -> str:
        """Why no push was made on this glass."""
        tried = int(self.candidates[row])
        if not tried:
            return NO_PUSH_LEFT
        fell = Counter({veto: int(counts[row]) for veto, counts in self.vetoed.items()})
        fell["would not help enough"] = tried - fell.total()
        return f"of {tried} pushes, " + ", ".join(f"{count} {veto}" for veto, count in (+fell).most_common())


class Sieve:
    """One batch of candidates on its way through the vetoes. `alive` indexes those still standing."""

    def __init__(self, tally: Tally, rows: Ints) -> None:
        self._tally, self._rows = tally, rows
        self.alive = np.arange(len(rows))
        tally.count(rows)

    def keep(self, passed: dict[str, Bools]) -> Bools:
        """Apply vetoes in order, each with a flag for every living candidate. Says which of those remain."""
        kept = np.ones(len(self.alive), dtype=bool)
        for veto, fine in passed.items():
            self._tally.count(self._rows[self.alive[kept & ~fine]], veto)
            kept &= fine
        self.alive = self.alive[kept]
        return kept

    def costs(self, of_living: Floats) -> Floats:
        """A cost for every candidate: infinite if it was vetoed, or if its cost is no number."""
        kept = self.keep({"have no finite cost": np.isfinite(of_living)})
        costs = np.full(len(self._rows), np.inf)
        costs[self.alive] = of_living[kept]
        return costs
