"""Training examples: 1.6 s of edited and spoiled speech, as the network's inputs and targets."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import soxr
from numpy.random import Generator

from training import consonant_edits, tone_edits
from training.surroundings import Surroundings, suppress_noise
from training.targets import pack_levels, targets
from training.utterances import Label, Utterance
from training.vot_marks import MS
from tutor.acoustics.cochleagram import FRAME, cochleagram, frame_power, speech_power
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, STOPS, UNASPIRATED
from tutor.scoring.features import levels_db, pitch_features, semitones

ATTEMPTS = 4
FRAMES = 160
LENGTH = FRAMES * FRAME
MIX = {
    "syllables": 0.31,
    "words": 0.08,
    "syllable of a word": 0.06,
    "sentences": 0.30,
    "syllable of a sentence": 0.15,
    "word of a sentence": 0.03,
    "vot": 0.012,
    "foreign": 0.018,
    "non-speech": 0.04,
}
"""Only four voices say syllables on their own, so many more are cut out of the 272 who read sentences."""

Example = dict[str, Any]


class Examples:
    """An endless sequence. Example i depends on the seed and on i alone."""

    def __init__(self, utterances: list[Utterance], surroundings: Surroundings, seed: int) -> None:
        self.surroundings, self.seed = surroundings, seed
        self.pools = {}
        for folder in {u.folder for u in utterances}:
            places = [(u, i) for u in utterances if u.folder == folder for i in range(len(u.labels))]
            sounds = Counter((u.labels[i].initial, u.labels[i].final) for u, i in places)
            voices = Counter(u.speaker for u, _ in places)
            # Rare syllables, and voices that say little, come up more often than they occur.
            weights = [(sounds[u.labels[i].initial, u.labels[i].final] + 10) ** -0.6 for u, i in places]
            weights = np.array(weights) * [(voices[u.speaker] + 50) ** -0.4 for u, _ in places]
            self.pools[folder] = places, np.cumsum(weights) / weights.sum()

    def __getitem__(self, index: int) -> Example:
        rng = np.random.default_rng([self.seed, index])
        for _ in range(ATTEMPTS - 1):
            # A rare edit does not fit its clip, and that must not end hours of training.
            with suppress(ValueError, IndexError):
                return self._draw(rng)
        return self._draw(rng)

    def _draw(self, rng: Generator) -> Example:
        kind = str(rng.choice(list(MIX), p=list(MIX.values())))
        if kind == "non-speech":
            sound = self.surroundings.non_speech(LENGTH, rng)
            utterance = Utterance("noise", "", sound, np.zeros(0), (), 180 * 2 ** rng.normal(0, 0.4))
        else:
            utterance = _placed(_other_voice(self._edited(kind, rng), rng), rng)
        samples = utterance.samples.astype(np.float32) + rng.standard_normal(LENGTH, np.float32) * 1e-5
        for label in utterance.labels:
            if label.marks and rng.random() < (0.15 if label.initial in ASPIRATED else 0.03):
                consonant_edits.pop(samples, label, rng)
        start = utterance.labels[0].start if utterance.labels else 0
        samples = self.surroundings.spoil(samples, speech_power(frame_power(samples)), start, rng)
        return _example(utterance, samples, rng if rng.random() < 0.1 else None)

    def _edited(self, kind: str, rng: Generator) -> Utterance:
        places, cumulative = self.pools[kind.split()[-1] + "s" if " of " in kind else kind]
        utterance, index = places[min(cumulative.searchsorted(rng.random()), len(places) - 1)]
        utterance = replace(utterance, samples=utterance.samples.astype(np.float32))
        if kind == "sentences":
            start = (utterance.labels[index].middle - int(rng.integers(3000, LENGTH - 5000))) // FRAME
            start = max(0, min(start, len(utterance.f0_hz) - FRAMES))
            utterance = _cut(utterance, start, start + FRAMES)
        elif " of " in kind:
            utterance = _alone(utterance, index, 2 if kind.startswith("word") else 1, rng)
        if kind not in ("vot", "foreign"):
            utterance = _other_pitch(utterance, kind, rng)
        return _other_consonants(utterance, kind, rng)


def unedited(utterance: Utterance) -> Example:
    """The start of a clip as it is, for following the training on other voices."""
    samples = np.pad(utterance.samples.astype(np.float32), (10 * FRAME, LENGTH))[:LENGTH]
    return _example(utterance.changed(samples, lambda at: at + 10 * FRAME), samples, None)


def _example(utterance: Utterance, samples: Floats, suppression: Generator | None) -> Example:
    if not np.isfinite(samples).all():
        raise ValueError("an edit left samples that are not finite")
    power = cochleagram(samples) / np.float32(speech_power(frame_power(samples)))
    return targets(utterance, FRAMES) | {
        "levels": pack_levels(levels_db(suppress_noise(power, suppression) if suppression else power)),
        "pitch": pitch_features(track_pitch(samples)).astype(np.float32),
        "middle": semitones(utterance.mid_f0_hz),
    }


def _cut(utterance: Utterance, first: int, last: int) -> Utterance:
    """These frames, with the labels that touch them."""
    start, end = first * FRAME, last * FRAME
    labels = tuple(label for label in utterance.labels if label.end > start and label.start < end)
    part = replace(utterance, f0_hz=utterance.f0_hz[first:last], labels=labels)
    return part.changed(utterance.samples[start:end], lambda at: at - start)


def _alone(utterance: Utterance, index: int, count: int, rng: Generator) -> Utterance:
    """One or two syllables of running speech, faded in and out as if said on their own."""
    labels = list(utterance.labels[index : index + count])
    first = labels[0]
    if first.marks:
        labels[0] = first = replace(first, start=max(first.start, first.marks.burst - 20 * MS))
    # A vowel or a sonorant runs on from the sound before, so cutting it out gives no true onset.
    if index > 0 and not first.marks and first.initial not in ("f", "h", "s", "sh", "x", "m", "n", "l"):
        labels[0] = first = replace(first, initial=None)
    # Out of context, only the first tone of a careful word is still what its label says.
    if count == 1 and (utterance.folder == "sentences" or first.tones == (NEUTRAL,)):
        labels[0] = replace(first, tones=())
    start, end = first.start, labels[-1].end
    opened = first.marks.burst - 3 * MS if first.marks else start + int(rng.uniform(5, 30) * MS)
    knots = [
        min(start, opened - 5 * MS),
        opened,
        max(opened + 1, end - rng.uniform(15, 60) * MS),
        end + 10 * MS,
    ]
    part = _cut(replace(utterance, labels=tuple(labels)), max(0, start // FRAME - 3), end // FRAME + 3)
    time = np.arange(len(part.samples)) + max(0, start // FRAME - 3) * FRAME
    return replace(part, samples=(part.samples * np.interp(time, knots, [0, 1, 1, 0])).astype(np.float32))


def _other_pitch(utterance: Utterance, kind: str, rng: Generator) -> Utterance:
    if not np.isfinite(utterance.mid_f0_hz) or not utterance.labels:
        return utterance
    shift = rng.normal(0, 2.5)
    if rng.random() < 0.2:  # From the deepest men to children.
        shift = np.clip(
            12 * np.log2(np.exp(rng.uniform(np.log(70), np.log(400))) / utterance.mid_f0_hz), -8, 11
        )
    single = kind.startswith("syllable")
    if single and tone_edits.can_redraw(utterance) and rng.random() < (0.75 if "sentence" in kind else 0.35):
        tone = int(rng.choice([1, 2, 3, 4, tone_edits.NO_TONE], p=[0.19, 0.22, 0.3, 0.22, 0.07]))
        label = utterance.labels[0]
        own_s = (label.end - label.middle) / FRAME / 100
        length_s = np.exp(rng.uniform(np.log(0.3 if tone == tone_edits.NO_TONE else 0.16), np.log(0.85)))
        return tone_edits.with_tone(
            utterance, tone, float(np.clip(length_s, 0.4 * own_s, 2.8 * own_s)), shift, rng
        )
    if rng.random() < (0.15 if kind == "sentences" else 0.3):
        stretch = np.exp(rng.uniform(-0.1, 0.55) if "sentence" in kind else rng.uniform(-0.75, 0.4))
        utterance = tone_edits.with_own_tone(utterance, stretch, shift, rng)
    if kind == "syllables" and utterance.labels[0].tones == (3,) and rng.random() < 0.25:
        utterance = tone_edits.without_rise(utterance, rng)
    return utterance


def _other_consonants(utterance: Utterance, kind: str, rng: Generator) -> Utterance:
    def editable(label: Label) -> bool:
        whole = label.start >= 0 and label.middle + 40 * MS < len(utterance.samples)
        return bool(whole and label.initial and label.marks and label.marks.voicing > label.marks.burst)

    for index, label in enumerate(utterance.labels):
        chance = 0.06 if kind == "sentences" else 0.38 if label.initial in STOPS else 0.25
        if editable(label) and rng.random() < chance:
            utterance = consonant_edits.with_other_vot(utterance, index, rng)
    if kind != "sentences" and editable(first := utterance.labels[0]) and first.initial in UNASPIRATED:
        chance = 0.25 if first.initial in STOPS else 0.07
        if rng.random() < chance and np.isfinite(utterance.mid_f0_hz):
            padded = utterance.changed(np.pad(utterance.samples, (250 * MS, 0)), lambda at: at + 250 * MS)
            return consonant_edits.with_voice_bar(padded, utterance.mid_f0_hz, rng)
    return consonant_edits.with_other_balance(utterance, rng) if rng.random() < 0.5 else utterance


def _other_voice(utterance: Utterance, rng: Generator) -> Utterance:
    """A shorter or longer vocal tract, by playing it faster or slower."""
    if rng.random() < 0.15:
        return utterance
    speed = float(np.exp(rng.uniform(0.1, 0.3) if rng.random() < 0.12 else rng.uniform(-0.16, 0.16)))
    samples = soxr.resample(utterance.samples.astype(np.float32), speed, 1)
    return replace(utterance.changed(samples, lambda at: at / speed), mid_f0_hz=utterance.mid_f0_hz * speed)


def _placed(utterance: Utterance, rng: Generator) -> Utterance:
    """Somewhere in an example's length, whole if it fits."""
    offset = 0
    if utterance.labels and utterance.labels[0].start >= 0:
        start, end = utterance.labels[0].start, utterance.labels[-1].end
        if utterance.folder == "foreign":
            end = min(len(utterance.samples), start + LENGTH // 2)
        room = max(LENGTH - (end - start) - 60 * MS, 1)
        offset = 30 * MS + int(room * rng.beta(0.7, 0.7)) - start
    samples = np.pad(utterance.samples[max(0, -offset) :], (max(0, offset), LENGTH))[:LENGTH]
    return utterance.changed(samples, lambda at: at + offset)
