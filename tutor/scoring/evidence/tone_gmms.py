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

from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import Floats
from tutor.resources import reading_model
from tutor.scoring.evidence.voiced import Frames, voiced_parts
from tutor.scoring.probability import log_softmax

FILE = "tone_gmms.npz"
TONES = 5
PLACES = ("alone", "first", "last", "middle")
"""In a phrase: 1 for having a syllable after it, plus 2 for having one before."""
MAX_GAP_FRAMES = 15
"""A longer silence between two syllables is a pause. A shorter one is a stop's closure."""
POINTS = 16
NEIGHBOURS = 5
"""A syllable's level is measured against this many on each side, within its phrase."""
FARTHEST_SEMITONES = 8
"""From the middle of the voice. Beyond it a syllable is simply at the top, or at the bottom."""
MOST_IN_WORD = 3
"""A longer phrase has a register of its own, and its syllables are held against each other, not against the range."""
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

    @property
    def phrases(self) -> Frames:
        """For each syllable, the number of its phrase: a run of syllables with no pause."""
        return np.cumsum(~self.joined) - 1


@dataclass(frozen=True)
class ToneEvidence:
    """Log posteriors of shape (syllables, 5) under even priors; column 0 is tone 1, and 4 the neutral tone.

    The expected tone's column is the paper's tone GOP.
    """

    monotones: Floats
    ditones: Floats
    """From the pairs with both neighbours, whatever their tones were. The monotones' where there is none."""
    shapeless: Floats
    """For each syllable, the log odds that its contour is none of the five."""
    ranged: NDArray[np.bool_]
    """For each syllable, whether its height in the voice's range was known and used."""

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
        posteriors: Floats = log_softmax(
            np.logaddexp.reduce(scales - (DEGREES + size) / 2 * np.log1p(distances / DEGREES), 2), -1
        )
        return posteriors


def tone_evidence(
    pitch: Pitch,
    power: Floats,
    spans: Spans,
    mid_f0_hz: float | None = None,
    models: Mapping[str, Mixtures] | None = None,
) -> ToneEvidence:
    """What the pitch says of the tones of one syllable or more.

    `power` is the take's `frame_power`.
    """
    models = models or _shipped()
    features = monotone_features(pitch, power, spans, mid_f0_hz)
    ranged = (np.bincount(spans.phrases)[spans.phrases] <= MOST_IN_WORD) & (mid_f0_hz is not None)
    with_none, places = np.empty((len(features), TONES + 1)), spans.places
    for place, known in set(zip(places.tolist(), ranged.tolist(), strict=True)):
        rows = (places == place) & (ranged == known)
        with_none[rows] = models[PLACES[place]].log_posteriors(features[rows, : None if known else -1])
    monotones = log_softmax(with_none[:, :TONES], 1)
    shapeless = with_none[:, TONES] - np.logaddexp.reduce(with_none[:, :TONES], 1)
    ditones = monotones.copy()
    if spans.joined.any():
        second = np.flatnonzero(spans.joined)
        pairs = models["ditones"].log_posteriors(ditone_features(features, spans)).reshape(-1, TONES, TONES)
        ditones[places > 0] = 0
        ditones[second - 1] += np.logaddexp.reduce(pairs, 2)
        ditones[second] += np.logaddexp.reduce(pairs, 1)
        ditones[places == PLACES.index("middle")] *= 0.65  # Both of its pairs hold its own contour.
    return ToneEvidence(monotones, log_softmax(ditones, -1), shapeless, ranged)


def monotone_features(pitch: Pitch, power: Floats, spans: Spans, mid_f0_hz: float | None = None) -> Floats:
    """For each syllable: 4 DCT coefficients of pitch, mean periodicity, duration, its level in its phrase, and last
    its height in the range (NaN if that is not known)."""
    semitones, _, first, last = voiced_parts(pitch, power, spans.final_start, spans.end)
    contour = dct(semitones, first, last, 5)
    periodicity = dct(pitch.nccf, np.minimum(spans.final_start, first), np.minimum(last + 3, spans.end), 1)
    pitches, phrases = contour[:, 0], spans.phrases
    near = np.arange(len(pitches))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    inside = (near >= 0) & (near < len(pitches)) & (phrases.take(near, mode="clip") == phrases[:, None])
    level = pitches - (pitches.take(near, mode="clip") * inside).sum(1) / inside.sum(1)
    height = (pitches - 12 * np.log2(mid_f0_hz or np.nan)).clip(-FARTHEST_SEMITONES, FARTHEST_SEMITONES)
    # Voices differ by a factor in how far they move, which asinh turns into an offset.
    shape, levels = np.arcsinh(contour[:, 1:] / 0.5), np.arcsinh(np.column_stack([level, height]) / 3)
    return np.column_stack([shape, periodicity, np.log(last - first + 3), levels])


def ditone_features(monotones: Floats, spans: Spans) -> Floats:
    """For each syllable that is joined to the one before: the monotone features of the two, less their heights."""
    second = np.flatnonzero(spans.joined)
    return np.hstack([monotones[second - 1, :-1], monotones[second, :-1]])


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
