"""An utterance's labels as the network's targets, packed in bytes so that many examples fit in memory."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from training.data.accents import CONTRASTS
from training.data.utterances import Utterance
from training.data.vot_marks import MS
from tutor.acoustics.cochleagram import FRAME, STEP, STEPS_PER_FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import FINALS, INITIALS, TWINS
from tutor.scoring.evidence import features

UNKNOWN = 255
FULL = 250
"""A probability of one."""
LOWEST_DB, BYTES_PER_DB = -82, 2.6
INITIAL_REACH = 60 * MS
"""The initial is asked for this far into the final, where a missing one can be heard as well."""

_TONE_SETS = [(1,), (2,), (3,), (4,), (5,), (6,), (2, 3), (1, 6)]
PARTLY_FOREIGN = 190
"""Of `FULL`, for another language, some of whose sounds are Mandarin's too."""
_SLIPS = {"zh": "z", "ch": "c", "sh": "s", "iii": "ii", "ing": "in", "in": "ing", "eng": "en", "ang": "an"}
_SLIPS |= {"n": "l", "r": "l"}
_SLIP_CHANCE = 0.06
"""Even a reader who makes a contrast sometimes says the easier sound."""
_MERGERS = {
    sound: (contrast, other)
    for contrast, pairs in CONTRASTS.items()
    for pair in pairs.items()
    for sound, other in (pair, pair[::-1])
} | {"ii": ("retroflex", "iii"), "iii": ("retroflex", "ii")}
_SPEECH = 3
"""The part of a frame that is an initial or a final."""
_STUDIO, _READ, _MERGED = range(3)


def accepted() -> dict[str, Floats]:
    """For each head, how well each output (column) agrees with each target (row).

    Each initial and final has three rows: in a studio voice, read in a sentence, and merged with its neighbour.
    """
    tables = {
        "part": np.vstack([np.eye(3), [0, 1, 1]]),
        "tone": np.array([[tone in tones for tone in range(1, 7)] for tones in _TONE_SETS], float),
    }
    for head, names in (("initial", INITIALS), ("final", FINALS)):
        same = np.eye(len(names))
        slips = np.array([[_SLIPS.get(row) == column for column in names] for row in names])
        mergers = np.array([[column in _MERGERS.get(row, ())[1:] for column in names] for row in names])
        tables[head] = np.vstack([same, same + _SLIP_CHANCE * slips, same + mergers])
    return tables


def _row(sound: str, names: Sequence[str], utterance: Utterance) -> int:
    merged = sound in _MERGERS and _MERGERS[sound][0] in utterance.merged
    return names.index(sound) + len(names) * (
        _MERGED if merged else _READ if utterance.folder == "sentences" else _STUDIO
    )


def pack_levels(levels_db: Floats) -> NDArray[np.uint8]:
    return ((levels_db - LOWEST_DB) * BYTES_PER_DB + 0.5).clip(0, 255).astype(np.uint8)


def targets(utterance: Utterance, frames: int) -> dict[str, NDArray[np.uint8]]:
    """Classes for each frame, and probabilities of boundaries (each frame) and of VOT's events (each step)."""
    classes = {head: np.full(frames, UNKNOWN, np.uint8) for head in ("initial", "final", "tone")}
    classes["part"] = np.full(frames, features.SILENCE, np.uint8)
    boundary = np.zeros((frames, 2), np.uint8)
    events = np.zeros((frames * STEPS_PER_FRAME, 5), np.uint8)
    marks = np.full((frames, 3), UNKNOWN, np.uint8)
    for label in utterance.labels:
        whole = label.start >= -10 * MS and label.end <= frames * FRAME + 30 * MS
        classes["part"][_span(label.start, label.middle)] = features.INITIAL
        classes["part"][_span(label.middle, label.end)] = features.FINAL
        _bump(boundary[:, features.ACROSS], label.start / FRAME + 0.5, 1.2)
        if label.middle > label.start:
            _bump(boundary[:, features.WITHIN], label.middle / FRAME + 0.5, 1.2)
        if label.initial is not None and label.start >= 0 and label.middle + INITIAL_REACH <= frames * FRAME:
            index = _row(label.initial, INITIALS, utterance)
            classes["initial"][_span(label.start, min(label.middle + INITIAL_REACH, label.end))] = index
        if label.final and whole:
            classes["final"][_span(label.middle, label.end)] = _row(label.final, FINALS, utterance)
        if label.tones and whole:
            classes["tone"][_span(label.middle, label.end)] = _TONE_SETS.index(label.tones)
        if whole and utterance.folder not in ("vot", "foreign"):
            onset, final = _span(label.start, label.middle + INITIAL_REACH), _span(label.middle, label.end)
            foreign = PARTLY_FOREIGN if utterance.folder == "other" else FULL
            marks[onset, features.FOREIGN_INITIAL] = foreign * label.foreign[0]
            marks[final, features.FOREIGN_FINAL] = foreign * label.foreign[1]
            marks[final, features.RHOTIC] = UNKNOWN if label.erhua is None else FULL * label.erhua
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
    if utterance.folder == "other":  # Only that its stretches of voice are speech.
        classes["part"] = np.where(classes["part"] == features.FINAL, _SPEECH, UNKNOWN).astype(np.uint8)
        boundary[:] = events[:] = UNKNOWN
    return classes | {"marks": marks, "boundary": boundary, "events": events}


def _span(start: int, end: int, unit: int = FRAME) -> slice:
    return slice(max(0, round(start / unit)), max(0, round(end / unit)))


def _bump(track: NDArray[np.uint8], at: float, width: float) -> None:
    first = max(0, int(at - 4 * width))
    near = track[first : max(0, int(at + 4 * width) + 1)]
    bell = FULL * np.exp(-0.5 * ((first + np.arange(len(near)) + 0.5 - at) / width) ** 2)
    np.maximum(near, bell.astype(np.uint8), out=near)
