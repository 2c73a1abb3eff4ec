"""What hides or mimics a consonant's burst and voicing, and leaves both where they are."""

import numpy as np
from numpy.random import Generator

from training.data.utterances import Label
from training.data.vot_marks import MS
from training.edits.surroundings import click, gust, pop
from tutor.acoustics.filters import band_pass
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import ASPIRATED, STOPS

_BREATHY = (*ASPIRATED, "h", "f", "s", "sh", "x")


def obscure(samples: Floats, label: Label, windiness: float, rng: Generator) -> None:
    """Edit one initial in place. The voice is at unit power, and `windiness` is the chance that a puff pops."""
    burst, voicing = label.marks or (label.start, label.middle)
    if not label.initial or not 0 <= burst < voicing < len(samples):
        return
    if label.marks and rng.random() < (0.06 if label.initial in STOPS else 0.25):
        _soft_release(samples, burst, voicing, rng)
    if label.marks and label.initial in ASPIRATED and rng.random() < 0.3:
        _breathy_lead(samples, burst, voicing, rng)
    if rng.random() < windiness * (1 if label.initial in _BREATHY else 0.25):
        (gust if rng.random() < 0.6 else pop)(samples, burst, voicing, rng)


def _soft_release(samples: Floats, burst: int, voicing: int, rng: Generator) -> None:
    """A fainter burst, then a lull, from which the friction swells."""
    length = int(min(rng.uniform(18, 80) * MS, 0.75 * (voicing - burst)))
    if length > 16 * MS and burst > 4 * MS:
        burst_db, lull_db = rng.uniform(-10, 0), rng.uniform(-14, -2)
        knots = [-4 * MS, -2 * MS, 3 * MS, 7 * MS, rng.uniform(8 * MS, max(8 * MS, 0.4 * length)), length]
        curve_db = np.interp(np.arange(-4 * MS, length), knots, [0, burst_db, burst_db, lull_db, lull_db, 0])
        samples[burst - 4 * MS : burst + length] *= 10 ** (curve_db / 20)


def _breathy_lead(samples: Floats, burst: int, voicing: int, rng: Generator) -> None:
    """Start the fundamental early, under the aspiration. People mark the voice where its harmonics join."""
    length = min(int(rng.uniform(8, 35) * MS), (voicing - burst) // 2)
    if voicing + 70 * MS > len(samples) or length < 5 * MS:
        return
    period = int(RATE / np.median(track_pitch(samples[voicing : voicing + 70 * MS]).f0_hz[:4]))
    phase = 2 * np.pi * np.arange(-length, 2 * period) / period
    first = samples[voicing : voicing + 2 * period] @ np.exp(-1j * phase[length:]) / period
    hiss = band_pass(samples[voicing - length : voicing], 600).std()
    height = min(abs(first) * rng.uniform(0.4, 1), hiss * rng.uniform(0.4, 1.4))
    swell = np.interp(phase, [phase[0], phase[0] * rng.uniform(0, 0.7), 0, 2 * np.pi], [0, 1, 1, 0])
    samples[voicing - length : voicing + 2 * period] += height * swell * np.cos(phase + np.angle(first))


def smack(samples: Floats, burst: int, rng: Generator) -> None:
    """Add a click close before the burst. A faint one that is very near would be part of the release."""
    gap_ms = 28 + 200 * rng.random() ** 1.5
    start = burst - int(gap_ms * MS)
    if start >= 0:
        sound = click(rng)[: len(samples) - start] * 10 ** (rng.uniform(max(20 - gap_ms, -30), 10) / 20)
        samples[start : start + len(sound)] += sound
