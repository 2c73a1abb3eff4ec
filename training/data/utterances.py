"""Corpus clips with the labels that the network learns: where each syllable lies, its sounds, its VOT."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from multiprocessing import Pool
from pathlib import Path
from typing import Literal

import numpy as np
from tqdm import tqdm

from training.data.accents import merged_contrasts
from training.data.caching import pickled
from training.data.corpus import MANDARIN, Clip, clips, plain
from training.data.hmm import ALIGNMENTS, Phone, read_alignments
from training.data.vot_marks import MS, Marks, mark_prevoiced, mark_release, mark_word, plausible
from tutor.acoustics.cochleagram import FRAME, frame_power
from tutor.acoustics.filters import runs
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import ASPIRATED, STOPS, SYLLABLES, TWINS
from tutor.scoring.alignment.targets import before_r

LEAD = 5 * FRAME
"""Silence put before each clip, since some start right at the consonant."""
LATER_VOICING = 5 * MS
"""DeepVOT's markers put the voicing after the first cycle. Ours, like AutoVOT's, is where that cycle starts."""

Phones = list[Phone]


@dataclass(frozen=True)
class Label:
    """One syllable. Positions are samples, and None means that the truth is not known."""

    start: int
    middle: int
    end: int
    initial: str | None
    final: str | None
    tones: tuple[int, ...]
    """The tones that it may have; none if unknown, and 6 for a contour that is no tone."""
    marks: Marks | None = None
    erhua: bool | None = False
    """Whether it ends in r, as er does."""
    foreign: tuple[bool, bool] = (False, False)
    """Whether its initial and its final are sounds that Mandarin lacks."""

    def moved(self, move: Callable[[int], float]) -> "Label":
        start, middle, end = (round(move(at)) for at in (self.start, self.middle, self.end))
        marks = self.marks and Marks(*(round(move(at)) for at in self.marks))
        return replace(self, start=start, middle=middle, end=end, marks=marks)


@dataclass(frozen=True)
class Utterance:
    folder: str
    speaker: str
    samples: Floats
    f0_hz: Floats
    """The clear pitch of each frame. Edits that move the samples leave this behind."""
    labels: tuple[Label, ...]
    mid_f0_hz: float = np.nan
    """The middle of the speaker's range."""
    merged: frozenset[str] = frozenset()
    """The contrasts of `training.data.accents` that the speaker does not make."""

    def shifted(self, offset: int, length: int) -> "Utterance":
        """Starting `offset` samples later, and cut or padded to `length`."""
        samples = np.pad(self.samples[max(0, -offset) :], (max(0, offset), length))[:length]
        return self.changed(samples, lambda at: at + offset)

    def changed(self, samples: Floats, move: Callable[[int], float]) -> "Utterance":
        return replace(self, samples=samples, labels=tuple(label.moved(move) for label in self.labels))


def load_utterances(corpus: Path, work: Path, split: Literal["train", "dev"]) -> list[Utterance]:
    """Every labelled clip of a split, cached in `work`, which must hold the GMM-HMM's alignments."""
    found = pickled(work / f"utterances-{split}.pickle", lambda: _labelled(corpus, work, split))
    return found + (
        pickled(work / "utterances-rare.pickle", lambda: _rare(corpus, work)) if split == "train" else []
    )


def _rare(corpus: Path, work: Path) -> list[Utterance]:
    """Erhua, and other languages."""
    phones = read_alignments(work / ALIGNMENTS["erhua"])
    jobs = [(clip, phones[clip.key]) for clip in clips(corpus, "train", "erhua") if clip.key in phones]
    jobs += [(clip, []) for clip in clips(corpus, "train", "other")]
    return _with_ranges([u for u in map(_label, tqdm(jobs, "Labelling other speech")) if u.labels])


def _labelled(corpus: Path, work: Path, split: Literal["train", "dev"]) -> list[Utterance]:
    phones = read_alignments(work / ALIGNMENTS[split])
    jobs = [(clip, phones[clip.key]) for clip in clips(corpus, split, *MANDARIN) if phones.get(clip.key)]
    jobs += [(clip, []) for clip in clips(corpus, split, "vot", "foreign")]
    with Pool() as pool:
        found = [u for u in tqdm(pool.imap(_label, jobs, 32), f"Labelling {split}", len(jobs)) if u.labels]
    return _with_accents(_with_ranges(found))


