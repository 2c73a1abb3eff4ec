"""Burst and voicing onset by rule, on clean recordings. These model-labelled marks teach the network.

The rules know roughly where the consonant is, and give no mark where they are unsure. They would not survive
noise, clicks or echo; the network learns to, from the same recordings spoiled.
"""

from typing import NamedTuple

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, runs, smooth
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import UNASPIRATED

MS = RATE // 1000


class Marks(NamedTuple):
    """In samples. Voicing comes before the burst in a pre-voiced stop."""

    burst: int
    voicing: int


def plausible(initial: str, marks: Marks) -> bool:
    """Past these, the rule has more likely taken a smack or a breath for the burst than found a rare VOT."""
    longest_ms = {"b": 32, "d": 38, "g": 55}.get(initial, 150 if initial in UNASPIRATED else 330)
    shortest_ms = 30 if initial not in UNASPIRATED else 0 if initial in "bdg" else 15
    vot = marks.voicing - marks.burst
    return shortest_ms * MS <= vot <= longest_ms * MS


def _db(samples: Floats, width: int) -> Floats:
    return 10 * np.log10(smooth(samples.astype(np.float64) ** 2, width) + 1e-12)


def _inside_vowel(samples: Floats, f0_hz: Floats, start: int, end: int) -> int | None:
    """A sample surely within the voicing that begins between `start` and `end`."""
    first = start // FRAME
    low = _db(band_pass(samples[first * FRAME : end], 80, 1000), FRAME)[FRAME // 2 :: FRAME]
    if len(low) == 0:
        return None
    voiced = np.isfinite(f0_hz[first:][: len(low)]) & (low > low.max() - 14)
    return next(((first + a + 2) * FRAME for a, b in runs(voiced) if b - a >= 3), None)


def _voicing_onset(samples: Floats, f0_hz: float, inside: int) -> int:
    """In a breathy onset the fundamental begins alone, and people mark the voice once its harmonics join."""
    period = int(RATE / f0_hz)
    fundamental = _first_cycle(
        band_pass(samples, 0.7 * f0_hz, max(2.5 * f0_hz, 1200), order=3), period, inside
    )
    harmonics = _first_cycle(band_pass(samples, 1.6 * f0_hz, 3000, order=3), period, inside)
    return (
        min(max(harmonics, fundamental), fundamental + 12 * MS) - 2 * MS
    )  # A cycle starts before its swing.


def _first_cycle(low: Floats, period: int, inside: int) -> int:
    """Walk back from inside the vowel until this band fades, then find the first swing that repeats."""
    level = _db(low, period)
    vowel_db = level[inside : inside + 55 * MS].max()
    quiet = np.flatnonzero(level[:inside] < vowel_db - 13)
    faded = int(quiet[-1]) if len(quiet) else 0
    # Breath on the microphone is as loud as the voice here, but does not repeat from cycle to cycle.
    while faded + 2 * period < inside:
        cycle = low[faded : faded + period]
        ahead = low[faded + period * 3 // 4 : faded + period * 9 // 4]
        energy = np.convolve(ahead**2, np.ones(period), "valid")
        if (np.correlate(ahead, cycle) / np.sqrt(energy * (cycle @ cycle) + 1e-20)).max() > 0.7:
            break
        faded += MS
    swing = np.abs(low[faded : faded + period])
    return faded + int(np.argmax(swing > 0.4 * swing.max()))


def mark_release(
    samples: Floats, f0_hz: Floats, start: int, vowel_start: int, vowel_end: int
) -> Marks | None:
    """Marks for a voiceless stop or affricate whose closure ends after `start`."""
    offset = max(0, start - 60 * MS)
    inside = _inside_vowel(samples, f0_hz, vowel_start, min(vowel_end, vowel_start + 250 * MS))
    if inside is None:
        return None
    piece = samples[offset : inside + 60 * MS]
    voicing = _voicing_onset(piece, float(f0_hz[inside // FRAME]), inside - offset)
    high = band_pass(piece, 700, order=2)
    slow, quick = _db(high, 8 * MS), _db(high, MS)
    begin = max(start - offset, 4 * MS)
    if voicing <= begin + 4 * MS:
        return None
    closure_db, release_db = (
        slow[begin:voicing].min(),
        quick[max(begin, voicing - 250 * MS) : voicing + 3 * MS].max(),
    )
    if release_db - closure_db < 16:
        return None
    threshold = max(closure_db + 11, release_db - 28)
    # The release is the last sound before the vowel, across gaps no longer than those in a double burst.
    burst = voicing + 3 * MS
    for a, b in reversed(runs(quick[begin : voicing + 3 * MS] > threshold)):
        if burst - (begin + b) > 14 * MS:
            break
        burst = begin + a
    if burst - begin < 4 * MS or burst > voicing + 2 * MS:
        return None
    # A codec smears a little of a sharp burst ahead of itself.
    ahead = quick[burst : burst + 8 * MS]
    burst += int(np.argmax(ahead > ahead.max() - 12))
    return Marks(offset + burst, offset + max(voicing, burst + 5 * MS))


def mark_prevoiced(samples: Floats) -> Marks | None:
    """Marks for a word that starts with a voiced stop."""
    low, high = _db(band_pass(samples, 80, 400), 8 * MS), _db(band_pass(samples, 1000, order=3), 2 * MS)
    voicing = next((a for a, b in runs(low > low.max() - 27) if b - a > 60 * MS), None)
    if voicing is None:
        return None
    window = high[voicing : voicing + 260 * MS]
    loud = int(np.argmax(smooth(window, 20 * MS)[10 * MS : -10 * MS] > window.max() - 14)) + 10 * MS
    times = np.arange(max(30 * MS, loud - 45 * MS), loud + 10 * MS, MS // 2)
    rises = [window[t : t + 4 * MS].max() - window[t - 16 * MS : t - MS].max() for t in times]
    if not rises or max(rises) < 9:
        return None
    near = int(times[np.argmax(rises)])
    ahead = window[near - MS : near + 4 * MS]
    return Marks(voicing + near - MS + int(np.argmax(ahead > ahead.max() - 8)), voicing)


def mark_word(samples: Floats, f0_hz: Floats) -> Marks | None:
    """Marks for a word that starts with a voiceless stop or affricate, with no alignment to go by."""
    inside = _inside_vowel(samples, f0_hz, 0, len(samples))
    if inside is None:
        return None
    return mark_release(samples, f0_hz, max(0, inside - 400 * MS), max(0, inside - 25 * MS), len(samples))
