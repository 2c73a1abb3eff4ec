"""Kaldi pitch (Ghahremani et al. 2014), and the part of it that can be trusted."""

from dataclasses import dataclass

import kaldi_native_fbank as kaldi
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, fft_size, runs, smooth
from tutor.acoustics.sound import RATE, Floats, resample

MIN_F0_HZ, MAX_F0_HZ = 50, 650
VOICED_NCCF = 0.6
MAX_STEP_SEMITONES = 2.0
"""No voice glides faster than this in 10 ms: a larger step is creak, or the tracker changing octave."""
MIN_RUN_FRAMES = 3
MAX_LEAP_SEMITONES = 7.5
"""Between one clear frame of a syllable and the next, more than this is the tracker changing octave."""
LEAP_PER_FRAME = 0.3

_RATE = 4000
_RUMBLE_HZ = 70  # Below this lie mains hum and pops. A deep voice's harmonics still give its period.
_LEAD = 48  # Samples by which Kaldi's window and lag trail the middle of a frame.
_PIECE_FRAMES, _CONTEXT_FRAMES = 1000, 50
# Kaldi's defaults flatten the quiet, quick end of a fourth tone, and take some high voices an octave down.
_TRACKING = kaldi.PitchExtractionOptions(
    samp_freq=_RATE, min_f0=MIN_F0_HZ, max_f0=MAX_F0_HZ, delta_pitch=0.01, nccf_ballast=200, soft_min_f0=22
)
_RAW = kaldi.ProcessPitchOptions(
    add_raw_log_pitch=True, add_delta_pitch=False, add_normalized_log_pitch=False, pov_scale=1.0
)


@dataclass(frozen=True)
class Pitch:
    """Frame i covers i·10 to (i+1)·10 ms."""

    f0_hz: Floats
    """Kaldi's pitch, which is carried on through unvoiced frames."""
    nccf: Floats
    """How periodic each frame is, from -1 to 1."""

    def __getitem__(self, frames: slice) -> "Pitch":
        return Pitch(self.f0_hz[frames], self.nccf[frames])

    def clear_f0_hz(self) -> Floats:
        """The pitch where it is periodic and moves as a voice can, and NaN elsewhere."""
        steady = np.abs(np.diff(12 * np.log2(self.f0_hz), prepend=12 * np.log2(self.f0_hz[:1])))
        clear = np.full(len(self.f0_hz), np.nan, np.float32)
        for start, end in runs((self.nccf > VOICED_NCCF) & (steady < MAX_STEP_SEMITONES)):
            if end - start >= MIN_RUN_FRAMES:
                clear[start:end] = self.f0_hz[start:end]
        return clear


def track_pitch(samples: Floats) -> Pitch:
    """The pitch of 16 kHz samples at any level, for each 10 ms frame that they touch."""
    frames = -(-len(samples) // FRAME)
    pieces: list[Floats] = [np.zeros((0, 2), np.float32)]
    for start in range(0, frames, _PIECE_FRAMES):  # In pieces, to bound the tracker's memory.
        first = max(0, start - _CONTEXT_FRAMES)
        piece = samples[first * FRAME : (start + _PIECE_FRAMES + _CONTEXT_FRAMES) * FRAME]
        pieces.append(_kaldi(piece)[start - first :][: min(_PIECE_FRAMES, frames - start)])
    warped_nccf, log_f0 = np.concatenate(pieces).T
    return Pitch(np.exp(log_f0), 1.0001 - (1 + warped_nccf) ** np.float32(1 / 0.15))


def _kaldi(samples: Floats) -> Floats:
    low = np.pad(resample(samples.astype(np.float32, copy=False), 16000, _RATE), (_LEAD, _RATE // 20))
    low = band_pass(low, _RUMBLE_HZ, rate=_RATE)
    low *= 16000 / np.abs(low).max(initial=1e-12)  # Kaldi expects 16-bit magnitudes.
    features: Floats = kaldi.compute_and_process_kaldi_pitch(_TRACKING, _RAW, low.tolist())
    return features


def octave_errors(semitones: Floats, frames: NDArray[np.intp]) -> Floats:
    """For a pitch known at these frames: the semitones that the tracker's changes of octave have added by each."""
    steps = np.diff(semitones, prepend=0)
    leaps = np.abs(steps) > MAX_LEAP_SEMITONES + LEAP_PER_FRAME * np.diff(frames, prepend=0)
    return np.cumsum(leaps * 12 * np.round(steps / 12))


def without_octave_jumps(f0_hz: Floats) -> Floats:
    """One syllable's clear pitch, all in the octave that most of it has, and without brief strays far from the rest."""
    clear, semitones = np.flatnonzero(np.isfinite(f0_hz)), 12 * np.log2(f0_hz)
    if not len(clear):
        return f0_hz
    errors = octave_errors(semitones[clear], clear)
    semitones[clear] -= errors - np.sort(errors)[len(errors) // 2]
    for start, end in runs(np.isfinite(f0_hz)):
        others = clear[((clear < start) | (clear >= end)) & np.isfinite(semitones[clear])]
        if end - start <= MIN_RUN_FRAMES and len(others):
            nearest = others[np.abs(others - start).argmin()]
            if abs(semitones[start] - semitones[nearest]) > 2 * MAX_STEP_SEMITONES:
                semitones[start:end] = np.nan
    mended: Floats = np.exp2(semitones / 12)
    return mended


def pulsedness(samples: Floats) -> float:
    """The median kurtosis of 30 ms stretches, with the formants taken out: 3 for a whisper, and more for pulses.

    Creak and the deepest voices repeat too seldom and too unevenly for the tracker, but each pulse stands alone.
    """
    size = fft_size(len(samples) + FRAME)
    spectrum = np.fft.rfft(samples, size)
    formants = smooth(np.abs(spectrum) ** 2, max(size * 200 // RATE, 1)) ** 0.5
    source = band_pass(np.fft.irfft(spectrum / (formants + 1e-9))[: len(samples)], 200, 3500)
    stretches = sliding_window_view(source, min(3 * FRAME, len(source)))[::FRAME] ** 2
    return float(np.median((stretches**2).mean(axis=1) / (stretches.mean(axis=1) ** 2 + 1e-30)))
