"""Syllables that keep the length and loudness of their tone, and get another pitch: a right one, or a learner's."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training.data.utterances import Utterance
from training.edits.tones import NO_TONE, contour, learners_contour
from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.resynthesis import redraw
from tutor.acoustics.sound import Floats

WRONG_HEIGHT = 7
"""In place of a tone in a label: the right shape in the wrong part of the voice. Only the range shows it."""


def with_redrawn_tones(utterance: Utterance, rng: Generator) -> Utterance | None:
    """The syllables that are left alone get no tone in their label. None if no syllable has a clear enough pitch."""
    target_hz = np.full(len(utterance.f0_hz), np.nan)
    labels = [replace(label, tones=()) for label in utterance.labels]
    for index in rng.permutation(len(labels))[: 1 + len(labels) // 4]:
        label = utterance.labels[index]
        first, own = label.middle // FRAME, utterance.f0_hz[label.middle // FRAME : label.end // FRAME]
        clear = np.flatnonzero(np.abs(np.log2(own / utterance.mid_f0_hz)) < 0.85)
        if len(label.tones) == 1 and label.tones[0] <= 4 and len(clear) >= max(10, 0.75 * len(own)):
            tone, line = _drawn(label.tones[0], clear[-1] + 1 - clear[0], rng)
            lead = min(first + clear[0] - label.start // FRAME, 12)
            frames = slice(first + clear[0] - lead, first + len(own))
            line = np.pad(line, (lead, len(own) - 1 - clear[-1]), "edge")
            target_hz[frames] = utterance.mid_f0_hz * 2 ** (line / 12)
            labels[index] = replace(label, tones=(tone,))
    if np.isnan(target_hz).all():
        return None
    samples = redraw(utterance.samples, utterance.f0_hz, target_hz.clip(52, 640))
    return replace(utterance, samples=samples, labels=tuple(labels))


def _drawn(asked: int, frames: int, rng: Generator) -> tuple[int, Floats]:
    """What the contour is, and its semitones from the middle of the voice."""
    choice, other = rng.random(), int(rng.choice([tone for tone in (1, 2, 3, 4) if tone != asked]))
    if choice < 0.33:
        line = contour(asked, frames, rng)
        # A voiced initial may take up the start of a tone, and leave the final only the rest.
        return asked, np.interp(np.linspace(rng.uniform(0, 0.25), 1, frames), np.linspace(0, 1, frames), line)
    if choice < 0.45:
        return other, contour(other, frames, rng)
    if choice < 0.65:  # One tune for every word.
        return NO_TONE, learners_contour(int(rng.choice([t for t in (1, 2, 4) if t != asked])), frames, rng)
    if choice < 0.72:
        return NO_TONE, contour(NO_TONE, frames, rng)
    line = contour(asked, frames, rng)
    if asked in (1, 3):
        return WRONG_HEIGHT, line - np.median(line) + (
            rng.uniform(-6, -2) if asked == 1 else rng.uniform(-0.5, 3)
        )
    if rng.random() < 0.35:  # All of it in the lower half of the voice, where only the third tone lies.
        return WRONG_HEIGHT, (line - line.max()) * min(5 / np.ptp(line), 1) - rng.uniform(1.5, 3.5)
    if rng.random() < 0.6:  # The right way, but hardly at all.
        return NO_TONE, (line - line.mean()) * rng.uniform(0, 1) / np.ptp(line) + rng.normal(0, 2)
    turn = round(frames * rng.uniform(0.4, 0.6))  # It turns back halfway.
    there = np.interp(np.linspace(0, 1, turn), np.linspace(0, 1, frames), line)
    return NO_TONE, np.r_[there, np.linspace(there[-1], there[0] + rng.normal(0, 1), frames - turn)]
