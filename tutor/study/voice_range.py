"""The middle of a learner's voice, from syllables whose tones may be wrong, and that others may have said."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, linear_regression, median

TONE_HEIGHT_SEMITONES = {1: 3.5, 2: -0.5, 3: -4.5, 4: 1.5}
"""Roughly where each tone lies in a native voice. They sum to zero, so they matter only while one is missing."""
MIN_TONES_HEARD = 3
"""Not four, since a creaky third tone has no pitch."""
RECENT_SYLLABLES = 200
SYLLABLES_PER_TAKE = 8
"""So that one long reading, perhaps by someone else, cannot outvote many takes."""
OTHER_VOICE_SEMITONES = 7.5
"""A syllable further than this from where its tone lies in the known range is taken for someone else's."""
MIN_CHANGE_SEMITONES = 0.25


def middle_of_voice_hz(pitches: Iterable[tuple[int, float]]) -> float | None:
    """From (tone asked, f0_hz) pairs, however unevenly they cover the tones. None until enough tones are heard."""
    by_tone: dict[int, list[float]] = {}
    for tone, f0_hz in pitches:
        if tone in TONE_HEIGHT_SEMITONES:
            by_tone.setdefault(tone, []).append(12 * math.log2(f0_hz))
    if len(by_tone) < MIN_TONES_HEARD:
        return None
    native, own = (
        [TONE_HEIGHT_SEMITONES[tone] for tone in by_tone],
        [median(each) for each in by_tone.values()],
    )
    # A beginner may say every tone at one height. Natives' heights count only as far as this voice shows them.
    spread = min(max(linear_regression(native, own).slope, 0), 1)
    return round(math.exp2((fmean(own) - spread * fmean(native)) / 12), 1)


def refined_middle_hz(recent: Sequence[tuple[int, float]], known_hz: float | None) -> float | None:
    """The middle by the latest syllables, or None if the known one stands."""
    if known_hz is None:
        return middle_of_voice_hz(recent)
    own = [
        (tone, f0_hz)
        for tone, f0_hz in recent
        if abs(12 * math.log2(f0_hz / known_hz) - TONE_HEIGHT_SEMITONES.get(tone, 0)) <= OTHER_VOICE_SEMITONES
    ]
    # Nobody borrows the microphone for this long: it is the known range that is wrong.
    mistaken = len(recent) - len(own) > RECENT_SYLLABLES * 3 // 4
    middle = middle_of_voice_hz(recent if mistaken else own)
    return middle if middle and abs(12 * math.log2(middle / known_hz)) >= MIN_CHANGE_SEMITONES else None
