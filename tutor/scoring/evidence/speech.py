"""All that is heard in a recording before its prompt is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import FRAME_S
from tutor.acoustics.sound import Floats, check_size, mono
from tutor.mandarin.syllables import INITIALS
from tutor.scoring.evidence.features import FINAL, SILENCE
from tutor.scoring.evidence.network import Posteriors, frame_posteriors
from tutor.scoring.evidence.pauses import Cutter
from tutor.scoring.evidence.recording import AUDIBLE_DB, Recording
from tutor.scoring.evidence.segments import Segment, Sounds, free_segments, running, sounds
from tutor.scoring.probability import log_softmax
from tutor.scoring.threads import Progress, in_threads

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
    pieces: tuple["Speech", ...] = field(default=(), compare=False)
    """What it was joined from, if it is long."""

    @classmethod
    def joined(cls, pieces: Sequence["Speech"]) -> "Speech":
        if len(pieces) == 1:
            return pieces[0]
        starts = accumulate((len(piece.posteriors) for piece in pieces), initial=0)
        return cls(
            Recording.joined([piece.recording for piece in pieces]),
            Posteriors.joined([piece.posteriors for piece in pieces]),
            [
                (segment.moved(start), heard)
                for start, piece in zip(starts, pieces, strict=False)
                for segment, heard in piece.heard
            ],
            median(piece.noise_db for piece in pieces),
            pieces=tuple(pieces),
        )


class Listener:
    """Hears a long recording in pieces that end at pauses, each as if it were a take of its own.

    No piece depends on what comes after it, so it can be heard while the rest is still being said.
    """

    def __init__(self) -> None:
        self._cutter = Cutter()
        self._heard: list[Speech | None] = []

    @property
    def pieces(self) -> list[Speech]:
        """Those that are finished."""
        return _audible(self._heard)

    def catch_up(self, sound: Floats, rate: float) -> bool:
        """Hear what is finished of a mono recording that is still growing. Returns whether anything was."""
        new = self._hear_new(sound, rate, ended=False)
        self._heard += new
        return bool(new)

    def finish(self, samples: ArrayLike, rate: float, progress: Progress = None) -> Speech | None:
        """Given the whole recording. None if it is silent."""
        sound = mono(samples)
        check_size(len(sound), rate)
        pieces = _audible(self._heard + self._hear_new(sound, rate, progress, ended=True))
        return Speech.joined(pieces) if pieces else None

    def _hear_new(
        self, sound: Floats, rate: float, progress: Progress = None, *, ended: bool
    ) -> list[Speech | None]:
        self._cutter.advance(sound, rate)
        spans = list(pairwise(self._cutter.starts[len(self._heard) :] + [len(sound)] * ended))
        inside = progress if len(spans) == 1 else None
        return in_threads(
            lambda span: _hear(sound[slice(*span)], rate, span[0] / rate, inside), spans, progress
        )


def listen(samples: ArrayLike, rate: float, progress: Progress = None) -> Speech | None:
    """None for a silent recording."""
    return Listener().finish(samples, rate, progress)


def _audible(heard: Sequence[Speech | None]) -> list[Speech]:
    """Without the pieces that hold only what was going on in the room before the reading or after it."""
    pieces = [piece for piece in heard if piece]
    loudest_db = max((piece.recording.voice_db for piece in pieces), default=0)
    return [piece for piece in pieces if piece.recording.voice_db >= loudest_db + AUDIBLE_DB]


def _hear(sound: Floats, rate: float, start_s: float, progress: Progress) -> Speech | None:
    recording = Recording.from_samples(sound, rate)
    if len(recording.samples) == 0:
        return None
    posteriors = frame_posteriors(recording.samples, progress)
    segments = free_segments(posteriors)
    if (shares := running(segments)).any():
        share = np.interp(np.arange(len(posteriors)), [segment.middle for segment in segments], shares)
        prior = np.outer(RETROFLEX_PRIOR * share, _IS_RETROFLEX).astype(np.float32)
        posteriors = replace(posteriors, initial=log_softmax(posteriors.initial - prior, -1))
    heard = [(segment, sounds(posteriors, segment)) for segment in segments]
    return Speech(recording.delayed(start_s), posteriors, heard, _noise_db(recording, posteriors))


def _noise_db(recording: Recording, posteriors: Posteriors) -> float:
    part = posteriors.part.argmax(axis=1)
    time_s = np.arange(len(posteriors)) * FRAME_S + recording.offset_s
    near = np.convolve(part != SILENCE, np.ones(2 * NEAR_FRAMES + 1))[NEAR_FRAMES:-NEAR_FRAMES] > 0
    background = posteriors.power[near & (part == SILENCE) & (time_s >= 0) & (time_s < recording.duration_s)]
    if len(background) < LEAST_FRAMES or not (part == FINAL).any():
        return NO_NOISE_DB
    ratio = np.sort(background)[len(background) // 3] / posteriors.power[part == FINAL].mean()
    return max(float(10 * np.log10(ratio + 1e-9)), NO_NOISE_DB)