def _with_ranges(utterances: list[Utterance]) -> list[Utterance]:
    pitches = defaultdict(list)
    for utterance in utterances:
        for label in utterance.labels:
            f0_hz = utterance.f0_hz[label.middle // FRAME : label.end // FRAME]
            if np.isfinite(f0_hz).any():
                pitches[utterance.speaker].append(np.log(np.median(f0_hz[np.isfinite(f0_hz)])))
    middles = {speaker: float(np.exp(np.mean(logs))) for speaker, logs in pitches.items()}
    return [replace(u, mid_f0_hz=middles.get(u.speaker, np.nan)) for u in utterances]


def _with_accents(utterances: list[Utterance]) -> list[Utterance]:
    """The studio voices are the standard. Only those who read sentences are tested."""
    merged = merged_contrasts(
        (u.speaker, name, u.samples[start:end])
        for u in utterances
        if u.folder == "sentences"
        for label in u.labels
        for name, start, end in (
            (label.initial, label.start, label.middle),
            (label.final, label.middle, label.end),
        )
    )
    return [replace(u, merged=merged.get(u.speaker, frozenset())) for u in utterances]


def _label(job: tuple[Clip, Phones]) -> Utterance:
    clip, phones = job
    samples = np.pad(clip.load(), (LEAD, LEAD))
    samples = samples[: len(samples) // FRAME * FRAME] / np.abs(samples).max()
    f0_hz = track_pitch(samples).clear_f0_hz()
    dithered = samples + np.random.default_rng(0).normal(0, 2e-4, len(samples)).astype(np.float32)
    if clip.folder == "other":
        labels = _vowels(samples, f0_hz)
    else:
        labels = _mandarin(clip, phones, dithered, f0_hz) if phones else _foreign(clip, dithered, f0_hz)
    return Utterance(clip.folder, clip.row["speaker"], samples.astype(np.float16), f0_hz, tuple(labels))


def _mandarin(clip: Clip, phones: Phones, samples: Floats, f0_hz: Floats) -> list[Label]:
    spans = iter((LEAD + start * FRAME, LEAD + end * FRAME) for _, start, end in phones)
    pinyin = clip.row["pinyin"].split()
    labels = []
    for index, syllable in enumerate(pinyin):
        initial, final = SYLLABLES[plain(syllable)]
        start, middle = next(spans) if initial else (None, None)
        middle, end = next(spans)
        start, end = middle if start is None else start, min(end, len(samples))
        if clip.folder != "sentences" and index == len(pinyin) - 1:  # The aligner takes in the fading echo.
            power = frame_power(samples[middle:end])
            end = middle + FRAME * (1 + int(np.flatnonzero(power >= power.max() * 10**-3.3)[-1]))
        after_pause = not labels or start - labels[-1].end > 100 * MS
        marks = None
        if initial in TWINS:
            earliest = max(0, start - 100 * MS * after_pause)
            marks = mark_release(
                samples, f0_hz, earliest, middle - 20 * MS, end, affricate=initial not in STOPS
            )
        if marks and initial in ASPIRATED and clip.folder == "syllables" and marks.vot_ms < 25:
            initial = marks = None  # A few published files hold another syllable than their name says.
        if marks and plausible(initial, marks) and abs(marks.voicing - middle) < 120 * MS:
            start, middle = marks.burst - 20 * MS if after_pause else min(start, marks.burst), marks.voicing
        else:
            marks = None
        final = final if plain(syllable) == syllable[:-1] else before_r(final)
        labels.append(
            Label(start, middle, end, initial, final, _tones(pinyin, index), marks, syllable[-2] == "r")
        )
    return labels


def _vowels(samples: Floats, f0_hz: Floats) -> list[Label]:
    """Speech with no transcript: each stretch of voice, and the sound that leads into it."""
    power, labels, since = frame_power(samples), [], 0
    for first, last in runs(np.isfinite(f0_hz) & (power > power.max() / 300)):
        if last - first >= 5:
            quiet = np.flatnonzero(power[since:first] < power.max() / 2000)
            start = max(since + int(quiet.max(initial=-1)) + 1, first - 20)
            labels.append(
                Label(start * FRAME, first * FRAME, last * FRAME, None, None, (), None, None, (True, True))
            )
            since = last
    return labels


def _tones(pinyin: list[str], index: int) -> tuple[int, ...]:
    """What a dictionary tone may have been spoken as, where the word boundaries are unknown."""
    tone, following = int(pinyin[index][-1]), pinyin[index + 1][-1] if index + 1 < len(pinyin) else ""
    if following and pinyin[index] in ("yi1", "yi2", "yi4", "bu2", "bu4"):
        return (2,) if pinyin[index][0] == "b" and following == "4" else ()
    if tone == 3 and following == "3":
        return (2,) if len(pinyin) == 2 else (2, 3)
    return (2, 3) if tone == 3 and following == "5" else (tone,)


def _foreign(clip: Clip, samples: Floats, f0_hz: Floats) -> list[Label]:
    """The first stop of an English or Spanish word, as the Mandarin initial that it sounds like."""
    if clip.folder == "vot":
        burst, voicing = Marks.from_row(clip.row, LEAD)
        marks = Marks(burst, max(voicing - LATER_VOICING, burst + 5 * MS) if voicing > burst else voicing)
        letter = clip.row["word"][:1].replace("c", "k")
    else:
        letter = clip.row["consonant"]
        marks = mark_prevoiced(samples) if letter in "bdg" else mark_word(samples, f0_hz)
    if marks is None:
        return []
    vot_ms = marks.vot_ms
    plain = {"p": "b", "t": "d", "k": "g"}.get(letter, letter)
    if plain not in ("b", "d", "g") or (clip.folder == "foreign" and vot_ms > 50):
        return []
    initial = plain if vot_ms < 30 or clip.folder == "foreign" else TWINS[plain] if vot_ms > 55 else None
    start, middle = min(marks.burst - 20 * MS, marks.voicing), max(marks)
    return [Label(start, middle, middle + 45 * MS, initial, None, (), marks)]
