"""Bayes' rule on a grid of guesses."""

import numpy as np

from steadyhand_base.arrays import Floats


def likelihood(miss: Floats, spread: Floats | float) -> Floats:
    """Log density of Student's t with 4 degrees of freedom, whose tails forgive one odd push."""
    return -2.5 * np.log1p((miss / spread) ** 2 / 4) - np.log(spread)


def moments(guesses: Floats, log_weights: Floats) -> tuple[Floats, Floats]:
    """The mean and the standard deviation over the first axis."""
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    mean = weights @ guesses
    return mean, np.sqrt(weights @ (guesses - mean) ** 2)


def quantiles(guesses: Floats, log_weights: Floats, shares: Floats) -> Floats:
    """[shares, columns], for `guesses` [guesses, columns]."""
    below = np.exp(log_weights - log_weights.max())[guesses.argsort(axis=0)].cumsum(axis=0)
    ranks = (below < shares[:, None, None] * below[-1]).sum(axis=1)
    return np.take_along_axis(np.sort(guesses, axis=0), ranks, 0)
