"""What native speakers do: their ranges of VOT, and the bands that their tones keep to."""

import json
from functools import cache
from typing import Any

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.resources import reading_model

FILE = "norms.json"
CROSSOVER_MS = {"p": 41, "t": 41, "k": 52}
"""Where a stop tips from unaspirated to aspirated: between Slavic and Romance VOTs and short native ones."""


def vot_range_ms(initial: str) -> tuple[float, float]:
    """For one of the 12 stops and affricates, after a pause."""
    low, high = _norms()["vot_ms"][initial]
    return low, high


def tone_band(shape: str) -> tuple[Floats, Floats, Floats]:
    """The lower edge, middle and upper edge, at even steps through the final, on the scale from 1 to 5.

    The shapes are "1", "2", "3" (dipping), "3low", "4", and the neutral "5high" and "5low".
    """
    low, middle, high = np.array(_norms()["tones"][shape])
    return low, middle, high


@cache
def _norms() -> Any:
    with reading_model(FILE) as contents:
        return json.loads(contents)
