"""An utterance's labels as the network's targets, packed in bytes so that many examples fit in memory."""

import numpy as np
from numpy.typing import NDArray

from training.utterances import Utterance
from training.vot_marks import MS
from tutor.acoustics.cochleagram import FRAME, STEP, STEPS_PER_FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import FINALS, INITIALS, TWINS
from tutor.scoring import features

UNKNOWN = 255
FULL = 250
"""A probability of one."""
LOWEST_DB, BYTES_PER_DB = -82, 2.6
INITIAL_REACH = 60 * MS
"""The initial is asked for this far into the final, where a missing one can be heard as well."""

_TONE_SETS = [(1,), (2,), (3,), (4,), (5,), (6,), (2, 3)]
_REGIONAL = {
    "initial": {"zh": {"z": 0.3}, "ch": {"c": 0.3}, "sh": {"s": 0.3}, "z": {"zh": 0.05}, "c": {"ch": 0.05}}
    | {"s": {"sh": 0.05}, "n": {"l": 0.05}, "r": {"l": 0.05}},
    "final": {
        "ing": {"in": 0.4},
        "eng": {"en": 0.4},
        "in": {"ing": 0.2},
        "en": {"eng": 0.1},
        "iii": {"ii": 0.3},
    }
    | {"ang": {"an": 0.03}, "ii": {"iii": 0.05}},
}


def accepted() -> dict[str, Floats]:
    """For each head, how well each output (column) agrees with each target (row).

    A regional reader's sounds have rows of their own, in which the sound that they may really have said counts.
    """
    tables = {
        "part": np.eye(3),
        "tone": np.array([[tone in tones for tone in range(1, 7)] for tones in _TONE_SETS], float),
    }
    for head, names in (("initial", INITIALS), ("final", FINALS)):
        merged = np.array(
            [[_REGIONAL[head].get(row, {}).get(column, 0) for column in names] for row in names]
        )
        tables[head] = np.vstack([np.eye(len(names)), np.eye(len(names)) + merged])
    return tables


def pack_levels(levels_db: Floats) -> NDArray[np.uint8]:
    return ((levels_db - LOWEST_DB) * BYTES_PER_DB + 0.5).clip(0, 255).astype(np.uint8)


def targets(utterance: Utterance, frames: int) -> dict[str, NDArray[np.uint8]]:
    """Classes for each frame, and probabilities of boundaries (each frame) and of VOT's events (each step)."""
    classes = {head: np.full(frames, UNKNOWN, np.uint8) for head in ("initial", "final", "tone")}
    classes["part"] = np.full(frames, features.SILENCE, np.uint8)
    boundary = np.zeros((frames, 2), np.uint8)
    events = np.zeros((frames * STEPS_PER_FRAME, 5), np.uint8)
    for label in utterance.labels:
        whole = label.start >= -10 * MS and label.end <= frames * FRAME + 30 * MS
        classes["part"][_span(label.start, label.middle)] = features.INITIAL
        classes["part"][_span(label.middle, label.end)] = features.FINAL
        _bump(boundary[:, features.ACROSS], label.start / FRAME + 0.5, 1.2)
        if label.middle > label.start:
            _bump(boundary[:, features.WITHIN], label.middle / FRAME + 0.5, 1.2)
        if label.initial is not None and label.start >= 0 and label.middle + INITIAL_REACH <= frames * FRAME:
            index = INITIALS.index(label.initial) + len(INITIALS) * utterance.regional
            classes["initial"][_span(label.start, min(label.middle + INITIAL_REACH, label.end))] = index
        if label.final and whole:
            classes["final"][_span(label.middle, label.end)] = (
                FINALS.index(label.final) + len(FINALS) * utterance.regional
            )
        if label.tones and whole:
            classes["tone"][_span(label.middle, label.end)] = _TONE_SETS.index(label.tones)
        if label.marks and label.start >= 0:
            burst, voicing = label.marks
            prevoiced = voicing < burst
            _bump(events[:, features.BURST], burst / STEP, 1.0)
            _bump(
                events[:, features.PREVOICING if prevoiced else features.VOICING],
                voicing / STEP,
                2 if prevoiced else 1.2,
            )
            stretch = features.IN_PREVOICING if prevoiced else features.IN_RELEASE
            events[_span(min(label.marks), max(label.marks), STEP), stretch] = FULL
        elif label.initial is None or label.initial in TWINS:
            events[_span(label.start - 60 * MS, label.middle + 60 * MS, STEP)] = UNKNOWN
    if utterance.folder in ("vot", "foreign"):  # Nothing is known of these words past their first vowel.
        end = utterance.labels[0].end
        classes["part"][end // FRAME :] = boundary[end // FRAME :] = events[end // STEP :] = UNKNOWN
    return classes | {"boundary": boundary, "events": events}


def _span(start: int, end: int, unit: int = FRAME) -> slice:
    return slice(max(0, round(start / unit)), max(0, round(end / unit)))


def _bump(track: NDArray[np.uint8], at: float, width: float) -> None:
    bell = FULL * np.exp(-0.5 * ((np.arange(len(track)) + 0.5 - at) / width) ** 2)
    np.maximum(track, bell.astype(np.uint8), out=track)
