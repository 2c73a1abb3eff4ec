"""A syllable's pitch as it is drawn: free of creak and octave jumps, on the scale from 1 to 5."""

import numpy as np

from tutor.acoustics.pitch import without_octave_jumps
from tutor.acoustics.sound import Floats

POINTS = 24
SEMITONES_PER_LEVEL = 2.75
"""The five levels span 11 semitones, as the training voices' syllables do."""
WIDEST_LEVELS = 4.6
AUDIBLE = 10**-2.6
"""Against the final's loudest frame. Below it, what repeats is the room and not the voice."""


def voiced_line(clear_f0_hz: Floats, power: Floats) -> Floats:
    """`POINTS` pitches in Hz through the voiced part of a final; NaN where hidden, or everywhere."""
    f0_hz = without_octave_jumps(np.where(power > AUDIBLE * power.max(initial=0), clear_f0_hz, np.nan))
    voiced = np.flatnonzero(np.isfinite(f0_hz))
    if len(voiced) < 3:
        return np.full(POINTS, np.nan)
    # Creak at either end is part of the tone: leaving it out would stretch the rest over the whole plot.
    loud = np.flatnonzero(power > 10 * AUDIBLE * power.max())
    times = np.linspace(min(voiced[0], loud[0] + 3), max(voiced[-1], loud[-1] - 3), POINTS)
    line = np.interp(times, voiced, f0_hz[voiced])
    line[np.abs(times[:, None] - voiced).min(axis=1) > 2] = np.nan
    return line


def on_scale(line_hz: Floats, mid_f0_hz: float | None, like: Floats | None = None) -> Floats:
    """Levels from 1 to 5. Where the voice's range is unknown, the line is put at the height of `like`."""
    known = np.isfinite(line_hz)
    if not known.any():
        return line_hz
    levels = 3 + 12 * np.log2(line_hz / (mid_f0_hz or line_hz[known].mean())) / SEMITONES_PER_LEVEL
    middle, span = levels[known].mean(), np.ptp(levels[known])
    placed = middle if mid_f0_hz or like is None else like[known].mean()
    scaled: Floats = placed + (levels - middle) * WIDEST_LEVELS / max(span, WIDEST_LEVELS)
    return scaled
