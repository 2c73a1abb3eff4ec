"""Examples for the onset network: half a second around one initial, with all that can hide or mimic its onsets."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training.data.examples import CONTINUANTS, Example, after_pause, alone, cut, other_consonants, played
from training.data.targets import targets
from training.data.utterances import Utterance
from training.data.vot_marks import MS
from training.edits.onsets import obscure, smack
from training.edits.surroundings import Surroundings
from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.mandarin.syllables import TWINS

FRAMES = 52
LENGTH = FRAMES * FRAME
MIX = {"syllables": 0.4, "words": 0.13, "sentences": 0.4, "vot": 0.05, "foreign": 0.02}
WINDINESS = 0.4
UNTIMED_WEIGHT = 0.25
"""An initial with no burst comes up this much less often than one with."""


class OnsetExamples:
    """An example depends on the seed and its index alone."""

    def __init__(self, utterances: list[Utterance], surroundings: Surroundings, seed: int) -> None:
        self.surroundings, self.seed = surroundings, seed
        self.places = [(u, i) for u in utterances for i in range(len(u.labels))]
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
        if after_pause(utterance, index) and (utterance.folder != "sentences" or rng.random() < 0.6):
            part = replace(utterance, labels=(label,))
            part = cut(part, max(0, label.start // FRAME - 20), label.middle // FRAME + 40)
            part = replace(part, samples=part.samples.astype(np.float32))
        else:
            part = alone(utterance, index, 1, rng)
        part = played(part, float(np.exp(rng.uniform(-0.2, 0.3 if utterance.mid_f0_hz < 170 else 0.15))))
        level = speech_power(frame_power(part.samples))
        if utterance.folder not in ("vot", "foreign"):
            part = other_consonants(part, "syllables", rng)
        part = _placed(part, rng)
        label = part.labels[0]
        samples = part.samples.astype(np.float32) / np.float32(level**0.5)
        samples += rng.standard_normal(LENGTH, np.float32) * 1e-4
        obscure(samples, label, WINDINESS, rng)
        for _ in range(rng.poisson(0.3)):
            smack(samples, min(label.marks) if label.marks else label.start, rng)
        samples = self.surroundings.spoil(samples, (label.start, label.end), rng)
        if not np.isfinite(samples).all():
            raise ValueError("an edit left samples that are not finite")
        return {"samples": samples.astype(np.float16), "events": targets(part, FRAMES)["events"]}


def _weight(utterance: Utterance, index: int) -> float:
    label, paused = utterance.labels[index], after_pause(utterance, index)
    if label.marks:
        return 1 + 4 * paused
    has_own_onset = label.initial in CONTINUANTS or (paused and label.initial not in (None, *TWINS))
    return UNTIMED_WEIGHT * has_own_onset * (1 + 4 * paused)


def _placed(utterance: Utterance, rng: Generator) -> Utterance:
    label = utterance.labels[0]
    room = max(LENGTH - (label.middle - label.start) - 100 * MS, 1)
    return utterance.shifted(20 * MS + int(room * rng.random()) - label.start, LENGTH)
