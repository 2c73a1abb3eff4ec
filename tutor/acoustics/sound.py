"""Samples as the rest of the tutor wants them: mono, finite, float32, at 16 kHz."""

from typing import Any

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from tutor.errors import TutorError

Floats = NDArray[np.floating[Any]]

RATE = 16000
MAX_DURATION_S = 600
MIN_RATE, MAX_RATE = 4000, 768000
MAX_CHANNELS = 64


def check_size(frames: int, rate: float) -> None:
    """Refuse a recording that is empty, too long or at an impossible rate."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise TutorError(f"The sample rate is {rate:g} Hz; it must be from {MIN_RATE} to {MAX_RATE} Hz.")
    if frames == 0:
        raise TutorError("The recording is empty.")
    if frames > MAX_DURATION_S * rate:
        raise TutorError(f"The recording is longer than the limit of {MAX_DURATION_S // 60} minutes.")


def mono(samples: ArrayLike) -> Floats:
    """One channel of float32 from (frames,) or (frames, channels). Integers are scaled to ±1.

    The strongest channel is taken, since a mix would add a dead channel's noise, or cancel the voice where
    the two are in opposite phase.
    """
    array = np.asarray(samples)
    if array.dtype.kind not in "fiu" or array.ndim not in (1, 2) or array.shape[1:] > (MAX_CHANNELS,):
        raise TutorError("Samples must be numbers, with the shape (frames,) or (frames, channels).")
    if array.size == 0:
        raise TutorError("The recording is empty.")
    full_scale = 1.0 if array.dtype.kind == "f" else 2.0 ** (8 * min(array.itemsize, 4) - 1)
    with np.errstate(over="ignore"):
        sound = array.astype(np.float32, copy=False)
    if not np.isfinite(sound).all():
        raise TutorError("The recording holds samples that are not finite numbers; it is damaged.")
    if sound.ndim == 2:
        sound = sound[:, max(range(sound.shape[1]), key=lambda c: float(sound[:, c].var(dtype=np.float64)))]
    if array.dtype.kind != "f":
        sound = sound / np.float32(full_scale) - (array.dtype.kind == "u")
    return np.ascontiguousarray(sound, np.float32)


def resample(samples: Floats, rate: float, new_rate: float = RATE) -> Floats:
    """Mono samples at another rate, 16 kHz unless told."""
    result: Floats = samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
    return result
