"""An 80-band mel spectrogram every 10 ms, with the bands and the window that Whisper's encoder was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.sound import RATE, Floats

BANDS = 80
WHITE_POWER = 0.01
"""What white noise of unit power gives in every band, about as much as in a channel of the cochleagram."""

_WINDOW = np.hanning(401)[:-1].astype(np.float32)
# Slaney's scale: even up to 1 kHz, and then 27 steps for each factor of 6.4.
_MELS = np.linspace(0, 15 + 27 * np.log(RATE / 2000) / np.log(6.4), BANDS + 2)
_EDGES_HZ = np.where(_MELS < 15, _MELS * 1000 / 15, 1000 * 6.4 ** ((_MELS - 15) / 27))
CENTRES_HZ = _EDGES_HZ[1:-1]


@cache
def _triangles() -> Floats:
    hz = np.fft.rfftfreq(len(_WINDOW), 1 / RATE)
    shapes = np.stack([np.interp(hz, _EDGES_HZ[band : band + 3], [0, 1, 0]) for band in range(BANDS)], 1)
    areas = (_EDGES_HZ[2:] - _EDGES_HZ[:-2]) / 2 / hz[1]
    weights: Floats = (shapes / areas * WHITE_POWER / (_WINDOW @ _WINDOW)).astype(np.float32)
    return weights


def mel_power(samples: Floats) -> Floats:
    """Power in each band, as (frames, 80) float32, from at least one frame of 16 kHz samples.

    Each whole 10 ms frame has a 25 ms window centred on it.
    """
    padded = np.pad(samples.astype(np.float32, copy=False), (len(_WINDOW) - FRAME) // 2)
    spectra = np.fft.rfft(sliding_window_view(padded, len(_WINDOW))[::FRAME] * _WINDOW)
    power: Floats = (spectra.real**2 + spectra.imag**2) @ _triangles()
    return power
