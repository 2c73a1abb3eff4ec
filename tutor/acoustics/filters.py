"""Zero-phase filtering and smoothing of short sounds."""

import numpy as np

from tutor.acoustics.sound import RATE, Floats


def fft_size(samples: int) -> int:
    """The next length that is quick to transform."""
    power = 1 << max(samples - 1, 15).bit_length()
    return next(size for size in (power * 5 // 8, power * 3 // 4, power) if size >= samples)


def band_pass(
    samples: Floats, low_hz: float, high_hz: float = np.inf, *, rate: float = RATE, order: int = 4
) -> Floats:
    """With a Butterworth filter's magnitude, and no delay. `low_hz` may be 0."""
    size = fft_size(len(samples) + int(rate) // 20)
    hz = np.fft.rfftfreq(size, 1 / rate).clip(min=1.0)
    gain = ((1 + (low_hz / hz) ** (2 * order)) * (1 + (hz / high_hz) ** (2 * order))) ** -0.5
    return np.fft.irfft(np.fft.rfft(samples, size) * gain.astype(np.float32), size)[: len(samples)]


def smooth(values: Floats, width: int) -> Floats:
    """A centred moving mean, with zeros past the ends."""
    kernel = np.full(width, 1 / width, values.dtype)
    return np.convolve(values, kernel)[(width - 1) // 2 :][: len(values)]


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """Start and end (exclusive) of each stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
