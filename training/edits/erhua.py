"""Erhua, made from plain syllables: the end of the final takes on the formants of the same voice's er.

The corpus has few real ones. A final may also get the ending of its own kind, so that the edit itself tells nothing.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.signal import istft, stft

from training.data.utterances import Label, Utterance
from tutor.acoustics.sound import Floats
from tutor.scoring.alignment.targets import before_r

WINDOW, HOP = 512, 128
CEPSTRA = 28
"""Enough to tell a low third formant from the second, and too few to follow the harmonics."""


def with_ending_of(utterance: Utterance, donor: Utterance, lent: Label, rng: Generator) -> Utterance:
    """The last final glides into the ending of `lent`, and is erhua if that is."""
    label = utterance.labels[-1]
    length = lent.end - lent.middle
    ending = donor.samples[lent.middle + int(0.55 * length) : lent.middle + int(0.9 * length)].astype(
        np.float32
    )
    target = _envelope(np.square(np.abs(_spectra(ending))).mean(1, keepdims=True))
    spectra = _spectra(utterance.samples)
    power = np.square(np.abs(spectra))
    progress = (np.arange(spectra.shape[1]) * HOP - label.middle) / (label.end - label.middle)
    # Erhua drops a final i, n or ng, so the r takes over sooner there.
    dropped = before_r(label.final) != label.final or label.final.endswith("ng")
    start = rng.uniform(0.1, 0.3) if dropped else rng.uniform(0.15, 0.45)
    share = np.interp(progress, [start, start + rng.uniform(0.2, 0.35), 1.1, 1.3], [0, 1, 1, 0])
    gains = np.exp(share * (target - _envelope(power)).clip(-7, 7) / 2)
    gains *= np.sqrt(power.sum(0) / ((power * gains**2).sum(0) + 1e-20))
    samples = istft(spectra * gains, nperseg=WINDOW, noverlap=WINDOW - HOP)[1][: len(utterance.samples)]
    changed = replace(label, final=before_r(label.final), erhua=True) if lent.erhua else label
    return replace(utterance, samples=samples.astype(np.float32), labels=(*utterance.labels[:-1], changed))


def _spectra(samples: Floats) -> np.ndarray:
    return stft(np.pad(samples, (0, WINDOW)), nperseg=WINDOW, noverlap=WINDOW - HOP)[2]


def _envelope(power: Floats) -> Floats:
    """Smoothed log power for each column, at zero level."""
    cepstra = np.fft.irfft(np.log(power / (power.sum(0) + 1e-20) + 1e-8), axis=0)
    cepstra[CEPSTRA : -CEPSTRA + 1] = 0
    return np.fft.rfft(cepstra, axis=0).real
