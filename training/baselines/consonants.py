"""The first paper's recipe against the shipped model, on the dev syllables with its 12 consonants."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.baselines.common import assess, cached, each, percent, table
from training.data.utterances import Label, load_utterances
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import ASPIRATED, TWINS, spell

SENTENCE_EXAMPLES = 500
"""Of each consonant, beside all those in syllables and words."""


class Heard(NamedTuple):
    consonant: str
    vot_ms: float | None


class Case(NamedTuple):
    samples: Floats
    say: str
    truth: Heard
    """Its VOT is marked by rule, and is None where the rule failed."""
    baseline: Heard
    frames_right: float | None


def tables(corpus: Path, work: Path) -> dict[str, str]:
    cases = cached(work, "consonants", lambda: _baseline(corpus, work))
    initials = [
        a.syllables[0].initial if a.syllables else None
        for a in each(assess, [c[:2] for c in cases], "Initials")
    ]
    truth = [case.truth for case in cases]
    sides = (
        [case.baseline for case in cases],
        [Heard(initial.heard, initial.vot_ms) if initial else Heard("", None) for initial in initials],
    )
    by_consonant = [
        [consonant, sum(t.consonant == consonant for t in truth)]
        + [figure for side in sides for figure in _precision_and_recall(consonant, truth, side)]
        for consonant in sorted(TWINS, key=lambda c: (list(TWINS).index(c) % 6, c in ASPIRATED))
    ]
    summaries = [_summary(truth, side) for side in sides]
    frames = 100 * np.mean([case.frames_right for case in cases if case.frames_right is not None])
    return {
        "consonants": table(
            [f"{len(cases)} dev syllables (%)", "Paper's recipe", "Shipped"],
            [
                *([name, summaries[0][name], summaries[1][name]] for name in summaries[0]),
                ["Frames right", f"{frames:.1f}", "–"],
            ],
        ),
        "each consonant": table(
            [
                "Consonant",
                "Clips",
                "Paper's precision",
                "Paper's recall",
                "Shipped precision",
                "Shipped recall",
            ],
            by_consonant,
        ),
    }


def _precision_and_recall(consonant: str, truth: Sequence[Heard], heard: Sequence[Heard]) -> tuple[str, str]:
    pairs = [(t.consonant == consonant, h.consonant == consonant) for t, h in zip(truth, heard, strict=True)]
    return percent(was for was, named in pairs if named), percent(named for was, named in pairs if was)


def _summary(truth: Sequence[Heard], heard: Sequence[Heard]) -> dict[str, str]:
    pairs = list(zip(truth, heard, strict=True))
    errors = [
        abs(t.vot_ms - h.vot_ms) if h.vot_ms is not None else np.inf for t, h in pairs if t.vot_ms is not None
    ]
    return {
        "Consonant named": percent(t.consonant == h.consonant for t, h in pairs),
        "Aspiration right": percent(
            h.consonant in TWINS and (t.consonant in ASPIRATED) == (h.consonant in ASPIRATED)
            for t, h in pairs
        ),
        "VOT within 10 ms": percent(error <= 10 for error in errors),
        "VOT within 5 ms": percent(error <= 5 for error in errors),
    }


def _vot_ms(label: Label) -> float | None:
    return label.marks.vot_ms if label.marks else None


def _signal(samples: Floats, label: Label) -> Floats:
    """From the burst: the recipe is told where the consonant starts, which the shipped model is not."""
    start = max(0, label.marks.burst if label.marks else label.start + RATE // 50)
    return samples[start : start + RATE // 5].copy()


def _baseline(corpus: Path, work: Path) -> list[Case]:
    from training.baselines import urbaniec  # PyTorch is needed only until its results are cached.

    examples, quota = [], dict.fromkeys(TWINS, SENTENCE_EXAMPLES)
    spoken = load_utterances(corpus, work, "train")
    for utterance in random.Random(0).sample(spoken, len(spoken)):
        for label in utterance.labels:
            if label.marks and label.final and label.initial in TWINS:
                quota[label.initial] -= utterance.folder == "sentences"
                if utterance.folder != "sentences" or quota[label.initial] >= 0:
                    examples.append((_signal(utterance.samples, label), label))
    classes = np.array([urbaniec.frame_classes(label.initial, _vot_ms(label)) for _, label in examples])
    recogniser = urbaniec.train([signal for signal, _ in examples], classes)

    tests = [
        (u.samples, u.labels[0]) for u in load_utterances(corpus, work, "dev") if u.folder == "syllables"
    ]
    tests = [(samples, label) for samples, label in tests if label.initial in TWINS]
    named, frames = recogniser.hear([_signal(*test) for test in tests])
    return [
        Case(
            samples,
            f"{spell(label.initial, label.final)}{label.tones[0]}",
            Heard(label.initial, _vot_ms(label)),
            Heard(consonant, 10.0 * np.count_nonzero(own != urbaniec.VOWEL)),
            np.mean(own == urbaniec.frame_classes(label.initial, _vot_ms(label))) if label.marks else None,
        )
        for (samples, label), consonant, own in zip(tests, named, frames, strict=True)
    ]
