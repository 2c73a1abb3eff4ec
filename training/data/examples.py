"""Training examples: edited and spoiled speech, as the network's inputs and targets."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import soxr
from numpy.random import Generator

from training.data.accents import CONTRASTS
from training.data.targets import pack_levels, targets
from training.data.utterances import Label, Utterance
from training.data.vot_marks import MS
from training.edits import consonants as consonant_edits
from training.edits import tones as tone_edits
from training.edits.erhua import with_ending_of
from training.edits.foreign import with_foreign_sound
from training.edits.onsets import obscure, smack
from training.edits.surroundings import Surroundings
from tutor.acoustics.cochleagram import FRAME, cochleagram, frame_power, speech_power
from tutor.acoustics.mel import mel_power
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import NEUTRAL, STOPS, UNASPIRATED
from tutor.scoring.evidence.features import levels_db, mel_db, pitch_features

ATTEMPTS = 4
MILD_SHIFT = 2.5
CONTINUANTS = ("f", "h", "s", "sh", "x", "m", "n", "l", "r")
_PLACES = {name: pair for pair in CONTRASTS["retroflex"].items() for name in pair}

Example = dict[str, Any]


@dataclass(frozen=True)
class Stream:
    """Examples that are learned from together."""

    frames: tuple[int, ...]
    """Each example gets the shortest of these lengths that holds it."""
    mix: Mapping[str, float]
    """The chance of each kind of example."""
    share: float
    """Of a batch's examples."""
    weight: float
    """In the loss."""
    rarities: float = 1.0
    """Times the usual chance of a made erhua or foreign sound."""


DRILLS = Stream(
    (72, 104, 144),
    # Few voices say syllables and words on their own, so many more are cut out of the 272 who read sentences.
    {
        "syllables": 0.215,
        "words": 0.25,
        "syllable of a word": 0.04,
        "sentences": 0.02,
        "syllable of a sentence": 0.16,
        "word of a sentence": 0.18,
        "erhua": 0.015,
        "other": 0.05,
        "vot": 0.005,
        "foreign": 0.025,
        "non-speech": 0.04,
    },
    share=0.91,
    weight=0.68,
)
READINGS = Stream((420,), {"sentences": 1.0}, share=0.08, weight=0.32)
STREAMS = DRILLS, READINGS


