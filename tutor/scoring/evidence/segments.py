"""Syllables as stretches of frames, and the ones that a free loop hears with no prompt to go by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tutor.acoustics.filters import runs
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.features import ACROSS, FINAL, INITIAL, SILENCE
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.probability import expit, log_softmax

MIN_FINAL_FRAMES = 4
MAX_CREAK_FRAMES = 20
"""A gap this short between two stretches of one final is creak, not the start of another syllable."""
ONSET, NO_ONSET = 0.55, 0.3
"""The chance of a syllable boundary, summed over three frames, above and below which it is believed."""
INITIAL_REACH_FRAMES = 5
"""The network names the initial this far into the final, where the transition shows its place."""
BREATH_FRAMES, REACH = 25, 3
"""Speech runs on across a gap shorter than this. Its pace is taken over this many syllables on each side."""
CAREFUL_FRAMES, QUICK_FRAMES = 45, 27
"""From one syllable to the next: at a learner's or a teacher's pace, and at a native reader's."""


class Segment(NamedTuple):
    start: int
    middle: int
    """Where its final starts."""
    end: int

    def moved(self, frames: int) -> "Segment":
        return Segment(self.start + frames, self.middle + frames, self.end + frames)


class Sounds(NamedTuple):
    """Log posteriors of one syllable's parts."""

    initial: Floats
    final: Floats
    tone: Floats


def free_segments(posteriors: Posteriors) -> list[Segment]:
    """Each stretch of final, split where a new syllable is heard to begin, with the initial before it."""
    part = posteriors.part.argmax(axis=1)
    onset = expit(posteriors.boundary[:, ACROSS])
    onset = np.convolve(onset, np.ones(3), "same")
    peaks = (
        np.flatnonzero((onset[1:-1] > ONSET) & (onset[1:-1] >= onset[:-2]) & (onset[1:-1] > onset[2:])) + 1
    )
    segments: list[Segment] = []
    for middle, end in runs(part == FINAL):
        last_end = segments[-1].end if segments else 0
        other = np.flatnonzero(part[last_end:middle] != INITIAL)
        start = last_end + int(other[-1]) + 1 if len(other) else last_end
        goes_on = segments and start == middle <= last_end + MAX_CREAK_FRAMES
        if goes_on and onset[last_end : middle + 3].max() < NO_ONSET:
            start, middle, _ = segments.pop()
        for split in peaks[slice(*peaks.searchsorted([middle, end - MIN_FINAL_FRAMES]))].tolist():
            if split - middle > MIN_FINAL_FRAMES:
                segments.append(Segment(start, middle, split))
                start = middle = split
        if end - middle >= MIN_FINAL_FRAMES:
            segments.append(Segment(start, middle, end))
    return segments


def running(segments: Sequence[Segment]) -> Floats:
    """For each syllable, from 0 to 1, how far it is running speech: many syllables with no pause, and quick ones."""
    if len(segments) < 3:
        return np.zeros(len(segments))
    start, _, end = np.array(segments).T
    stretch, index = np.cumsum(np.append(0, start[1:] - end[:-1] > BREATH_FRAMES)), np.arange(len(start))
    first = np.maximum(stretch.searchsorted(stretch), index - REACH)
    last = np.minimum(stretch.searchsorted(stretch, "right") - 1, index + REACH)
    count = last - first + 1
    quickness = np.interp((end[last] - start[first]) / count, [QUICK_FRAMES, CAREFUL_FRAMES], [1, 0.3])
    shares: Floats = np.interp(count, [2, REACH + 1], [0, 1]) * quickness
    return shares


def sounds(posteriors: Posteriors, segment: Segment) -> Sounds:
    """The frames' opinions pooled, each weighted by how surely it belongs to the part that it speaks of."""
    start, middle, end = segment
    onset = slice(start, min(middle + INITIAL_REACH_FRAMES, end))
    voice = 1.001 - np.exp(posteriors.part[onset, SILENCE])
    final = np.exp(posteriors.part[middle:end, FINAL]) + 0.001
    final /= final.sum()
    return Sounds(
        log_softmax(voice @ posteriors.initial[onset] / voice.sum(), -1),
        log_softmax(final @ posteriors.final[middle:end], -1),
        log_softmax(final @ posteriors.tone[middle:end], -1),
    )
