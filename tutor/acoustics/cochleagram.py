"""A 64-channel gammatone cochleagram every 2 ms (Chen, Wang and Wang 2014), by FFT.

Each channel passes only a narrow band, so its envelope can be had from a short inverse FFT of that band
alone. The result equals direct filtering to within a small fraction of a decibel.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.sound import RATE, Floats

CHANNELS = 64
STEP = 32
STEP_S = STEP / RATE
STEPS_PER_FRAME = 5
"""Steps in each of the 10 ms frames that pitch, the MRCG and the alignment use."""
FRAME = STEP * STEPS_PER_FRAME
FRAME_S = FRAME / RATE

CENTRES_HZ = (np.geomspace(0.00437 * 50 + 1, 0.00437 * 8000 + 1, CHANNELS) - 1) / 0.00437
BANDWIDTHS_HZ = 1.019 * 24.7 * (0.00437 * CENTRES_HZ + 1)
DELAYS_S = 3 / (2 * np.pi * BANDWIDTHS_HZ)
"""When each filter's envelope peaks. It is taken out, so that a click is a vertical line."""

# Blocks overlap by enough for the slowest filter's ringing (before) and its delay (after).
_BLOCK, _BEFORE, _AFTER = 8192, 1408, 384
_HOP = _BLOCK - _BEFORE - _AFTER
_REACH = 5  # Bandwidths kept on each side of the centre, where the response is down by 57 dB.
_TAPER_HZ = 40  # A sharp edge at half the rate would make a click ring through its whole block.


class _Group(NamedTuple):
    """Channels whose envelopes need the same rate."""

    channels: slice
    bins: NDArray[np.intp]
    responses: NDArray[np.complex64]


@cache
def _groups() -> list[_Group]:
    per_step = 2 ** np.ceil(np.log2(2 * _REACH * BANDWIDTHS_HZ * STEP_S)).clip(0, 4).astype(int)
    groups = []
    for density in np.unique(per_step):
        members = np.flatnonzero(per_step == density)
        centre, bandwidth, delay = (values[members, None] for values in (CENTRES_HZ, BANDWIDTHS_HZ, DELAYS_S))
        width = density * _BLOCK // STEP
        lowest = np.clip(np.round(centre * _BLOCK / RATE) - width // 2, 0, _BLOCK // 2 + 1 - width)
        bins = lowest.astype(np.intp) + np.arange(width)
        hz = bins * RATE / _BLOCK
        # The filter is real and sampled, so it has mirror images about 0 Hz and about half the rate.
        response = sum(
            (1 + 1j * (hz - image) / bandwidth) ** -4 for image in (centre, -centre, RATE - centre)
        )
        middle_of_sample_s = STEP_S / density / 2
        response = response * np.exp(2j * np.pi * hz * (delay + middle_of_sample_s))
        response *= ((RATE / 2 - hz) / _TAPER_HZ).clip(max=1)
        gain = np.sqrt(2 / density) * width / _BLOCK
        groups.append(
            _Group(slice(members[0], members[-1] + 1), bins, (gain * response).astype(np.complex64))
        )
    return groups


def cochleagram(samples: Floats) -> Floats:
    """Mean power in each channel, as (steps, 64) float32, from 16 kHz samples.

    Step i covers i·2 to (i+1)·2 ms. The filters have unit gain at their centres.
    """
    steps = -(-len(samples) // STEP)
    blocks = -(-len(samples) // _HOP)
    padded = np.zeros(blocks * _HOP + _BEFORE + _AFTER, np.float32)
    padded[_BEFORE : _BEFORE + len(samples)] = samples
    power = np.empty((blocks, _HOP // STEP, CHANNELS), np.float32)
    for block in range(blocks):
        spectrum = np.fft.rfft(padded[block * _HOP :][:_BLOCK])
        for channels, bins, responses in _groups():
            band = spectrum.take(bins)
            band *= responses
            parts = np.fft.ifft(band, out=band).view(np.float32)
            parts *= parts
            by_step = parts.reshape(len(bins), _BLOCK // STEP, -1)
            summed = by_step @ np.ones(by_step.shape[2], np.float32)
            power[block, :, channels] = summed[:, _BEFORE // STEP : -_AFTER // STEP].T
    return power.reshape(-1, CHANNELS)[:steps]


def frame_power(samples: Floats, frame: int = FRAME) -> Floats:
    """Mean power of each whole frame, without its offset from zero. A frame is 10 ms at 16 kHz, unless told."""
    power: Floats = samples[: len(samples) // frame * frame].reshape(-1, frame).var(axis=1)
    return power


def speech_power(frames: Floats) -> float:
    """The level of the voice: the mean power of the frames within 15 dB of its loudest 50 ms.

    Neither the silence around it nor a single click changes this.
    """
    if len(frames) == 0:
        return 0.0
    loud = float(np.sort(frames)[-5:][0])
    return float(frames[frames >= loud / 30].clip(max=2 * loud).mean())
