"""Burst and voicing onset by rule, on clean recordings. These model-labelled marks teach the network.

The rules know roughly where the consonant is, and give no mark where they are unsure. They would not survive
noise, clicks or echo; the network learns to, from the same recordings spoiled.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, runs, smooth
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import UNASPIRATED

MS = RATE // 1000
OVER_POP_DB = 3
"""Voice is at least this much stronger than what lies below its pitch."""


class Marks(NamedTuple):
    """In samples. Voicing comes before the burst in a pre-voiced stop."""

    burst: int
    voicing: int

    @classmethod
    def from_row(cls, row: Mapping[str, str], lead: int) -> "Marks":
        """From a table's seconds, for a clip with `lead` samples put before it."""
        return cls(*(lead + round(float(row[name]) * RATE) for name in ("burst_s", "voicing_s")))

    @property
    def vot_ms(self) -> float:
        return (self.voicing - self.burst) / MS


def plausible(initial: str, marks: Marks) -> bool:
    """Past these, the rule has more likely taken a smack or a breath for the burst than found a rare VOT."""
    longest_ms = {"b": 32, "d": 38, "g": 55}.get(initial, 150 if initial in UNASPIRATED else 330)
    shortest_ms = 30 if initial not in UNASPIRATED else 0 if initial in "bdg" else 15
    return shortest_ms <= marks.vot_ms <= longest_ms


def _db(samples: Floats, width: int) -> Floats:
    return 10 * np.log10(smooth(samples.astype(np.float64) ** 2, width) + 1e-12)


