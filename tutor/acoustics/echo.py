"""Recognising the tutor's own sound when it comes back through the microphone, as late as a wireless speaker's."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tutor.acoustics.cochleagram import FRAME, FRAME_S, frame_power
from tutor.acoustics.filters import fft_size
from tutor.acoustics.sound import RATE, Floats, resample

LONGEST_DELAY_S = 2.5
"""Bluetooth speakers lag by up to half a second, and networked ones by two."""
COHERENT = 0.09
"""An exact copy gives nearly 1, and an imitation about 0. benchmarks/echo.py measures both sides."""
_MATCHED_S, _LEAST_MATCHED_S = 3.0, 0.12
_RATE, _WINDOW, _HOP = 8000, 256, 64
_BAND = slice(6, 115)
"""From 200 to 3,600 Hz, which any speaker and microphone carry."""
_AUDIBLE, _FULL_WEIGHT = 1e-3, 0.01


def find_echo(played: Floats, heard: Floats) -> tuple[float, float]:
    """How late `played` comes in `heard`, in seconds, and their coherence at that delay. Both are at 8 kHz.

    A speaker and a room shift each frequency's phase, but by the same amount all through the sound. Someone who
    imitates it, however well, drifts in and out of phase.
    """
    source, sound = _spectra(played), _spectra(heard)
    weights = np.minimum(np.abs(source) / (_FULL_WEIGHT * np.abs(source).max() + 1e-20), 1)
    size = fft_size(len(source) + len(sound))
    cross = (
        np.fft.fft(_phases(sound), size, axis=0) * np.fft.fft(weights * _phases(source), size, axis=0).conj()
    )
    agreement = (np.abs(np.fft.ifft(cross, axis=0)[: len(heard) // _HOP + 1]) ** 2).sum(axis=1)
    by_chance = 2 * (weights**2).sum()  # Twice, since the windows overlap.
    coherence = (agreement.max() - by_chance) / ((weights.sum(axis=0) ** 2).sum() + 1e-20)
    return int(agreement.argmax()) * _HOP / _RATE, float(coherence)


def _spectra(samples: Floats) -> NDArray[np.complex64]:
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[::_HOP]
    return np.fft.rfft(frames * np.hanning(_WINDOW).astype(np.float32))[:, _BAND].astype(np.complex64)


def _phases(spectra: NDArray[np.complex64]) -> NDArray[np.complex64]:
    return np.asarray(spectra / (np.abs(spectra) + 1e-20), np.complex64)


class _Played:
    def __init__(self, samples: Floats, rate: float, start_s: float) -> None:
        self.samples, self.rate, self.start_s = samples, rate, start_s

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / self.rate


class EchoWatch:
    """Tell it what is played and feed it all that is heard. Its clock is the microphone's stream."""

    def __init__(self, rate: int) -> None:
        self.rate, self.now_s = rate, 0.0
        self._played: list[_Played] = []
        self._heard: deque[tuple[float, Floats]] = deque()

    def started(self, samples: Floats, rate: float) -> None:
        self.stopped()
        self._played.append(_Played(samples, rate, self.now_s))

    def stopped(self) -> None:
        if self._played:
            last = self._played[-1]
            last.samples = last.samples[: round((self.now_s - last.start_s) * last.rate)]

    def feed(self, samples: Floats, *, speaking: bool) -> None:
        """While someone is `speaking`, what they may be an echo of is remembered."""
        if not speaking:
            self._played = [each for each in self._played if each.end_s + LONGEST_DELAY_S > self.now_s]
        self._heard.append((self.now_s, samples))
        self.now_s += len(samples) / self.rate
        needed_s = min((each.end_s for each in self._played), default=np.inf)
        while self._heard and (
            not self._played or self._heard[0][0] < min(needed_s, self.now_s) - 2 * _MATCHED_S
        ):
            self._heard.popleft()

    def echo_end_s(self) -> float:
        """When the last echo ends or ended, on the clock of `now_s`. Minus infinity if none was heard."""
        return max(map(self._echo_end_s, self._played), default=-np.inf)

    def _echo_end_s(self, played: _Played) -> float:
        sound: Floats = played.samples[-round(_MATCHED_S * played.rate) :].astype(np.float32)
        start_s = played.end_s - len(sound) / played.rate
        blocks = [
            block for block in self._heard if start_s - 0.1 <= block[0] < played.end_s + LONGEST_DELAY_S
        ]
        sound = resample(sound, played.rate)
        power = frame_power(np.pad(sound, (0, FRAME)))
        audible = np.flatnonzero(power > _AUDIBLE * power.max())
        if not blocks or len(audible) * FRAME_S < _LEAST_MATCHED_S:
            return -np.inf
        heard = resample(np.concatenate([samples for _, samples in blocks]), self.rate, _RATE)
        delay_s, coherence = find_echo(resample(sound, RATE, _RATE), heard)
        return blocks[0][0] + delay_s + int(audible[-1]) * FRAME_S if coherence >= COHERENT else -np.inf