class Examples:
    """An endless sequence for each stream. An example depends on the seed, its stream and its index alone."""

    def __init__(self, utterances: list[Utterance], surroundings: Surroundings, seed: int) -> None:
        self.surroundings, self.seed = surroundings, seed
        self.pools = {kind: _pool(utterances, kind) for kind in DRILLS.mix if kind != "non-speech"}
        self.sibilants = defaultdict(list)
        self.finals, self.hisses = defaultdict(list), defaultdict(list)
        for utterance in utterances:
            for label in utterance.labels:
                if label.final and label.end - label.middle > 16 * FRAME:
                    self.finals[utterance.speaker, "er" if label.erhua else label.final].append(
                        (utterance, label)
                    )
                if label.initial in ("s", "sh") and label.middle - label.start > 9 * FRAME:
                    self.hisses[utterance.speaker].append(
                        utterance.samples[label.start : label.middle - 2 * FRAME]
                    )
                if key := _sibilant_key(utterance, label):
                    self.sibilants[key].append((utterance, label))

    def example(self, stream: Stream, index: int) -> Example:
        rng = np.random.default_rng([self.seed, stream.frames[-1], index])
        for _ in range(ATTEMPTS - 1):
            # A rare edit does not fit its clip, and that must not end hours of training.
            with suppress(ValueError, IndexError):
                return self._draw(stream, rng)
        return self._draw(stream, rng)

    def _draw(self, stream: Stream, rng: Generator) -> Example:
        kind = str(rng.choice(list(stream.mix), p=list(stream.mix.values())))
        if kind == "non-speech":
            length = int(rng.choice(stream.frames[1:])) * FRAME
            utterance = Utterance("noise", "", self.surroundings.non_speech(length, rng), np.zeros(0), ())
        else:
            utterance = self._edited(kind, stream, rng)
            needed = (
                (utterance.labels[-1].end - utterance.labels[0].start) / FRAME + 22 + 20 * (kind == "foreign")
            )
            length = next((frames for frames in stream.frames if frames >= needed), stream.frames[-1]) * FRAME
            utterance = _placed(utterance, length, rng)
        samples = utterance.samples.astype(np.float32) + rng.standard_normal(length, np.float32) * 1e-5
        samples /= np.float32(speech_power(frame_power(samples)) ** 0.5)
        windy = rng.random() < 0.12  # The microphone is in the way of the breath.
        for label in utterance.labels:
            obscure(samples, label, 0.6 if windy else 0.15 * (kind != "sentences"), rng)
        speech = (utterance.labels[0].start, utterance.labels[-1].end) if utterance.labels else (0, length)
        if utterance.labels and rng.random() < 0.15:
            smack(samples, min(utterance.labels[0].marks or speech), rng)
        samples = self.surroundings.spoil(samples, speech, rng)
        return _example(utterance, samples)

    def _pick(self, kind: str, rng: Generator) -> tuple[Utterance, int]:
        places, cumulative = self.pools[kind]
        return places[min(cumulative.searchsorted(rng.random()), len(places) - 1)]

    def _edited(self, kind: str, stream: Stream, rng: Generator) -> Utterance:
        utterance, index = self._pick(kind, rng)
        utterance = replace(utterance, samples=utterance.samples.astype(np.float32))
        shift, speed = _other_voice(utterance.mid_f0_hz, rng)
        if kind in ("sentences", "other"):
            frames = round(stream.frames[-1] * speed)
            start = utterance.labels[index].middle // FRAME - int(rng.integers(20, frames - 30))
            start = max(0, min(start, len(utterance.f0_hz) - frames))
            utterance = cut(utterance, start, start + frames)
        elif " of " in kind:
            utterance = alone(utterance, index, 2 if kind.startswith("word") else 1, rng)
        if kind == "other":
            utterance = tone_edits.with_own_tone(
                utterance, speed * np.exp(rng.uniform(-0.2, 0.4)), shift, rng
            )
        elif kind not in ("vot", "foreign"):
            if kind != "sentences":
                utterance = self._other_ending(utterance, stream.rarities**0.5, rng)
            utterance = self._other_pitch(utterance, kind, shift, speed, rng)
            if kind != "sentences" and utterance.labels[-1].tones == (3,) and rng.random() < 0.25:
                utterance = tone_edits.with_glottal_break(utterance, rng)
            if rng.random() < (0.2 if kind == "sentences" else 0.4):
                utterance = tone_edits.with_other_loudness(utterance, rng)
            utterance = self._other_sibilants(utterance, speed, rng)
            if (
                kind != "sentences"
                and (hisses := self.hisses.get(utterance.speaker))
                and rng.random() < 0.06 * stream.rarities
            ):
                utterance = with_foreign_sound(
                    utterance, hisses[rng.integers(len(hisses))].astype(np.float32), rng
                )
        # The voice is changed first, so that an edited VOT is judged by the length that is finally heard.
        return other_consonants(played(utterance, speed), kind, rng)

    def _other_ending(self, utterance: Utterance, often: float, rng: Generator) -> Utterance:
        label, choice = utterance.labels[-1], rng.random() / often
        donors = self.finals.get((utterance.speaker, "er" if choice < 0.1 else label.final))
        if (
            choice > 0.16
            or not donors
            or not label.final
            or label.erhua
            or label.end - label.middle < 14 * FRAME
        ):
            return utterance
        return with_ending_of(utterance, *donors[rng.integers(len(donors))], rng)

    def _other_pitch(
        self, utterance: Utterance, kind: str, shift: float, speed: float, rng: Generator
    ) -> Utterance:
        if not np.isfinite(utterance.mid_f0_hz) or not utterance.labels:
            return utterance
        single, count = kind.startswith("syllable"), len(utterance.labels)
        if (
            single
            and tone_edits.can_redraw(utterance)
            and rng.random() < (0.7 if "sentence" in kind else 0.4)
        ):
            return _with_drawn_tone(utterance, shift, speed, rng)
        if not single and rng.random() < 0.06:
            return tone_edits.in_a_monotone(utterance, shift, rng)
        if not single and rng.random() < (0.3 if kind == "sentences" else 0.2):
            utterance = tone_edits.with_some_tones_drawn(utterance, 0.3 if kind == "sentences" else 0.65, rng)
        stretch = speed * np.exp(rng.uniform(-0.1, 0.55) if "sentence" in kind else rng.uniform(-0.75, 0.4))
        if not single and rng.random() < (0.15 if kind == "sentences" else 0.3):
            source = kind if kind == "sentences" else str(rng.choice(["words", "word of a sentence"]))
            donor, index = self._pick(source, rng)
            lent = donor.labels[max(0, min(index, len(donor.labels) - count)) :][:count]
            if len(lent) == count:
                return tone_edits.with_borrowed_tones(utterance, donor, lent, stretch, shift, rng)
        if abs(shift) > MILD_SHIFT or rng.random() < (0.1 if kind == "sentences" else 0.3):
            utterance = tone_edits.with_own_tone(utterance, stretch, shift, rng)
        if kind == "syllables" and utterance.labels[0].tones == (3,) and rng.random() < 0.25:
            return tone_edits.without_rise(utterance, rng)
        return utterance

    def _other_sibilants(self, utterance: Utterance, speed: float, rng: Generator) -> Utterance:
        count = len(utterance.labels)
        for index in range(count) if count > 1 else ():  # A syllable on its own has no word to go by.
            key = _sibilant_key(utterance, utterance.labels[index])
            if key in self.sibilants and rng.random() < 0.35:
                donor, lent = self.sibilants[key][rng.integers(len(self.sibilants[key]))]
                utterance = consonant_edits.with_borrowed_friction(utterance, index, donor, lent)
        if rng.random() < 0.35:
            highest = 0.36 if utterance.mid_f0_hz * speed > 200 else 0.1
            return consonant_edits.with_scaled_friction(utterance, np.exp(rng.uniform(-0.1, highest)))
        return utterance