def _inside_vowel(samples: Floats, f0_hz: Floats, start: int, end: int) -> int | None:
    """A sample surely within the voicing that begins between `start` and `end`."""
    first = start // FRAME
    piece = samples[first * FRAME : end]
    pitch = f0_hz[first:][: len(piece) // FRAME]
    if not (clear := np.isfinite(pitch)).any():
        return None

    def level(low_hz: float, high_hz: float) -> Floats:
        return _db(band_pass(piece, low_hz, high_hz), FRAME)[FRAME // 2 :: FRAME][: len(pitch)]

    # A pop on the microphone can be louder than the voice, and have a pitch; but it lies below the voice's.
    formants = level(300, 1500)
    usual_hz = np.median(pitch[clear & (formants > formants[clear].max() - 12)])
    low = level(0.7 * usual_hz, 1000)
    for a, b in runs(clear & (pitch > 0.6 * usual_hz) & (low > low[clear].max() - 16)):
        hz = np.median(pitch[a:b][:5])
        for c, d in runs((level(0.75 * hz, 1000) > level(30, 0.55 * hz) + OVER_POP_DB)[a:b]):
            if d - c >= 3:
                return (first + a + c + 2) * FRAME
    return None


def _voicing_onset(samples: Floats, f0_hz: float, inside: int) -> int:
    """The middle one of three cues. A slow swell misleads the first, a pop the second, and a formant the last."""
    below = _db(band_pass(samples, 0.2 * f0_hz, 0.5 * f0_hz, order=3), int(RATE / f0_hz)) + OVER_POP_DB
    cues = (
        _harmonics_onset(samples, f0_hz, inside),
        _fundamental_onset(samples, f0_hz, inside, below),
        _first_like_the_next(samples, f0_hz, inside, below),
    )
    return sorted(cues)[1]


def _fundamental_onset(samples: Floats, f0_hz: float, inside: int, least_db: Floats) -> int:
    """Where the fundamental reaches half its height. People mark it only once it shows through the aspiration."""
    period, vowel = int(RATE / f0_hz), slice(max(0, inside - 10 * MS), inside + 30 * MS)
    level = _db(band_pass(samples, 0.7 * f0_hz, 1.6 * f0_hz, order=2), period)
    over_hiss = level - _db(band_pass(samples, 1500), 2 * period)
    faint = level < np.maximum(np.median(level[vowel]) - 6, least_db)
    hidden = over_hiss < min(-3, np.median(over_hiss[vowel]) - 4)
    return int(np.flatnonzero((faint | hidden)[:inside]).max(initial=0))


def _first_like_the_next(samples: Floats, f0_hz: float, inside: int, least_db: Floats) -> int:
    """Step back from inside the vowel, one cycle at a time, for as long as each resembles the one after it."""
    period, at = int(RATE / f0_hz), inside
    voice = band_pass(samples, 0.7 * f0_hz, max(2.5 * f0_hz, 1500), order=3)
    level = _db(voice, period)
    vowel_db = level[inside : inside + 55 * MS].max()
    while 1.4 * period < at < len(voice) - period:
        earliest = at - int(1.25 * period)
        likeness = _likeness(voice[at : at + period], voice[earliest : at + period - int(0.78 * period)])
        before = earliest + int(likeness.argmax())
        middle = before + period // 2
        faintest_db = max(vowel_db - 16, level[at + period // 2] - 6, least_db[middle])
        if likeness.max() < 0.65 or level[middle] < faintest_db:
            break
        period, at = (period + at - before) // 2, before
    early = max(0, at - period * 3 // 4)
    swing = np.abs(voice[early : at + period])
    return early + int(np.argmax(swing > 0.5 * swing[at - early :].max())) - MS


def _likeness(cycle: Floats, stretch: Floats) -> Floats:
    """The normalised correlation of a cycle with each place in a stretch."""
    energy = np.convolve(stretch**2, np.ones(len(cycle)), "valid")
    return np.correlate(stretch, cycle) / np.sqrt(energy * (cycle @ cycle) + 1e-20)


def _harmonics_onset(samples: Floats, f0_hz: float, inside: int) -> int:
    """Walk back from inside the vowel until the harmonics fade, then find the first swing that repeats."""
    period, harmonics = int(RATE / f0_hz), band_pass(samples, 1.6 * f0_hz, 3000, order=3)
    level = _db(harmonics, period)
    faded = int(np.flatnonzero(level[:inside] < level[inside : inside + 55 * MS].max() - 13).max(initial=0))
    # Aspiration is as loud as the voice here, but does not repeat from cycle to cycle.
    while faded + 2 * period < inside:
        ahead = harmonics[faded + period * 3 // 4 : faded + period * 9 // 4]
        if _likeness(harmonics[faded : faded + period], ahead).max() > 0.7:
            break
        faded += MS
    swing = np.abs(harmonics[faded : faded + period])
    return faded + int(np.argmax(swing > 0.4 * swing.max())) - 2 * MS  # A cycle starts before its swing.


def mark_release(
    samples: Floats, f0_hz: Floats, start: int, vowel_start: int, vowel_end: int, *, affricate: bool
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
    if affricate:
        burst = begin + _before_the_lull(quick[begin:], burst - begin, release_db)
    return Marks(offset + burst, offset + max(voicing, burst + 5 * MS))


def _before_the_lull(levels_db: Floats, friction: int, release_db: float) -> int:
    """An affricate often opens with a faint tick, and its friction swells only after a lull."""
    first, burst = friction - 32 * MS, friction
    if first < 10 * MS:
        return friction
    background_db = np.median(levels_db[max(0, first - 70 * MS) : first])
    # What is far weaker than a sharp start is only the sound of the closure.
    threshold = max(background_db + 10, release_db - 34, levels_db[friction : friction + 3 * MS].max() - 9)
    for a, b in reversed(runs(levels_db[first:friction] > threshold)):
        if a == 0 or burst - (first + b) > 18 * MS:
            break
        ahead = levels_db[first + a :][: 4 * MS]
        burst = first + a + int(np.argmax(ahead > ahead.max() - 8))
    return min(burst, friction)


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
    """Marks for a word that starts with a voiceless stop, with no alignment to go by."""
    inside = _inside_vowel(samples, f0_hz, 0, len(samples))
    if inside is None:
        return None
    start, vowel_start = max(0, inside - 550 * MS), max(0, inside - 25 * MS)
    return mark_release(samples, f0_hz, start, vowel_start, len(samples), affricate=False)
