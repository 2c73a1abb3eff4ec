"""Odds, posteriors and binomial chances.

`scipy.special` has these too, but importing it takes longer than the rest of the analysis's imports together, in
every process that scores, and its checks cost more than the arithmetic on arrays this small.
"""

import numpy as np

from tutor.acoustics.sound import Floats


def expit(log_odds: Floats) -> Floats:
    """Log odds as probabilities."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def log_softmax(scores: Floats, axis: int = -1) -> Floats:
    """Log scores as log probabilities that sum to 1 along the axis."""
    shifted = scores - scores.max(axis, keepdims=True)
    normalised: Floats = shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))
    return normalised


def binomial(tries: int, rate: float) -> Floats:
    """The chance of each number of hits, from none to `tries`."""
    hits, rate = np.arange(tries + 1), min(max(rate, 1e-12), 1 - 1e-12)
    log_ways = np.append(0, np.cumsum(np.log(hits[:0:-1] / hits[1:])))
    chances: Floats = np.exp(log_ways + hits * np.log(rate) + (tries - hits) * np.log1p(-rate))
    return chances
