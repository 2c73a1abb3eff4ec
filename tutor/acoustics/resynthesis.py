"""Changing the pitch and the pace of speech by pitch-synchronous overlap-add (PSOLA). All at 16 kHz."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, runs, smooth
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats

_NOISE_HOP = 64
_MARGIN = 512  # More than the longest period, so that no grain leaves the array.


def redraw(samples: Floats, f0_hz: Floats, target_hz: Floats, source: Floats | None = None) -> Floats:
    """The same voice with another pitch, and another pace.

    `f0_hz` is the pitch of each 10 ms frame of `samples`, NaN where unvoiced. `target_hz` is the pitch of each
    frame of the result, NaN to keep it. `source` gives, for the edges of the result's frames, the place in
    `samples` (in frames) that each comes from; by default the timing is kept.
    """
    length = len(samples) if source is None else len(target_hz) * FRAME
    edges = np.arange(len(target_hz) + 1.0) if source is None else source
    origin = np.interp(np.arange(length) / FRAME, np.arange(len(edges)), edges * FRAME).clip(
        0, len(samples) - 1
    )
    middles = np.flatnonzero(np.isfinite(target_hz))
    wanted = (
        np.interp(np.arange(length) / FRAME - 0.5, middles, target_hz[middles]) if len(middles) else origin
    )
    pulses, periods = _pulses(samples, f0_hz)
    between = (pulses[1:] + pulses[:-1]) / 2
    padded = np.pad(samples, _MARGIN)
    result = np.zeros(length + 2 * _MARGIN, np.float32)
    rng = np.random.default_rng(0)
    now, last_hop = 0.0, _NOISE_HOP
    while now < length:
        at = int(now)
        centre = int(origin[at])
        if np.isfinite(f0_hz[min(centre // FRAME, len(f0_hz) - 1)]):
            pulse = between.searchsorted(centre)
            centre, period = int(pulses[pulse]), int(periods[pulse])
            hop = (
                RATE / wanted[at] if np.isfinite(target_hz[min(at // FRAME, len(target_hz) - 1)]) else period
            )
            before, after = min(last_hop, period), min(int(hop), period)
        else:
            if origin[min(at + 32, length - 1)] - origin[at] < 28:  # Repeating noise evenly would buzz.
                centre = min(max(centre + int(rng.integers(-48, 49)), 0), len(samples) - 1)
            hop, before, after = _NOISE_HOP, last_hop, _NOISE_HOP
        grain = padded[_MARGIN + centre - before : _MARGIN + centre + after]
        result[_MARGIN + at - before : _MARGIN + at] += grain[:before] * _rise(before)
        result[_MARGIN + at : _MARGIN + at + after] += grain[before:] * (1 - _rise(after))
        now, last_hop = now + hop, min(int(hop), _MARGIN)
    return result[_MARGIN:-_MARGIN]


def slow_down(samples: Floats, factor: float) -> Floats:
    """`factor` times as long, at the same pitch."""
    f0_hz = track_pitch(samples).clear_f0_hz()
    frames = round(len(f0_hz) * factor)
    return redraw(samples, f0_hz, np.full(frames, np.nan), np.linspace(0, len(f0_hz), frames + 1))


def hum(f0_hz: Floats, *, rolloff: float = 2.0) -> Floats:
    """A closed-mouth voice that follows a pitch given every 10 ms, and is silent where that is NaN."""
    voiced = np.isfinite(f0_hz)
    if not voiced.any():
        return np.zeros(len(f0_hz) * FRAME, np.float32)
    pitch = np.interp(np.arange(len(f0_hz) * FRAME) / FRAME - 0.5, np.flatnonzero(voiced), f0_hz[voiced])
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    harmonics = np.arange(1.0, 9.0)
    wave = np.sin(np.outer(phase, harmonics)) @ harmonics**-rolloff
    gate = (2 * smooth(voiced.repeat(FRAME).astype(np.float32), 2 * FRAME) - 1).clip(min=0)
    sound: Floats = (0.25 * wave * gate).astype(np.float32)
    return sound


@cache
def _rise(length: int) -> Floats:
    return (0.5 - 0.5 * np.cos(np.pi * np.arange(length) / length)).astype(np.float32)


def _pulses(samples: Floats, f0_hz: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """One mark for each glottal cycle, at the same point of every cycle, and the period there in samples."""
    low = np.pad(band_pass(samples, 60, 1200), (_MARGIN, _MARGIN + FRAME))
    marks = []
    for first, last in runs(np.isfinite(f0_hz)):
        start, end = _MARGIN + first * FRAME, _MARGIN + last * FRAME
        anchor = start + int(np.abs(low[start:end]).argmax())
        marks.append((anchor, int(RATE / f0_hz[(anchor - _MARGIN) // FRAME])))
        for direction in (1, -1):
            mark = anchor
            while True:
                period = int(RATE / f0_hz[min(max((mark - _MARGIN) // FRAME, first), last - 1)])
                guess, half, slack = mark + direction * period, period // 2, period // 8 + 1
                if not start <= guess < end:
                    break
                nearby = low[guess - half - slack : guess + half + slack]
                mark = guess - slack + int(np.correlate(nearby, low[mark - half : mark + half]).argmax())
                marks.append((mark, period))
    positions, periods = np.array(sorted(marks), np.intp).reshape(-1, 2).T
    return (positions - _MARGIN).clip(0, len(samples) - 1), periods