def _sibilant_key(utterance: Utterance, label: Label) -> tuple[str, tuple[str, str], bool] | None:
    """The same for sibilants that can lend each other their noise: one speaker, one manner, the same lips."""
    if label.initial not in _PLACES or label.final in (None, "ii", "iii") or "retroflex" in utterance.merged:
        return None
    rounded = label.final[0] in "uo"
    return consonant_edits.friction(label) and (utterance.speaker, _PLACES[label.initial], rounded)


def _pool(utterances: list[Utterance], kind: str) -> tuple[list[tuple[Utterance, int]], Floats]:
    """The syllables that one kind of example is built around, and their cumulative chances."""
    folder = kind.split()[-1] + "s" if " of " in kind else kind
    places = [(u, i) for u in utterances if u.folder == folder for i in range(len(u.labels))]
    sounds = Counter((u.labels[i].initial, u.labels[i].final) for u, i in places)
    voices = Counter(u.speaker for u, _ in places)

    evenness = -0.8 if folder == "words" else -0.4

    def weight(utterance: Utterance, index: int) -> float:
        """Rare syllables, and voices that say little, come up more often than they occur."""
        label = utterance.labels[index]
        chance = (sounds[label.initial, label.final] + 10) ** -0.6 * (
            voices[utterance.speaker] + 50
        ) ** evenness
        if kind == "word of a sentence":  # The end of a phrase is nearest to a word on its own.
            return chance * (1 + 12 * after_pause(utterance, index + 2)) * (index + 1 < len(utterance.labels))
        if kind == "syllable of a sentence":
            return chance * (0.15 + _has_own_onset(utterance, index) + 2 * after_pause(utterance, index))
        return chance

    weights = np.array([weight(*place) for place in places])
    return places, np.cumsum(weights) / weights.sum()


