"""All that is heard in a recording before its prompt is known."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from tutor.acoustics.cochleagram import FRAME_S
from tutor.mandarin.syllables import INITIALS
from tutor.scoring.evidence.features import FINAL, SILENCE
from tutor.scoring.evidence.network import Posteriors, frame_posteriors
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import Segment, Sounds, free_segments, running, sounds

RETROFLEX_PRIOR = 0.9
"""Texts have 2.5 times as many zh, ch and sh as z, c and s, and in running speech the network expects that."""
NO_NOISE_DB = -60.0
NEAR_FRAMES, LEAST_FRAMES = 25, 12
"""The background is measured this close to the speech, if there is this much of it."""

_IS_RETROFLEX = np.isin(INITIALS, ("zh", "ch", "sh"))


@dataclass(frozen=True)
class Speech:
    recording: Recording
    posteriors: Posteriors
    heard: list[tuple[Segment, Sounds]]
    """The syllables that a free loop finds."""
    noise_db: float
    """The background against the voice."""
    releases: dict[tuple[Segment, int], Any] = field(default_factory=dict, compare=False)
    """The VOTs that have been measured so far, which another prompt can use again."""


def listen(
    samples: ArrayLike, rate: float, progress: Callable[[float], object] | None = None
) -> Speech | None:
    """None for a silent recording."""
    recording = Recording.from_samples(samples, rate)
    if len(recording.samples) == 0:
        return None
    posteriors = frame_posteriors(recording.samples, progress)
    segments = free_segments(posteriors)
    if (shares := running(segments)).any():
        share = np.interp(np.arange(len(posteriors)), [segment.middle for segment in segments], shares)
        prior = np.outer(RETROFLEX_PRIOR * share, _IS_RETROFLEX).astype(np.float32)
        posteriors = replace(posteriors, initial=log_softmax(posteriors.initial - prior, -1))
    heard = [(segment, sounds(posteriors, segment)) for segment in segments]
    return Speech(recording, posteriors, heard, _noise_db(recording, posteriors))


def _noise_db(recording: Recording, posteriors: Posteriors) -> float:
    part = posteriors.part.argmax(axis=1)
    time_s = np.arange(len(posteriors)) * FRAME_S + recording.offset_s
    near = np.convolve(part != SILENCE, np.ones(2 * NEAR_FRAMES + 1))[NEAR_FRAMES:-NEAR_FRAMES] > 0
    background = posteriors.power[near & (part == SILENCE) & (time_s >= 0) & (time_s < recording.duration_s)]
    if len(background) < LEAST_FRAMES or not (part == FINAL).any():
        return NO_NOISE_DB
    ratio = np.sort(background)[len(background) // 3] / posteriors.power[part == FINAL].mean()
    return max(float(10 * np.log10(ratio + 1e-9)), NO_NOISE_DB)
