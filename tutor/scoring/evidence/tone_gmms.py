"""Monotone and ditone GMMs on DCTs of Kaldi pitch, with duration (Yuan and Liberman 2016).

They depart from the paper where new voices gained: the DCTs cover the voiced part alone, covariances are
full, and a monotone has a model for each place in a phrase. Absolute pitch is never used.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, logsumexp

from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import Floats
from tutor.resources import reading_model
from tutor.scoring.evidence.voiced import Frames, voiced_parts

FILE = "tone_gmms.npz"
TONES = 5
PLACES = ("alone", "first", "last", "middle")
"""In a phrase: 1 for having a syllable after it, plus 2 for having one before."""
MAX_GAP_FRAMES = 15
"""A longer silence between two syllables is a pause. A shorter one is a stop's closure."""
POINTS = 16
NEIGHBOURS = 5
"""A syllable's level is measured against this many on each side."""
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
        return log_softmax((self.monotones + self.ditones) / 2, -1)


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
        return log_softmax(logsumexp(scales - (DEGREES + size) / 2 * np.log1p(distances / DEGREES), 2), -1)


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
        ditones[second - 1] += logsumexp(pairs, 2)
        ditones[second] += logsumexp(pairs, 1)
        ditones[places == PLACES.index("middle")] *= 0.65  # Both of its pairs hold its own contour.
    return ToneEvidence(monotones, log_softmax(ditones, -1))


def monotone_features(pitch: Pitch, power: Floats, spans: Spans, mid_f0_hz: float | None = None) -> Floats:
    """For each syllable: 4 DCT coefficients of pitch, mean periodicity, duration, and last its level."""
    semitones, _, first, last = voiced_parts(pitch, power, spans.final_start, spans.end)
    contour = dct(semitones, first, last, 5)
    periodicity = dct(pitch.nccf, np.minimum(spans.final_start, first), np.minimum(last + 3, spans.end), 1)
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


@cache
def _shipped() -> dict[str, Mixtures]:
    with reading_model(FILE) as contents, np.load(io.BytesIO(contents)) as stored:
        return {
            name: Mixtures(*(stored[f"{name}.{field}"] for field in Mixtures.__dataclass_fields__))
            for name in (*PLACES, "ditones")
        }
