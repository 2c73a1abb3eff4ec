"""What the verdict is fitted on: dev voices as they are, spoiled, and with mistakes edited in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.random import Generator

from training.data.corpus import Clip
from training.data.tone_data import prompt_of
from training.data.utterances import Label, Utterance
from training.data.vot_marks import MS, Marks
from training.edits import consonants, tones
from training.edits.foreign import with_foreign_sound
from training.edits.surroundings import Surroundings, whispered
from training.models.verdict.mistakes import with_redrawn_tones
from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.acoustics.filters import band_pass
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import STOPS, TWINS, UNASPIRATED
from tutor.scoring.alignment.viterbi import align
from tutor.scoring.analysis import evidence_on
from tutor.scoring.evidence.speech import Speech, listen
from tutor.scoring.evidence.syllables import Evidence

RANGE_ERROR_OCTAVES = 0.06
"""A learner's range is never known exactly."""


@dataclass(frozen=True)
class Case:
    clip: Clip
    kind: str
    """"natural", "room", "spoiled", or the name of an edit."""
    speech: Speech | None
    prompt: Prompt | None = None
    labels: tuple[Label, ...] = ()
    """What was truly said for each syllable of the prompt."""
    evidence: tuple[Evidence | None, ...] = ()
    ranged: tuple[Evidence | None, ...] = ()
    """The same, with the voice's range known."""

    @property
    def speaker(self) -> str:
        return self.clip.row.get("speaker", self.clip.key)


def natural_case(clip: Clip) -> Case:
    rng = np.random.default_rng(crc32(clip.key.encode()))
    speech = listen(_as_recorded(clip.load(), rng), RATE)
    if clip.folder == "other" or (clip.folder == "foreign" and not clip.row["pinyin"]) or speech is None:
        return Case(clip, "natural", speech)
    prompt = prompt_of(
        replace(clip, row={"pinyin": clip.row["pinyin"] + "4"}) if clip.folder == "foreign" else clip
    )
    evidence = tuple(evidence_on(speech, align(speech, prompt.syllables), None))
    labels = []
    for syllable, each in zip(prompt.syllables, evidence, strict=True):
        start, middle, end = (FRAME * edge for edge in (each.segment if each else (0, 0, 0)))
        timed = each and syllable.initial in TWINS and each.release.precision > 0.5
        marks = Marks(round(each.release.burst), round(each.release.voicing)) if timed else None
        right, curled = (
            (syllable.spoken_tone, *syllable.other_tones),
            syllable.erhua or syllable.final == "er",
        )
        labels.append(Label(start, middle, end, syllable.initial, syllable.final, right, marks, curled))
    return Case(clip, "natural", speech, prompt, tuple(labels), evidence)


def middles_hz(cases: list[Case]) -> dict[str, float]:
    """For each speaker, with every tone weighing the same."""
    pitches = defaultdict(lambda: defaultdict(list))
    for case in cases:
        for label, evidence in zip(case.labels, case.evidence, strict=True):
            if evidence and np.isfinite(evidence.line_hz).any() and label.tones[0] <= 4:
                pitches[case.speaker][label.tones[0]].append(np.log(np.nanmedian(evidence.line_hz)))
    return {name: float(np.exp(np.mean([*map(np.median, own.values())]))) for name, own in pitches.items()}


def varied_cases(job: tuple[Case, float]) -> list[Case]:
    """A natural case with its range, and the cases that are made from it."""
    case, mid_f0_hz = job
    rng = np.random.default_rng(crc32(case.clip.key.encode()) + 1)

    def measured(each: Case) -> Case:
        if each.speech is None:
            return each
        known_hz = mid_f0_hz * 2 ** rng.normal(0, RANGE_ERROR_OCTAVES)
        segments = align(each.speech, case.prompt.syllables)
        evidence = each.evidence or tuple(evidence_on(each.speech, segments, None))
        is_text = len(segments) > 3
        ranged = () if is_text else tuple(evidence_on(each.speech, segments, known_hz))
        return replace(each, evidence=evidence, ranged=ranged)

    found = [measured(case)]
    if case.clip.folder in ("syllables", "words", "homes", "sentences", "erhua") and all(case.evidence):
        samples, f0_hz = case.speech.recording.samples, case.speech.posteriors.pitch.clear_f0_hz()
        utterance = Utterance(case.clip.folder, case.speaker, samples, f0_hz, case.labels, mid_f0_hz)
        for kind, edited in _edits(
            utterance.shifted(30 * FRAME, len(samples) + 50 * FRAME), case.clip.corpus, rng
        ):
            speech = listen(_as_recorded(edited.samples, rng), RATE)
            found.append(measured(Case(case.clip, kind, speech, case.prompt, edited.labels)))
    return found


