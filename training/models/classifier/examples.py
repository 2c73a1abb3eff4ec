"""Examples for the aspiration classifier: the moment around one initial, with all that can hide or mimic its onsets."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training.data.examples import CONTINUANTS, Example, after_pause, alone, cut, other_consonants, played
from training.data.targets import UNKNOWN, targets
from training.data.utterances import Label, Utterance
from training.data.vot_marks import MS
from training.edits.onsets import obscure, smack
from training.edits.surroundings import Surroundings
from tutor.acoustics.cochleagram import FRAME, STEP, frame_power, speech_power
from tutor.acoustics.mrcg import mrcg
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring.evidence import classifier
from tutor.scoring.evidence.classifier import AROUND_VOWEL, FRAMES, VOWEL_FRAMES

LENGTH = FRAMES * FRAME
MIX = {"syllables": 0.27, "words": 0.27, "sentences": 0.38, "vot": 0.03, "foreign": 0.05}
WINDINESS = 0.4
UNTIMED_WEIGHT = 0.25
"""An initial with no burst comes up this much less often than one with."""


class OnsetExamples:
    """An example depends on the seed and its index alone."""

    def __init__(self, utterances: list[Utterance], surroundings: Surroundings, seed: int) -> None:
        self.surroundings, self.seed = surroundings, seed
        self.places = [(u, i) for u in utterances if u.folder in MIX for i in range(len(u.labels))]
        weights = np.array([_weight(*place) for place in self.places], float)
        folders = np.array([utterance.folder for utterance, _ in self.places])
        for folder in np.unique(folders):
            weights[folders == folder] *= MIX[folder] / weights[folders == folder].sum()
        self.cumulative = np.cumsum(weights) / weights.sum()

    def __getitem__(self, index: int) -> Example:
        rng = np.random.default_rng([self.seed, index])
        with suppress(ValueError, IndexError):  # A rare edit does not fit its clip.
            return self._draw(rng)
        return self._draw(rng)

    def _draw(self, rng: Generator) -> Example:
        utterance, index = self.places[self.cumulative[:-1].searchsorted(rng.random())]
        label = utterance.labels[index]
        start, paused = label.start // FRAME, after_pause(utterance, index)
        inside = not paused and rng.random() < 0.7
        if inside or (paused and (utterance.folder != "sentences" or rng.random() < 0.6)):
            part = cut(replace(utterance, labels=(label,)), max(0, start - 40), label.middle // FRAME + 40)
            part = replace(part, samples=part.samples.astype(np.float32))
        else:
            part = alone(utterance, index, 1, rng)
        part = played(part, float(np.exp(rng.uniform(-0.2, 0.3 if utterance.mid_f0_hz < 170 else 0.15))))
        level = speech_power(frame_power(part.samples))
        if utterance.folder not in ("vot", "foreign"):
            part = other_consonants(part, "inside" if inside else "syllables", rng)
        part = _placed(part, rng)
        label = part.labels[0]
        samples = part.samples.astype(np.float32) / np.float32(level**0.5)
        samples += rng.standard_normal(LENGTH, np.float32) * 1e-4
        obscure(samples, label, WINDINESS, rng)
        for _ in range(rng.poisson(0.3 * (not inside))):
            smack(samples, min(label.marks) if label.marks else label.start, rng)
        samples = self.surroundings.spoil(samples, (0 if inside else label.start, label.end), rng)
        if rng.random() < 0.25:
            samples += self.surroundings.noise(LENGTH, rng) * np.float32(10 ** (-rng.uniform(15, 32) / 20))
        if not np.isfinite(samples).all():
            raise ValueError("an edit left samples that are not finite")
        events, kind = targets(part, FRAMES)["events"], np.full(FRAMES, UNKNOWN, np.uint8)
        # The neighbouring syllables have events of their own, which are not labelled.
        events[: max(0, (label.start - 50 * MS) // STEP) * inside] = events[label.end // STEP :] = UNKNOWN
        kind[AROUND_VOWEL] = _kind(label)
        features = mrcg(samples).astype(np.float16)
        return {"samples": samples.astype(np.float16), "mrcg": features, "events": events, "kind": kind}


def _kind(label: Label) -> int:
    if label.marks and label.marks.voicing < label.marks.burst:
        return classifier.PREVOICED
    if label.initial not in TWINS:
        return UNKNOWN if label.initial is None else classifier.OTHER
    return classifier.ASPIRATED if label.initial in ASPIRATED else classifier.UNASPIRATED


def _weight(utterance: Utterance, index: int) -> float:
    label, paused = utterance.labels[index], after_pause(utterance, index)
    if label.initial in TWINS or label.marks:  # Between vowels, a stop may have no burst to mark.
        return (1 if label.marks else 0.5) * (1 + 3 * paused * (utterance.folder == "sentences"))
    return UNTIMED_WEIGHT * (label.initial in CONTINUANTS or (paused and label.initial is not None))


def _placed(utterance: Utterance, rng: Generator) -> Utterance:
    label = utterance.labels[0]
    vowel = (FRAMES - VOWEL_FRAMES + rng.normal(0, 1.5)) * FRAME
    return utterance.shifted(int(vowel) - label.middle, LENGTH)
