"""Finding a take in a live stream: where the learner starts to speak, and when they have finished."""

from collections import deque
from typing import Literal, NamedTuple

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
_LULL_S, _WAIT_S = 0.07, 0.16
# A third tone can sink into faint creak, or stop, this soon after it starts, and then rise again.
_YOUNG_S, _YOUNG_WAIT_S, _CREAK_WEIGHT = 0.45, 0.19, 0.5
# Inside a word, a gap may be a stop's closure or a hesitation.
_WORD_WAIT_S = 0.9
LONGEST_PAUSE_S = 3.0
"""A guided take waits this long for more, unless it is told otherwise."""
_KEPT_QUIET_S = 0.3
# A take has at most this much speech, and this many times as much with its pauses.
_LONGEST_S, _SYLLABLE_S, _WITH_PAUSES = 3.0, 1.0, 3


class Ending(NamedTuple):
    samples: Floats
    """The take so far, with the quiet before and after it."""
    kind: Literal["lull", "pause", "end"]
    """A lull is as short as a stop's closure or a third tone's creak, and a pause is longer than those. After
    either the take goes on, unless the caller finds it complete and resets."""
    latest: int = 0
    """The sample at which the speech since the last pause begins, with its own pre-roll."""
    since_onset_s: float = 0.0
    """How long before now the take's first sound began."""
    speech_steps: int = 0
    """How much speech the stream has had. A lull and the pause that it grows into have the same."""


class Endpointer:
    """Feed it the stream in pieces of any size.

    Loudness cannot tell whether a prompt has been said to its end. So a `guided` take is offered at every lull
    and pause, for the caller to judge. Otherwise a syllable ends at its first pause, and a word at a long one.
    """

    def __init__(self, rate: int, syllables: int = 1, *, guided: bool = False) -> None:
        self.rate, self.syllables, self.guided = rate, syllables, guided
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
        self._speech_steps = 0
        self.reset()

    def reset(self) -> None:
        """Forget the sound so far, but not the level of the room."""
        self._pending: Floats = np.zeros(0, np.float32)
        self._steps: deque[Floats] = deque()
        self.settled = self.speaking = self.paused = self._lulled = False
        self._loud_s = self._voiced_s = self._quiet_s = self._age_s = self._paused_s = 0.0
        self._peak_db = _SILENCE_DB
        self._latest = 0
        self._patience_s = LONGEST_PAUSE_S

    @property
    def quiet(self) -> bool:
        """Whether nothing has been said since the take was last offered."""
        return self._lulled or self.paused

    def so_far(self) -> Floats:
        """The take in progress, with its pre-roll."""
        return np.concatenate([np.zeros(0, np.float32), *self._steps])

    def wait(self, patience_s: float, *, begun_again: bool = False) -> None:
        """Say how long the present pause may last. `begun_again` forgets what came before the last one."""
        self._patience_s = patience_s
        if begun_again:
            for _ in range(self._latest):
                self._steps.popleft()
            self._latest, self._loud_s, self._paused_s = 0, len(self._steps) * STEP_S, 0.0

    def feed(self, samples: Floats) -> Ending | None:
        """The last of the endings that these samples reach, or the first that is an end."""
        self._pending, ending = np.concatenate([self._pending, samples]), None
        while len(self._pending) >= len(self._window):
            frame, self._pending = self._pending[: len(self._window)], self._pending[self._hop :]
            self._steps.append(frame[: self._hop].copy())
            was_quiet, was_paused = self.quiet, self.paused
            self._step(frame)
            if self._is_over():
                unwanted = round(max(0, self._quiet_s - _KEPT_QUIET_S) / STEP_S) * self._hop
                take, rest = np.concatenate([*self._steps, frame[self._hop :]]), self._pending
                ending = Ending(take[: len(take) - unwanted], "end", self._latest * self._hop, self._loud_s)
                self.reset()
                self._pending = rest
                return ending
            if not self.quiet:
                ending = None
            elif self.guided and (not was_quiet or self.paused != was_paused):
                take = np.concatenate([*self._steps, frame[self._hop :]])
                ending = Ending(
                    take,
                    "pause" if self.paused else "lull",
                    self._latest * self._hop,
                    self._loud_s,
                    self._speech_steps,
                )
        return ending

    def _is_over(self) -> bool:
        patience_s = self._patience_s if self.guided else _WORD_WAIT_S * (self.syllables > 1)
        longest_s = _LONGEST_S + self.syllables * _SYLLABLE_S
        too_long = self._loud_s - self._paused_s >= longest_s or self._loud_s >= _WITH_PAUSES * longest_s
        return (self.paused and self._quiet_s >= patience_s) or (self.speaking and too_long)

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
        self._follow_speech(level_db > floor_db + _ABOVE_FLOOR_DB, self._peak_db - level_db)

    def _follow_speech(self, audible: bool, below_peak_db: float) -> None:
        young, faint = self._age_s < _YOUNG_S, audible and below_peak_db < _WEAK_DB
        if audible and below_peak_db < _STRONG_DB:
            if self.paused:
                gap_s = min(self._quiet_s - _LULL_S, _PREROLL_S)
                self._latest, self._age_s = len(self._steps) - round(gap_s / STEP_S), 0.0
            self._quiet_s, self._age_s = 0.0, self._age_s + STEP_S
            self._speech_steps += 1
            self._lulled, self.paused, self._patience_s = False, False, LONGEST_PAUSE_S
            return
        self._quiet_s += STEP_S * (_CREAK_WEIGHT if young and faint and not self.paused else 1)
        self._lulled = self._lulled or (self._quiet_s >= _LULL_S and not faint)
        self.paused = self._quiet_s >= (_YOUNG_WAIT_S if young else _WAIT_S)
        self._paused_s += STEP_S * self.paused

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