def after_pause(utterance: Utterance, index: int) -> bool:
    labels = utterance.labels
    return not 0 < index < len(labels) or labels[index].start - labels[index - 1].end > 100 * MS


def _has_own_onset(utterance: Utterance, index: int) -> bool:
    """A vowel, or a stop that lost its closure, runs on from the sound before and cannot be cut from it."""
    label = utterance.labels[index]
    return bool(label.marks or label.initial in CONTINUANTS or after_pause(utterance, index))


def unedited(utterance: Utterance, frames: int) -> Example:
    """The start of a clip as it is, for following the training on other voices."""
    placed = utterance.shifted(10 * FRAME, frames * FRAME)
    return _example(placed, placed.samples.astype(np.float32))


def _example(utterance: Utterance, samples: Floats) -> Example:
    if not np.isfinite(samples).all():
        raise ValueError("an edit left samples that are not finite")
    samples = samples / np.float32(speech_power(frame_power(samples)) ** 0.5)
    return targets(utterance, len(samples) // FRAME) | {
        "levels": pack_levels(levels_db(cochleagram(samples))),
        "mel": pack_levels(mel_db(mel_power(samples))),
        "pitch": pitch_features(track_pitch(samples)).astype(np.float32),
    }


def cut(utterance: Utterance, first: int, last: int) -> Utterance:
    """These frames, with the labels that touch them."""
    start, end = first * FRAME, last * FRAME
    labels = tuple(label for label in utterance.labels if label.end > start and label.start < end)
    if labels and (last_label := labels[-1]).end > end:
        known = last_label.middle + 60 * MS < end
        onset = {} if known else {"initial": None, "marks": None, "middle": min(last_label.middle, end)}
        labels = (*labels[:-1], replace(last_label, end=end, final=None, tones=(), **onset))
    part = replace(utterance, f0_hz=utterance.f0_hz[first:last], labels=labels)
    return part.changed(utterance.samples[start:end], lambda at: at - start)


