"""A syllable's pitch as it is drawn: free of creak and octave jumps, on the scale from 1 to 5."""

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.voiced import VoicedParts

POINTS = 24
SEMITONES_PER_LEVEL = 2.75
"""The five levels span 11 semitones, as the training voices' syllables do."""
LOWEST, HIGHEST = 0.5, 5.5
WIDEST_LEVELS = 4.6
MAX_BRIDGED_FRAMES = 2
LOUD, FADED = 10**-1.6, 10**-1.3
RING_SEMITONES, RING_FRAMES = 0.9, 8
"""Once the voice has faded, a step up this steep and this near the end is the room ringing on at a pitch of its own."""


def voiced_line(voiced: VoicedParts, power: Floats, start: int, end: int) -> Floats:
    """`POINTS` pitches in Hz through the final in these frames; NaN where it is hidden."""
    clear, level = (
        start + np.flatnonzero(voiced.clear[start:end]),
        (power[start:end] + 1e-12) / (power[start:end].max() + 1e-12),
    )
    faded = clear[1:] > max(start + np.flatnonzero(level > FADED)[-1], clear.max(initial=0) - RING_FRAMES)
    ring = np.flatnonzero(faded & (np.diff(voiced.semitones[clear]) > RING_SEMITONES))
    clear = clear[: ring[0] + 1] if len(ring) else clear
    if len(clear) < 3:
        return np.full(POINTS, np.nan)
    # Creak at either end is part of the tone: leaving it out would stretch the rest over the whole plot.
    loud = start + np.flatnonzero(level > LOUD)
    times = np.linspace(min(clear[0], loud[0] + 2), max(clear[-1], loud[-1] - 2), POINTS)
    line: Floats = np.exp2(np.interp(times, clear, voiced.semitones[clear], np.nan, np.nan) / 12)
    line[np.abs(times[:, None] - clear).min(axis=1) > MAX_BRIDGED_FRAMES] = np.nan
    return line


def on_scale(line_hz: Floats, mid_f0_hz: float | None, like: Floats | None = None) -> Floats:
    """Levels from 1 to 5. Where the voice's range is unknown, the line is put at the height of `like`."""
    known = np.isfinite(line_hz)
    if not known.any():
        return line_hz
    levels = 3 + 12 * np.log2(line_hz / (mid_f0_hz or line_hz[known].mean())) / SEMITONES_PER_LEVEL
    middle, span = levels[known].mean(), float(np.ptp(levels[known]))
    placed = middle if mid_f0_hz or like is None else like[known].mean()
    scaled: Floats = placed + (levels - middle) * WIDEST_LEVELS / max(span, WIDEST_LEVELS)
    # A line that would leave the plot is slid back whole, since flattening it there would hide its shape.
    return scaled + max(0, LOWEST - float(scaled[known].min())) - max(0, float(scaled[known].max()) - HIGHEST)