def _edits(utterance: Utterance, corpus: Path, rng: Generator) -> Iterator[tuple[str, Utterance]]:
    utterance = replace(utterance, f0_hz=np.pad(utterance.f0_hz, (30, 20), constant_values=np.nan))
    labels, first = utterance.labels, utterance.labels[0]
    if utterance.folder == "syllables" and rng.random() < 0.6:
        yield "room", replace(utterance, samples=_surroundings(corpus).across_a_room(utterance.samples, rng))
    if rng.random() < 0.35:
        spoiled = _surroundings(corpus).spoil(utterance.samples, (first.start, labels[-1].end), rng)
        yield "spoiled", replace(utterance, samples=spoiled)
    if len(labels) > 1 and rng.random() < (1 if utterance.folder == "sentences" else 0.4):
        yield "monotone", tones.in_a_monotone(utterance, 0, rng)
    for _ in range(2 if len(labels) == 1 else int(rng.random() < 0.5)):
        if redrawn := with_redrawn_tones(utterance, rng):
            yield "tone", redrawn
    timed = [i for i, label in enumerate(labels) if label.marks and label.marks.voicing > label.marks.burst]
    if cut := [i for i in timed if labels[i].initial in STOPS or rng.random() < 0.2]:
        changed = replace(utterance, labels=tuple(replace(label, initial=None) for label in labels))
        for index in cut:
            restored = (
                *changed.labels[:index],
                replace(changed.labels[index], initial=labels[index].initial),
            )
            changed = replace(changed, labels=(*restored, *changed.labels[index + 1 :]))
            changed = consonants.with_other_vot(changed, index, rng, blur_ms=0)
        yield "vot", changed
    if len(labels) < 3 and timed[:1] == [0] and first.initial in UNASPIRATED and rng.random() < 0.4:
        edit = consonants.with_voice_bar if rng.random() < 0.7 else consonants.with_voice_carried_over
        yield "voicing", edit(utterance, utterance.mid_f0_hz, rng)
    if len(labels) == 1 and rng.random() < 0.15:
        hiss = band_pass(rng.standard_normal(int(rng.uniform(80, 180) * MS)), rng.uniform(2000, 5000))
        yield "foreign", with_foreign_sound(utterance, hiss.astype(np.float32), rng)
    if len(labels) == 1 and rng.random() < 0.08:
        yield "whisper", replace(utterance, samples=whispered(utterance.samples, rng))


def noise_case(job: tuple[Clip, int]) -> Case:
    """A sound that is no speech. Its clip only says which noise it is counted with."""
    clip, index = job
    rng, surroundings = np.random.default_rng(index), _surroundings(clip.corpus)
    sound = surroundings.non_speech(RATE * 3 // 2, rng) + 1e-5 * rng.standard_normal(RATE * 3 // 2)
    sound /= speech_power(frame_power(sound)) ** 0.5
    sound = surroundings.spoil(sound, (0, len(sound)), rng) if index % 2 else sound
    return Case(clip, "noise", listen(_as_recorded(sound, rng), RATE))


def _as_recorded(samples: Floats, rng: Generator) -> Floats:
    padded = np.pad(samples / np.abs(samples).max(), rng.integers(2400, 6000, 2))
    return (padded + rng.normal(0, 10 ** rng.uniform(-3.8, -3), len(padded))).astype(np.float32) / 2


@cache
def _surroundings(corpus: Path) -> Surroundings:
    return Surroundings.load(corpus, "dev")
