"""Kaldi pitch (Ghahremani et al. 2014), and the part of it that can be trusted."""

from dataclasses import dataclass

import kaldi_native_fbank as kaldi
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, fft_size, runs, smooth
from tutor.acoustics.sound import RATE, Floats, resample

MIN_F0_HZ, MAX_F0_HZ = 50, 650
VOICED_NCCF = 0.6
MAX_STEP_SEMITONES = 2.0
"""No voice glides faster than this in 10 ms: a larger step is creak, or the tracker changing octave."""
MIN_RUN_FRAMES = 3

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
    pieces = [np.zeros((0, 2), np.float32)]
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


def without_octave_jumps(f0_hz: Floats) -> Floats:
    """One syllable's clear pitch, with stretches that are an octave off moved back, and strays dropped.

    The longest stretch is taken as true, and the others must be reachable from it at a voice's speed.
    """
    semitones = 12 * np.log2(f0_hz)
    stretches = runs(np.isfinite(semitones))
    if not stretches:
        return f0_hz
    longest = max(range(len(stretches)), key=lambda i: stretches[i][1] - stretches[i][0])
    for outward, near, far in ((stretches[longest:], 0, 1), (stretches[longest::-1], 1, 0)):
        edge = outward[0][far] - far
        for stretch in outward[1:]:
            frames, arrival = slice(*stretch), stretch[near] - near
            jump = semitones[arrival] - semitones[edge]
            reach = min(2 + 0.5 * abs(arrival - edge), 8)
            octaves = 0 if abs(jump) <= reach else round(jump / 12)
            if abs(jump - 12 * octaves) <= (3 if octaves else reach):
                semitones[frames] -= 12 * octaves
                edge = stretch[far] - far
            else:
                semitones[frames] = np.nan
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
