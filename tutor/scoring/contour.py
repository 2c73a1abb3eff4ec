"""A syllable's pitch as it is drawn: free of creak and octave jumps, on the scale from 1 to 5."""

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.scoring.voiced import VoicedParts

POINTS = 24
SEMITONES_PER_LEVEL = 2.75
"""The five levels span 11 semitones, as the training voices' syllables do."""
WIDEST_LEVELS = 4.6
MAX_BRIDGED_FRAMES = 2


def voiced_line(voiced: VoicedParts, index: int) -> Floats:
    """`POINTS` pitches in Hz through the voiced part of one final; NaN where it is hidden."""
    first, last = voiced.first[index], voiced.last[index]
    clear = first + np.flatnonzero(voiced.clear[first:last])
    if len(clear) < 3:
        return np.full(POINTS, np.nan)
    times = np.linspace(first, last - 1, POINTS)
    line: Floats = np.exp2(np.interp(times, clear, voiced.semitones[clear]) / 12)
    line[np.abs(times[:, None] - clear).min(axis=1) > MAX_BRIDGED_FRAMES] = np.nan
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
