"""The multi-resolution cochleagram (MRCG) of Chen, Wang and Wang (2014), with its deltas."""

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import (
    CHANNELS,
    FRAME,
    STEP,
    STEPS_PER_FRAME,
    cochleagram,
    frame_power,
    speech_power,
)
from tutor.acoustics.sound import RATE, Floats, check_size, mono

SPEECH_RMS = 1000
ENERGY_FLOOR = 1.0
"""Keeps the logarithm of digital silence finite; 85 dB below the speech."""
SHORT_STEPS, LONG_STEPS = 10, 100
BOXES = (11, 23)


def mrcg(samples: ArrayLike) -> Floats:
    """(frames, 768) features from 16 kHz samples: CG1 to CG4, their deltas, and their double deltas.

    Frame i is centred on i·10 ms. The speech, not the whole recording, is scaled to an RMS of 1000.
    """
    sound = mono(samples)
    check_size(len(sound), RATE)
    frames = -(-len(sound) // FRAME)
    level = speech_power(frame_power(sound)) or float(sound.var()) or 1.0
    energy = cochleagram(sound * np.float32(SPEECH_RMS * (STEP / level) ** 0.5))

    # Both windows start and end on the 10 ms grid, so they are sums of whole frames.
    by_frame = np.zeros((frames * STEPS_PER_FRAME, CHANNELS), np.float32)
    by_frame[: len(energy)] = energy
    by_frame = by_frame.reshape(frames, STEPS_PER_FRAME, CHANNELS).sum(axis=1)
    cg1, cg2 = (
        np.log10(_window_sums(by_frame, steps // STEPS_PER_FRAME) + np.float32(ENERGY_FLOOR))
        for steps in (SHORT_STEPS, LONG_STEPS)
    )
    static = np.hstack([cg1, cg2, *(_box_mean(cg1, box) for box in BOXES)])
    return np.hstack([static, delta(static, 9), delta(delta(static, 5), 5)])


def delta(features: Floats, width: int) -> Floats:
    """The regression slope per frame over `width` frames, with the first and last frames repeated."""
    reach, frames = width // 2, len(features)
    padded = features[np.arange(-reach, frames + reach).clip(0, frames - 1)]
    slope = np.zeros_like(features)
    for lag in range(1, reach + 1):
        slope += lag * (padded[reach + lag :][:frames] - padded[reach - lag :][:frames])
    return slope / np.float32(2 * sum(lag**2 for lag in range(1, reach + 1)))


def _window_sums(values: Floats, width: int) -> Floats:
    """Sums of `width` rows that start `width // 2` before each row, with zeros past the ends."""
    # Added directly: a running total would lose quiet frames to rounding after loud ones.
    padded = np.zeros((len(values) + width, values.shape[1]), np.float32)
    padded[width // 2 :][: len(values)] = values
    total = padded[: len(values)].copy()
    for lag in range(1, width):
        total += padded[lag:][: len(values)]
    return total


def _box_mean(plane: Floats, box: int) -> Floats:
    """The mean over a box of frames and channels, or over the part of it that lies on the plane."""
    near = (np.abs(np.subtract.outer(np.arange(CHANNELS), np.arange(CHANNELS))) <= box // 2).astype(
        np.float32
    )
    counts = _window_sums(np.ones((len(plane), 1), np.float32), box)
    mean: Floats = _window_sums(plane, box) / counts @ (near / near.sum(axis=0))
    return mean
