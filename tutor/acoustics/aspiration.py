"""Cutting and adding the breath between a consonant's burst and its vowel. Positions are 16 kHz samples."""

import numpy as np

from tutor.acoustics.filters import band_pass, fft_size, smooth
from tutor.acoustics.sound import RATE, Floats

_FADE = 32
_VOWEL = 640  # The first 40 ms of the vowel give the breath its colour.


def splice(samples: Floats, start: int, end: int, insert: Floats | None = None) -> Floats:
    """Samples `start` to `end` removed, or replaced by `insert`, with 2 ms fades so that nothing clicks."""
    fade = np.linspace(0, 1, _FADE, dtype=np.float32)
    padded = np.pad(samples, _FADE)
    head, tail = padded[: start + _FADE].copy(), padded[end:].copy()
    head[-_FADE:] *= fade[::-1]
    tail[:_FADE] *= fade
    gap = 0 if insert is None else len(insert)
    result = np.zeros(len(head) + gap + len(tail) - _FADE, np.float32)
    result[: len(head)] = head
    result[len(head) + gap - _FADE :] += tail
    if insert is not None:
        envelope = np.minimum(np.arange(1, gap + _FADE + 1), np.arange(gap + _FADE, 0, -1)).clip(max=_FADE)
        result[len(head) - _FADE :][: gap + _FADE] += np.pad(insert, _FADE // 2, "reflect") * envelope / _FADE
    return result[_FADE:-_FADE]


def breath(samples: Floats, voicing: int, length: int, *, level_db: float = -15, seed: int = 0) -> Floats:
    """Aspiration for the vowel that starts at `voicing`: noise with its formants, `level_db` below it."""
    vowel = np.pad(samples[voicing:][: 2 * _VOWEL], (0, 2 * _VOWEL))[: 2 * _VOWEL]
    size = fft_size(max(length, 2 * _VOWEL))
    spectrum = np.abs(np.fft.rfft(vowel[:_VOWEL] * np.hanning(_VOWEL), size)) ** 2
    hz = np.fft.rfftfreq(size, 1 / RATE)
    formants = smooth(smooth(spectrum, round(300 / hz[1])), round(150 / hz[1])) ** 0.5
    # Turbulence at the glottis lacks the voice's steep fall with frequency, and hardly rings the first formant.
    colour = formants * hz.clip(max=4000) / 1000
    coloured = np.fft.irfft(np.fft.rfft(np.random.default_rng(seed).standard_normal(size)) * colour, size)
    noise = band_pass(coloured, 450, order=2)[:length]
    scaled: Floats = (noise * vowel.std() / (noise.std() + 1e-12) * 10 ** (level_db / 20)).astype(np.float32)
    return scaled
