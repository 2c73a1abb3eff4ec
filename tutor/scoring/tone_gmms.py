"""Monotone and ditone GMMs on DCTs of Kaldi pitch, with duration (Yuan and Liberman 2016).

They depart from the paper where new voices gained: the DCTs cover the voiced part alone, covariances are
full, and a monotone has a model for each place in a phrase. Absolute pitch is never used.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import Floats
from tutor.resources import MODELS

Frames = NDArray[np.integer[Any]]

FILE = "tone_gmms.npz"
TONES = 5
PLACES = ("alone", "first", "last", "middle")
"""In a phrase: 1 for having a syllable after it, plus 2 for having one before."""
MAX_GAP_FRAMES = 15
"""A longer silence between two syllables is a pause. A shorter one is a stop's closure."""
POINTS = 16
NEIGHBOURS = 5
"""A syllable's level is measured against this many on each side."""
MAX_LEAP_SEMITONES = 7.5
"""Between one clear frame of a syllable and the next, more than this is the tracker changing octave."""
LEAP_PER_FRAME = 0.3
CLEAR_NCCF, NCCF_PER_DB = 0.5, 0.018
"""A steep glide is hardly periodic, so little is asked of a loud frame, and more of a quiet one."""
FADE_DB = 12
"""Once the voice is this far down, a brief rise is the room ringing on."""
HELD_NCCF, HELD_DB, HELD_FRAMES = 0.75, 35, 7
"""A nasal ending may be very quiet, but it is steady."""
DEGREES = 8.0
"""Each Gaussian is scored with the tails of Student's t, so that an odd contour is no tone's proof."""


@dataclass(frozen=True)
class Spans:
    """Where each syllable lies, in 10 ms frames, in order of time."""

    start: Frames
    final_start: Frames
    end: Frames
    """Exclusive."""
    joined: NDArray[np.bool_]
    """Whether it follows the syllable before without a pause. False for the first."""

    @classmethod
    def from_frames(cls, start: Frames, final_start: Frames, end: Frames) -> "Spans":
        """With the pauses found from the gaps, as they were in training."""
        return cls(start, final_start, end, np.append(False, start[1:] - end[:-1] <= MAX_GAP_FRAMES))

    @property
    def places(self) -> Frames:
        """Indices into `PLACES`."""
        places: Frames = np.append(self.joined[1:], False) + 2 * self.joined
        return places


@dataclass(frozen=True)
class ToneEvidence:
    """Log posteriors of shape (syllables, 5) under even priors; column 0 is tone 1, and 4 the neutral tone.

    The expected tone's column is the paper's tone GOP.
    """

    monotones: Floats
    ditones: Floats
    """From the pairs with both neighbours, whatever their tones were. The monotones' where there is none."""

    @property
    def combined(self) -> Floats:
        """The geometric mean of the two."""
        return normalised((self.monotones + self.ditones) / 2)


@dataclass(frozen=True)
class Mixtures:
    """One GMM for each class, with full covariances."""

    means: Floats
    """(classes, Gaussians, features)"""
    whiteners: Floats
    """(classes, Gaussians, features, features): inverse Cholesky factors. They are lower triangular, so
    leaving out the last features marginalises over them."""
    log_weights: Floats

    def log_posteriors(self, features: Floats) -> Floats:
        size = features.shape[1]
        whiteners = self.whiteners[..., :size, :size]
        white = features.astype(np.float32) @ whiteners.reshape(-1, size).T
        white -= (whiteners @ self.means[..., :size, None]).ravel()
        white = white.reshape(len(features), *self.log_weights.shape, size)
        distances = np.einsum("ncgf,ncgf->ncg", white, white)
        scales = self.log_weights + np.log(np.diagonal(whiteners, axis1=2, axis2=3)).sum(axis=2)
        return normalised(log_sum(scales - (DEGREES + size) / 2 * np.log1p(distances / DEGREES), 2))


def tone_evidence(
    pitch: Pitch,
    power: Floats,
    spans: Spans,
    mid_f0_hz: float | None = None,
    models: Mapping[str, Mixtures] | None = None,
) -> ToneEvidence:
    """What the pitch says of the tones of one syllable or more.

    `power` is the take's `frame_power`. `mid_f0_hz` is used only where there is no other syllable to go by.
    """
    models = models or _shipped()
    features = monotone_features(pitch, power, spans, mid_f0_hz)
    if len(features) == 1 and mid_f0_hz is None:
        features = features[:, :-1]
    monotones, places = np.empty((len(features), TONES)), spans.places
    for place in set(places.tolist()):
        monotones[places == place] = models[PLACES[place]].log_posteriors(features[places == place])
    ditones = monotones.copy()
    if spans.joined.any():
        second = np.flatnonzero(spans.joined)
        pairs = models["ditones"].log_posteriors(ditone_features(features, spans)).reshape(-1, TONES, TONES)
        ditones[places > 0] = 0
        ditones[second - 1] += log_sum(pairs, 2)
        ditones[second] += log_sum(pairs, 1)
        ditones[places == PLACES.index("middle")] *= 0.65  # Both of its pairs hold its own contour.
    return ToneEvidence(monotones, normalised(ditones))


