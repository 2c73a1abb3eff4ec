"""The pitch of a whole word or sentence on one scale, so that its syllables can be compared in height."""

import numpy as np

from tutor.scoring import norms
from tutor.scoring.assessment import Assessment
from tutor.scoring.evidence.contour import on_scale

Contour = tuple[float | None, ...]

_FURTHEST_OCTAVES = 0.75
"""From the middle of the voice. A syllable further off is creak, and a take further off is another voice."""
_OWN_RANGE_SYLLABLES = 6
_LOWEST, _HIGHEST = 0.4, 5.8


def pitch_line(assessment: Assessment) -> list[Contour]:
    """Each syllable's contour on the scale from 1 to 5; empty where it has none.

    A syllable's own contour is placed without regard to its neighbours. Here each keeps its shape and is moved
    to its true height against the others. A voice of unknown range is placed where it fits the tones best.
    """
    tones = [syllable.tone for syllable in assessment.syllables]
    lines = [tone.contour for tone in tones]
    drawn = [i for i, tone in enumerate(tones) if tone.f0_hz and any(y is not None for y in tone.contour)]
    if len(drawn) < 2:
        return lines
    octaves = np.log2(np.array([tones[i].f0_hz for i in drawn], float))
    middle, mid_f0_hz = np.median(octaves), assessment.mid_f0_hz
    if len(tones) >= _OWN_RANGE_SYLLABLES or abs(middle - np.log2(mid_f0_hz or 1)) > _FURTHEST_OCTAVES:
        mid_f0_hz = None
    aims = np.array([np.median(norms.tone_band(tones[i].shape)[1]) for i in drawn])
    heights = on_scale(
        2 ** octaves.clip(middle - _FURTHEST_OCTAVES, middle + _FURTHEST_OCTAVES), mid_f0_hz, aims
    )
    shapes = [np.array(lines[i], float) for i in drawn]
    placed = [shape - np.nanmedian(shape) + height for shape, height in zip(shapes, heights, strict=True)]
    low, high = np.nanmin(np.concatenate(placed)), np.nanmax(np.concatenate(placed))
    span = min(high - low, _HIGHEST - _LOWEST)
    bottom = np.clip(low, _LOWEST, _HIGHEST - span)
    for index, line in zip(drawn, placed, strict=True):
        fitted = bottom + (line - low) * span / max(high - low, 1e-6)
        lines[index] = tuple(None if np.isnan(level) else level for level in fitted.tolist())
    return lines
