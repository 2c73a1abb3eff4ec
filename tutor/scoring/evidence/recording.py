"""A recording cut down to the stretch that holds its sound, and the faults that make it unfit to judge."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.acoustics.sound import RATE, Floats, check_size, mono, resample
from tutor.scoring.evidence.features import STRIDE

AUDIBLE_DB = -33
"""Against the voice. Sound further than the margins from anything this loud is not listened to."""
MARGIN_BEFORE, MARGIN_AFTER = 10 * STRIDE, 6 * STRIDE
LEAST_MARGIN = 4 * STRIDE
"""A recording with less than this around its sound is extended with its own quietest moment."""
CLIPPED_SHARE = 0.04
"""Of the samples of the voice. A few flattened peaks change no verdict."""


@dataclass(frozen=True)
class Recording:
    samples: Floats
    """At 16 kHz, with the voice at unit power. Empty if the recording is silent."""
    offset_s: float = 0.0
    """Where they start in the recording; negative if it was extended."""
    duration_s: float = 0.0
    """Of the whole recording."""
    clipped: bool = False
    opening_db: float = -np.inf
    """The level of the recording's first 3 ms, against the voice."""
    voice_db: float = -np.inf
    """The level that the voice had, against full scale."""
    joins: tuple[tuple[int, float], ...] = ()
    """Where it is made of pieces: for each after the first, its place in `samples` and its own `offset_s`."""

    @classmethod
    def from_samples(cls, samples: ArrayLike, rate: float) -> "Recording":
        sound = mono(samples)
        check_size(len(sound), rate)
        duration_s = len(sound) / rate
        # Digital silence says nothing of the room: drivers and editors add it.
        first, last = int((sound != 0).argmax()), len(sound) - int((sound[::-1] != 0).argmax())
        sound = sound[first:last]
        if len(sound) < rate * 3 * STRIDE / RATE or sound.min() == sound.max():
            return cls(np.zeros(0, np.float32))
        full_scale = max(float(sound.max()), -float(sound.min()))
        scaled = sound / np.float32(full_scale)
        flattened = np.count_nonzero(scaled > 0.998) + np.count_nonzero(scaled < -0.998)
        scaled -= scaled.mean()
        voice = resample(scaled, rate)

        # Frames are counted from the peak, so that nothing depends on how long the learner waited.
        phase = int(np.abs(voice).argmax()) % STRIDE
        power = frame_power(voice[phase:])
        level = speech_power(power)
        if level <= 0:
            return cls(np.zeros(0, np.float32))
        audible = np.flatnonzero(power > level * 10 ** (AUDIBLE_DB / 10))
        start = phase + int(audible[0]) // 2 * STRIDE
        end = phase + (int(audible[-1]) // 2 + 1) * STRIDE
        start -= min(MARGIN_BEFORE, max(LEAST_MARGIN, start // STRIDE * STRIDE))
        end += min(MARGIN_AFTER, max(LEAST_MARGIN, (len(voice) - end) // STRIDE * STRIDE))
        quietest = voice[phase + int(power.argmin()) * FRAME :][:FRAME]
        kept = _extended(voice, start, end, quietest * (power.min() < level / 20))
        kept *= np.float32(level**-0.5)
        voiced_samples = np.count_nonzero(power > level / 10) * FRAME * rate / RATE
        return cls(
            kept,
            first / rate + start / RATE,
            duration_s,
            clipped=bool(flattened > CLIPPED_SHARE * voiced_samples),
            opening_db=float(10 * np.log10(np.mean(voice[:48] ** 2) / level + 1e-12))
            if first < rate / 500
            else -np.inf,
            voice_db=float(10 * np.log10(level) + 20 * np.log10(full_scale)),
        )

    @classmethod
    def joined(cls, pieces: Sequence["Recording"]) -> "Recording":
        """End to end, without the silence between them."""
        starts = accumulate(len(piece.samples) for piece in pieces)
        return replace(
            pieces[0],
            samples=np.concatenate([piece.samples for piece in pieces]),
            duration_s=pieces[-1].duration_s,
            clipped=2 * sum(piece.clipped for piece in pieces) >= len(pieces),
            joins=tuple(zip(starts, (piece.offset_s for piece in pieces[1:]), strict=False)),
        )

    def delayed(self, seconds: float) -> "Recording":
        """As the piece of a longer recording that starts at this time."""
        return replace(self, offset_s=self.offset_s + seconds, duration_s=self.duration_s + seconds)

    def time_s(self, sample: float) -> float:
        """A position in `samples` as a time in the recording."""
        passed = bisect_right(self.joins, (sample, np.inf))
        first, offset_s = self.joins[passed - 1] if passed else (0, self.offset_s)
        return round(min(max(offset_s + (sample - first) / RATE, 0.0), self.duration_s), 4)


def _extended(voice: Floats, start: int, end: int, quietest: Floats) -> Floats:
    """`voice[start:end]`, with noise that sounds like `quietest` where that lies outside it."""
    before, after = max(0, -start), max(0, end - len(voice))
    if before + after == 0:
        return voice[start:end].copy()
    colour = (quietest - quietest.mean()) * np.hanning(FRAME) / (FRAME * 3 / 8) ** 0.5
    noise = np.convolve(np.random.default_rng(0).standard_normal(before + after + FRAME - 1), colour, "valid")
    return np.concatenate([noise[:before], voice[max(0, start) : end], noise[before:]], dtype=np.float32)
