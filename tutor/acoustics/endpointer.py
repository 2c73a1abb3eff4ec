"""Finding a take in a live stream: where the learner starts to speak, and when they have finished."""

from collections import deque
from typing import NamedTuple

import numpy as np

from tutor.acoustics.sound import Floats

STEP_S = 0.01
_WINDOW_S = 0.04
_BAND_HZ = (120, 8000)
_VOICE_BAND_HZ = 2000
_F0_RANGE_HZ = (60, 600)
_SILENCE_DB = -85.0
_FLOOR_S = 2.0

# A take starts with a lasting sound that has some voice in it, so keys, clicks and breaths start none.
_START_DB = 11.0
_QUIETEST_VOICE_DB = -62.0
_START_S, _START_VOICE_S = 0.09, 0.03
_PERIODIC = 0.5
_PREROLL_S = 0.5
# After a reset it waits for quiet, so that the rest of a word or an echo is no take; but not for ever.
_SETTLE_S, _LONGEST_SETTLING_S = 0.12, 1.5

_ABOVE_FLOOR_DB = 7.0
# Below the take's peak: what is surely speech, and what may be creak.
_STRONG_DB, _WEAK_DB = 27.0, 42.0
_WAIT_S = 0.16
# A third tone can sink into faint creak, or stop, this soon after it starts, and then rise again.
_YOUNG_S, _YOUNG_WAIT_S, _CREAK_WEIGHT = 0.45, 0.19, 0.5
# Inside a word, a gap may be a stop's closure or a hesitation.
_PATIENT_WAIT_S = 0.9
_LONGEST_S, _SYLLABLE_S = 3.0, 1.0


class Ending(NamedTuple):
    samples: Floats
    """The take, with the quiet before and after it."""
    final: bool
    """False at a pause in a word: the take goes on, unless the caller finds it complete and resets."""


class Endpointer:
    """Feed it the stream in pieces of any size.

    Loudness cannot tell the two halves of a third tone from two syllables. So a single syllable ends at its
    first pause, and a word is offered at each pause but ends only at a long one.
    """

    def __init__(self, rate: int, syllables: int = 1) -> None:
        self.rate, self.syllables = rate, syllables
        self._hop, size = round(STEP_S * rate), round(_WINDOW_S * rate)
        self._window = np.hanning(size).astype(np.float32)
        self._fft_size = 1 << (size * 3 // 2).bit_length()
        hz = np.fft.rfftfreq(self._fft_size, 1 / rate)
        self._band = slice(*np.searchsorted(hz, _BAND_HZ))
        self._voice_band = (hz >= _F0_RANGE_HZ[0]) & (hz <= _VOICE_BAND_HZ)
        self._lags = slice(rate // _F0_RANGE_HZ[1], rate // _F0_RANGE_HZ[0])
        taper = np.fft.irfft(np.abs(np.fft.rfft(self._window, self._fft_size)) ** 2)
        self._taper, self._scale = taper[self._lags] / taper[0], 2 / (self._fft_size * taper[0])
        self._levels_db: deque[float] = deque(maxlen=round(_FLOOR_S / STEP_S))
        self.reset()

    def reset(self) -> None:
        """Forget the sound so far, but not the level of the room."""
        self._pending: Floats = np.zeros(0, np.float32)
        self._steps: deque[Floats] = deque()
        self.settled = self.speaking = self.paused = False
        self._loud_s = self._voiced_s = self._quiet_s = self._age_s = 0.0
        self._peak_db = _SILENCE_DB

    def so_far(self) -> Floats:
        """The take in progress, with its pre-roll."""
        return np.concatenate([np.zeros(0, np.float32), *self._steps])

    def feed(self, samples: Floats) -> Ending | None:
        self._pending = np.concatenate([self._pending, samples])
        while len(self._pending) >= len(self._window):
            frame, self._pending = self._pending[: len(self._window)], self._pending[self._hop :]
            self._steps.append(frame[: self._hop].copy())
            was_paused = self.paused
            self._step(frame)
            over = self.paused and (self.syllables == 1 or self._quiet_s >= _PATIENT_WAIT_S)
            final = over or (self.speaking and self._loud_s >= _LONGEST_S + self.syllables * _SYLLABLE_S)
            if final or (self.paused and not was_paused):
                ending, rest = (
                    Ending(np.concatenate([*self._steps, frame[self._hop :]]), final),
                    self._pending,
                )
                if final:
                    self.reset()
                    self._pending = rest
                return ending
        return None

    def _step(self, frame: Floats) -> None:
        power = np.abs(np.fft.rfft((frame - frame.mean()) * self._window, self._fft_size)) ** 2
        level_db = max(_SILENCE_DB, float(10 * np.log10(power[self._band].sum() * self._scale + 1e-20)))
        self._levels_db.append(level_db)
        floor_db = sorted(self._levels_db)[
            len(self._levels_db) // 16
        ]  # Not the least: streams have dropouts.
        loud = level_db > max(floor_db + _START_DB, _QUIETEST_VOICE_DB)
        self._peak_db = max(self._peak_db, level_db)
        self._loud_s += STEP_S
        if not self.settled:
            self._settle(loud)
            return
        if not self.speaking:
            self._await_voice(loud, loud and self._periodic(power))
            return
        audible, below_peak_db = level_db > floor_db + _ABOVE_FLOOR_DB, self._peak_db - level_db
        young = self._age_s < _YOUNG_S
        if audible and below_peak_db < _STRONG_DB:
            self._quiet_s, self._age_s = 0.0, self._age_s + STEP_S
        else:
            self._quiet_s += STEP_S * (_CREAK_WEIGHT if young and audible and below_peak_db < _WEAK_DB else 1)
        self.paused = self._quiet_s >= (_YOUNG_WAIT_S if young else _WAIT_S)

    def _settle(self, loud: bool) -> None:
        if loud:
            self._steps.clear()
        self.settled = len(self._steps) * STEP_S >= _SETTLE_S or self._loud_s >= _LONGEST_SETTLING_S
        if self.settled:
            self._loud_s = 0.0

    def _await_voice(self, loud: bool, voiced: bool) -> None:
        if loud:
            self._voiced_s += STEP_S * voiced
            self.speaking = self._loud_s >= _START_S and self._voiced_s >= _START_VOICE_S
            self._age_s = self._voiced_s
        else:
            self._loud_s, self._voiced_s, self._peak_db = 0.0, 0.0, _SILENCE_DB
        while len(self._steps) * STEP_S > _PREROLL_S + min(self._loud_s, _LONGEST_S):
            self._steps.popleft()

    def _periodic(self, power: Floats) -> bool:
        correlation = np.fft.irfft(power * self._voice_band)
        return bool((correlation[self._lags] / self._taper).max() > _PERIODIC * correlation[0])
