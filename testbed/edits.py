"""Dev voices changed by other means than the training examples are, mostly by Praat."""

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from tutor.acoustics.aspiration import splice
from tutor.acoustics.sound import RATE, Floats
from tutor.scoring.assessment import SyllableResult

VOICES = {
    "70 Hz man": (70, 0.85),
    "110 Hz man": (110, 0.9),
    "220 Hz woman": (220, 1.05),
    "400 Hz child": (400, 1.25),
}
"""The middle of the range, and the formants against a voice at 180 Hz."""

CONTOURS = {1: [3.5, 3.5, 3.5], 2: [-2.5, -2, 4], 4: [5, 3, -3.5]}
"""Semitones from the middle of the take."""


def in_voice(take: Floats, own_hz: float, mid_hz: float, formants: float) -> Floats:
    run("random_initializeWithSeedUnsafelyButPredictably(0)")  # Praat cuts voiceless stretches at random.
    sound = parselmouth.Sound(take.astype(float), RATE)
    own_formants = np.interp(own_hz, *zip(*VOICES.values(), strict=True))
    return call(sound, "Change speaker", 60, 550, formants / own_formants, mid_hz / own_hz, 1, 1).values[0]


def with_contour(take: Floats, start_s: float, end_s: float, f0_hz: Floats) -> Floats:
    manipulation = call(parselmouth.Sound(take.astype(float), RATE), "To Manipulation", 0.01, 60, 550)
    tier = call("Create PitchTier", "contour", 0, len(take) / RATE)
    for time_s, hz in zip(np.linspace(start_s, end_s, len(f0_hz)), f0_hz, strict=True):
        call(tier, "Add point", time_s, hz)
    call([tier, manipulation], "Replace pitch tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0]


def with_tone(take: Floats, syllable: SyllableResult, tone: int, mid_hz: float) -> Floats:
    start_s, end_s = syllable.final.start_s, syllable.end_s
    redrawn = with_contour(take, start_s, end_s - 0.02, mid_hz * 2 ** (np.array(CONTOURS[tone]) / 12))
    inside = np.interp(
        np.arange(len(take)) / RATE, [start_s - 0.02, start_s, end_s, end_s + 0.02], [0, 1, 1, 0]
    )
    return take * (1 - inside) + redrawn[: len(take)] * inside


def slips(take: Floats, edges: list[int], at: int, other_word: Floats) -> dict[str, tuple[str, Floats]]:
    """Each slip at syllable `at`, with the event that it should be reported as."""
    here, breath = edges[at], np.zeros(RATE // 5, np.float32)
    return {
        "One syllable skipped": ("skipped", splice(take, here, edges[at + 1])),
        "A word skipped": ("skipped", splice(take, here, edges[at + 2])),
        "A word repeated": ("repeated", splice(take, here, here, np.r_[take[here : edges[at + 2]], breath])),
        "A word added": ("added", splice(take, here, here, other_word)),
        "A restart": ("restarted", splice(take, here, here, np.r_[breath, take[edges[0] : here]])),
        "A long pause": ("paused", splice(take, here, here, np.tile(breath, 10))),
        "Stopping halfway": ("stopped", splice(take, here, len(take), breath)),
    }
