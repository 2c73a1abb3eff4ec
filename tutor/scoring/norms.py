"""What native speakers do: their ranges of VOT, and the bands that their tones keep to."""

import json
from functools import cache
from typing import Any

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import NEUTRAL
from tutor.resources import reading_model
from tutor.scoring.contour import SEMITONES_PER_LEVEL

__all__ = ["CROSSOVER_MS", "SEMITONES_PER_LEVEL", "shape_of", "tone_band", "vot_range_ms"]

FILE = "norms.json"
CROSSOVER_MS = {"p": 35, "t": 37, "k": 50}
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


def shape_of(prompt: Prompt, index: int) -> str:
    """The form that a syllable's tone is taught in, where it stands."""
    syllable = prompt.syllables[index]
    if syllable.spoken_tone == NEUTRAL:
        return "5high" if index and prompt.syllables[index - 1].spoken_tone == 3 else "5low"
    return "3low" if syllable.sandhi == "half_third" else str(syllable.spoken_tone)


@cache
def _norms() -> Any:
    with reading_model(FILE) as contents:
        return json.loads(contents)
