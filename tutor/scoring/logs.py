"""Arithmetic on log probabilities."""

import math

import numpy as np

from tutor.acoustics.sound import Floats


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    top = logs.max(axis, keepdims=True)
    total: Floats = np.log(np.exp(logs - top).sum(axis)) + top.squeeze(axis)
    return total


def normalised(logs: Floats) -> Floats:
    """Log posteriors along the last axis."""
    return logs - log_sum(logs)[..., None]


def probability(log_odds: Floats) -> Floats:
    chance: Floats = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chance


def score(log_odds: float) -> int:
    """The chance in a hundred that a part was right. It is 50 or more exactly when the odds are even or better."""
    rounded = math.floor(50.5 + 50 * math.tanh(log_odds / 2))
    return rounded if log_odds >= 0 else min(rounded, 49)