def alone(utterance: Utterance, index: int, count: int, rng: Generator) -> Utterance:
    """One or two syllables of running speech, faded in and out as if said on their own."""
    labels = list(utterance.labels[index : index + count])
    first = labels[0]
    if first.marks:
        labels[0] = first = replace(first, start=max(first.start, first.marks.burst - 20 * MS))
    if not _has_own_onset(utterance, index):
        labels[0] = first = replace(first, initial=None)
    if count == 1 and (utterance.folder == "sentences" or first.tones == (NEUTRAL,)):
        labels[0] = replace(first, tones=first.tones if tone_edits.stands_alone(utterance, first) else ())
    start, end = first.start, labels[-1].end
    opened = first.marks.burst - 3 * MS if first.marks else start + int(rng.uniform(1, 25) * MS)
    if (
        first.marks and rng.random() < 0.15
    ):  # With some of its closure, which may still hold the last vowel's voice.
        opened -= int(rng.uniform(20, 50) * MS)
    knots = [
        min(start, opened - 5 * MS),
        opened,
        max(opened + 1, end - rng.uniform(15, 60) * MS),
        end + 10 * MS,
    ]
    part = cut(replace(utterance, labels=tuple(labels)), max(0, start // FRAME - 5), end // FRAME + 3)
    time = np.arange(len(part.samples)) + max(0, start // FRAME - 5) * FRAME
    return replace(part, samples=(part.samples * np.interp(time, knots, [0, 1, 1, 0])).astype(np.float32))


def _with_drawn_tone(utterance: Utterance, shift: float, speed: float, rng: Generator) -> Utterance:
    tone = int(rng.choice([1, 2, 3, 4, tone_edits.NO_TONE], p=[0.2, 0.21, 0.3, 0.24, 0.05]))
    label = utterance.labels[0]
    own_s = (label.end - label.middle) / FRAME / 100
    length_s = np.exp(rng.uniform(np.log(0.3 if tone == tone_edits.NO_TONE else 0.14), np.log(0.85)))
    length_s = float(np.clip(length_s, 0.4 * own_s, 2.8 * own_s)) * speed**0.5
    return tone_edits.with_tone(utterance, tone, length_s, shift, rng)


def other_consonants(utterance: Utterance, kind: str, rng: Generator) -> Utterance:
    def editable(label: Label) -> bool:
        whole = label.start >= 0 and label.middle + 40 * MS < len(utterance.samples)
        return bool(whole and label.initial and label.marks and label.marks.voicing > label.marks.burst)

    for index, label in enumerate(utterance.labels):
        chance = 0.09 if kind == "sentences" else 0.38 if label.initial in STOPS else 0.25
        if editable(label) and rng.random() < chance:
            utterance = consonant_edits.with_other_vot(utterance, index, rng)
    first, opens = utterance.labels[0], kind not in ("sentences", "inside")
    if opens and editable(first) and first.initial in UNASPIRATED:
        chance = 0.36 if first.initial in STOPS else 0.08
        if rng.random() < chance and np.isfinite(utterance.mid_f0_hz):
            padded = utterance.changed(np.pad(utterance.samples, (250 * MS, 0)), lambda at: at + 250 * MS)
            edit = (
                consonant_edits.with_voice_bar
                if rng.random() < 0.65
                else consonant_edits.with_voice_carried_over
            )
            return edit(padded, utterance.mid_f0_hz, rng)
    if opens and first.initial in ("", *CONTINUANTS) and rng.random() < 0.3:
        utterance = consonant_edits.with_shorter_onset(utterance, rng)
    return consonant_edits.with_other_balance(utterance, rng) if rng.random() < 0.5 else utterance


def _other_voice(mid_f0_hz: float, rng: Generator) -> tuple[float, float]:
    """Semitones to move the pitch by, and then a speed to play it at, which also scales the vocal tract.

    Nine in ten of the readers are men, so many are made into women and children.
    """
    choice, is_low = rng.random(), mid_f0_hz < 170
    if choice < 0.08:  # A child.
        f0_hz, speed = rng.uniform(270, 430), rng.uniform(1.22, 1.42) if is_low else rng.uniform(1.08, 1.28)
    elif choice < 0.13:  # The deepest of men.
        f0_hz, speed = rng.uniform(65, 90), rng.uniform(0.85, 1) if is_low else rng.uniform(0.78, 0.9)
    elif choice < 0.33 and is_low:
        f0_hz, speed = rng.uniform(180, 310), rng.uniform(1.08, 1.27)
    elif choice < 0.22:
        f0_hz, speed = rng.uniform(95, 160), rng.uniform(0.8, 0.94)
    else:
        return rng.uniform(-MILD_SHIFT, MILD_SHIFT), 1.0 if rng.random() < 0.2 else float(
            np.exp(rng.uniform(-0.14, 0.16))
        )
    return float(np.nan_to_num(12 * np.log2(f0_hz / speed / mid_f0_hz))), speed


def played(utterance: Utterance, speed: float) -> Utterance:
    samples = soxr.resample(utterance.samples.astype(np.float32), speed, 1)
    return replace(utterance.changed(samples, lambda at: at / speed), mid_f0_hz=utterance.mid_f0_hz * speed)


def _placed(utterance: Utterance, length: int, rng: Generator) -> Utterance:
    """Somewhere in an example's length, whole if it fits."""
    offset = 0
    if utterance.labels and utterance.labels[0].start >= 0:
        start, end = utterance.labels[0].start, utterance.labels[-1].end
        if utterance.folder == "foreign":
            end = min(len(utterance.samples), start + length // 2)
        room = max(length - (end - start) - 120 * MS, 1)
        offset = 60 * MS + int(room * rng.beta(0.7, 0.7)) - start
    level = (
        rng.normal(0, 0.03) * utterance.samples.std() * 5 * (rng.random() < 0.08)
    )  # An offset, which clicks.
    return replace(utterance, samples=level + utterance.samples).shifted(offset, length)