def monotone_features(pitch: Pitch, power: Floats, spans: Spans, mid_f0_hz: float | None = None) -> Floats:
    """For each syllable: 4 DCT coefficients of pitch, mean periodicity, duration, and last its level."""
    frames = min(len(power), len(pitch.f0_hz))
    pitch, end = pitch[:frames], spans.end.clip(1, frames)
    start = np.minimum(spans.final_start, end - 1)
    levels_db = 10 * np.log10(power[:frames] + 1e-20)
    semitones, first, last = _voiced_parts(pitch, levels_db, start, end)
    contour = dct(semitones, first, last, 5)
    periodicity = dct(pitch.nccf, start, np.minimum(last + 3, end), 1)
    level = contour[:, 0]
    if len(level) > 1:
        window = np.ones(2 * NEIGHBOURS + 1)
        around = np.convolve(level, window) / np.convolve(np.ones(len(level)), window)
        level = level - around[NEIGHBOURS:-NEIGHBOURS]
    else:
        level = level - 12 * np.log2(mid_f0_hz or np.nan)
    # Voices differ by a factor in how far they move, which asinh turns into an offset.
    shape, level = np.arcsinh(contour[:, 1:] / 0.5), np.arcsinh(level / 3)
    return np.column_stack([shape, periodicity, np.log(last - first + 3), level])


def ditone_features(monotones: Floats, spans: Spans) -> Floats:
    """For each syllable that is joined to the one before: the monotone features of the two."""
    second = np.flatnonzero(spans.joined)
    return np.hstack([monotones[second - 1], monotones[second]])


def dct(track: Floats, start: Frames, end: Frames, coefficients: int) -> Floats:
    """The cosine series of each stretch of a track, whatever its length. Coefficient 0 is its mean."""
    steps = (np.arange(POINTS) + 0.5) / POINTS
    points = np.interp(start[:, None] + (end - 1 - start)[:, None] * steps, np.arange(len(track)), track)
    series: Floats = points @ np.cos(np.pi * steps[:, None] * np.arange(coefficients)) / POINTS
    return series


def _voiced_parts(
    pitch: Pitch, levels_db: Floats, start: Frames, end: Frames
) -> tuple[Floats, Frames, Frames]:
    """Semitones bridged over creak and octave jumps, and where each final's clear frames start and end."""
    semitones, frames = 12 * np.log2(pitch.f0_hz), np.arange(len(levels_db))
    owners = (start.searchsorted(frames, "right") - 1).clip(0)
    inside = (frames >= start[owners]) & (frames < end[owners])
    below_db = np.maximum.reduceat(np.where(inside, levels_db, -np.inf), start)[owners] - levels_db
    periodic = inside & (pitch.nccf > CLEAR_NCCF + NCCF_PER_DB * below_db)
    last_loud = np.maximum.reduceat(frames * (periodic & (below_db < FADE_DB)), start)[owners]
    ringing = (frames > last_loud) & (semitones > semitones[last_loud] + 0.5)
    held = _in_runs(inside & (pitch.nccf > HELD_NCCF) & (below_db < HELD_DB), HELD_FRAMES)
    clear = np.flatnonzero(held | _in_runs(periodic & ~ringing, 2))
    low, high = clear.searchsorted(start), clear.searchsorted(end)
    tracked = high - low >= 3
    if not tracked.any():
        return semitones, start, end
    first = np.where(tracked, clear[low.clip(max=len(clear) - 1)], start)
    last = np.where(tracked, clear[high - 1] + 1, end)
    steps = np.diff(semitones[clear], prepend=0)
    leaps = np.abs(steps) > MAX_LEAP_SEMITONES + LEAP_PER_FRAME * np.diff(clear, prepend=0)
    moved = np.cumsum(leaps * 12 * np.round(steps / 12))
    moved -= moved[((low + high) // 2).clip(max=len(clear) - 1)][
        owners[clear]
    ]  # Its middle keeps its octave.
    bridged = np.interp(frames, clear, semitones[clear] - moved)
    return np.where(tracked[owners], bridged, semitones), first, last


def _in_runs(mask: NDArray[np.bool_], frames: int) -> NDArray[np.bool_]:
    """The mask without its runs that are shorter than this."""
    run = np.cumsum(~mask)
    return mask & (np.bincount(run, mask)[run] >= frames)


def log_sum(logs: Floats, axis: int) -> Floats:
    top = logs.max(axis, keepdims=True)
    total: Floats = np.log(np.exp(logs - top).sum(axis)) + top.squeeze(axis)
    return total


def normalised(log_likelihoods: Floats) -> Floats:
    return log_likelihoods - log_sum(log_likelihoods, 1)[:, None]


@cache
def _shipped() -> dict[str, Mixtures]:
    with np.load(MODELS / FILE) as stored:
        return {
            name: Mixtures(*(stored[f"{name}.{field}"] for field in Mixtures.__dataclass_fields__))
            for name in (*PLACES, "ditones")
        }
