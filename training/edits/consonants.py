"""Learners' consonants, made from natives': aspiration cut, added or weakened, and a voice bar put in front.

Many edits leave the consonant right, so that the marks of editing tell the network nothing.
"""

from dataclasses import replace

import numpy as np
import soxr
from numpy.random import Generator

from training.data.utterances import Label, Utterance
from training.data.vot_marks import MS, Marks
from tutor.acoustics.aspiration import breath, splice
from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import ASPIRATED, STOPS, TWINS
from tutor.scoring.norms import CROSSOVER_MS

CROSSOVER_WIDTH_MS = 3.5
SIBILANTS = ("z", "c", "s", "zh", "ch", "sh", "j", "q", "x")


def with_other_vot(
    utterance: Utterance, index: int, rng: Generator, blur_ms: float = CROSSOVER_WIDTH_MS
) -> Utterance:
    """A stop is labelled by the side of the crossover that it ends on, give or take `blur_ms`."""
    label = utterance.labels[index]
    (burst, voicing), vot_ms = label.marks, label.marks.vot_ms
    aspirated = label.initial if label.initial in ASPIRATED else TWINS[label.initial]
    insert = None
    if label.initial in STOPS and label.initial in ASPIRATED:
        new_ms = min(rng.uniform(10, 80), vot_ms - 2)
        start = burst + int(rng.uniform(0.45, 1) * new_ms * MS)
        end = voicing - int(new_ms * MS - (start - burst))
    elif label.initial in ASPIRATED:  # The friction comes first, and the breath after it.
        if rng.random() < 0.4:
            start, end = burst + int(min(0.4 * vot_ms, rng.uniform(35, 70)) * MS), voicing - 2 * MS
            aspirated = TWINS[aspirated]
        else:
            cut = int(max(0, vot_ms - max(95, vot_ms * rng.uniform(0.5, 0.9))) * MS)
            start = burst + int((voicing - burst - cut) * rng.uniform(0.25, 0.6))
            end = start + cut
    elif rng.random() < 0.35:
        cut = int((voicing - burst) * rng.uniform(0, 0.5)) * (vot_ms > 20)
        start = burst + (voicing - burst - cut) // 2
        end, aspirated = start + cut, label.initial
    else:
        start = end = voicing - MS
        length = int((rng.uniform(4, 100) if label.initial in STOPS else rng.uniform(55, 110)) * MS)
        seed = int(rng.integers(1 << 30))
        insert = breath(utterance.samples, voicing, length, level_db=rng.uniform(-26, -9), seed=seed)
    added = (0 if insert is None else len(insert)) - (end - start)
    initial = aspirated
    if aspirated in CROSSOVER_MS:
        heard_ms = vot_ms + added / MS + rng.logistic(0, blur_ms)
        initial = aspirated if heard_ms > CROSSOVER_MS[aspirated] else TWINS[aspirated]
    samples = splice(utterance.samples, start, end, insert)
    changed = utterance.changed(samples, lambda at: at + added if at >= voicing else at)
    return _relabel(changed, index, replace(changed.labels[index], initial=initial))


def with_voice_bar(utterance: Utterance, f0_hz: float, rng: Generator) -> Utterance:
    """The first stop pre-voiced. Its closure must follow at least 250 ms of silence."""
    label = utterance.labels[0]
    burst, voicing = label.marks
    samples = utterance.samples.copy()
    continuous = rng.random() < 0.65
    if continuous and label.initial in STOPS:  # With the voice on, the release is short and often faint.
        samples[burst - MS : voicing] *= 10 ** (-rng.uniform(0, 14) / 20)
        cut = max(0, voicing - burst - int(rng.uniform(2, 16) * MS))
        samples = splice(samples, voicing - cut, voicing)
        utterance = utterance.changed(samples, lambda at: at - cut if at >= voicing else at)
        label, voicing = utterance.labels[0], voicing - cut
    start = burst - int((40 + 180 * rng.random() ** 1.6) * MS)
    end = voicing + 8 * MS if continuous else burst - int(rng.uniform(-3, 20) * MS)
    pitch = f0_hz * np.linspace(rng.uniform(0.65, 1.05), rng.uniform(0.65, 1), (end - start) // FRAME + 4)
    bar = hum(pitch * (1 + rng.normal(0, 0.008, len(pitch))), rolloff=rng.uniform(0.5, 3))
    bar = band_pass(bar, 0, rng.uniform(1.1, 2.5) * max(f0_hz, 130), order=int(rng.integers(2, 5)))
    bar = bar[FRAME:][: end - start]
    knots = [
        0,
        3 * MS,
        min(rng.uniform(6, 50) * MS, 0.45 * len(bar)),
        0.6 * len(bar),
        len(bar) - 4 * MS,
        len(bar),
    ]
    heights = [0, rng.uniform(0.15, 0.5), rng.uniform(0.6, 1), rng.uniform(0.6, 1), rng.uniform(0.15, 1), 0]
    bar *= np.interp(np.arange(len(bar)), knots, heights)
    vowel = samples[voicing : voicing + 100 * MS].std()
    samples[start:end] += bar * vowel / (bar.std() + 1e-9) * 10 ** (-rng.uniform(3, 25) / 20)
    label = replace(label, start=start, marks=Marks(burst, start))
    return _relabel(replace(utterance, samples=samples), 0, label)


def with_other_balance(utterance: Utterance, rng: Generator) -> Utterance:
    """Voiceless consonants louder or softer against their vowels, as speakers and microphones differ."""
    gain = np.ones(len(utterance.samples), np.float32)
    for label in utterance.labels:
        if label.initial and label.initial not in "mnlr" and label.middle - max(label.start, 0) > 15 * MS:
            start = max(label.start, 0)
            ramp = np.arange(label.middle - start)
            peak = 10 ** (rng.uniform(-13, 9) / 20)
            curve = np.interp(ramp, [0, 4 * MS, len(ramp) - 6 * MS, len(ramp)], [1, peak, peak, 1])
            gain[start : label.middle] = curve[: len(gain[start : label.middle])]
    return replace(utterance, samples=utterance.samples * gain)


def with_voice_carried_over(utterance: Utterance, f0_hz: float, rng: Generator) -> Utterance:
    """A stop cut out of a sentence: the vowel before it dies away in its closure. That is not pre-voicing."""
    burst, voicing = utterance.labels[0].marks
    length = int(rng.uniform(30, 65) * MS)
    samples, pitch = utterance.samples.copy(), np.full(10, f0_hz * rng.uniform(0.65, 1.05))
    bar = band_pass(hum(pitch, rolloff=rng.uniform(1, 3)), 0, rng.uniform(1.1, 2) * max(f0_hz, 130))[FRAME:][
        :length
    ]
    bar *= samples[voicing : voicing + 100 * MS].std() / bar.std() * 10 ** (-rng.uniform(8, 26) / 20)
    samples[burst - length : burst] += bar * 10 ** (np.linspace(0, -rng.uniform(3, 16), length) / 20)
    return replace(utterance, samples=samples)


def with_shorter_onset(utterance: Utterance, rng: Generator) -> Utterance:
    """A first vowel, m, n, l or r that starts late and at once, or a fricative with part of its middle gone."""
    label = utterance.labels[0]
    length = label.middle - label.start
    if label.initial in ("", "m", "n", "l", "r"):
        kept_ms = rng.uniform(20, 80) if label.initial else -rng.uniform(5, 35)
        start = label.middle - min(length, int(kept_ms * MS))
        gain = np.interp(
            np.arange(len(utterance.samples)), [start, start + rng.uniform(0.1, 12) * MS], [0, 1]
        )
        return _relabel(
            replace(utterance, samples=utterance.samples * gain),
            0,
            replace(label, start=start, middle=max(start, label.middle)),
        )
    cut = int(max(0, length - 110 * MS) * rng.uniform(0.3, 1))
    start = label.start + (length - cut) * 2 // 3
    return utterance.changed(
        splice(utterance.samples, start, start + cut), lambda at: at - cut * (at > start)
    )


def friction(label: Label) -> tuple[int, int] | None:
    """Where a sibilant's noise lies, if that is known."""
    if label.initial not in SIBILANTS or label.start < 0 or (label.initial in TWINS and not label.marks):
        return None
    start, end = (
        (label.marks.burst - MS, label.marks.voicing - 2 * MS)
        if label.marks
        else (label.start + 8 * MS, label.middle - 10 * MS)
    )
    return (start, end) if start > 0 and end - start > 20 * MS else None


def with_borrowed_friction(utterance: Utterance, index: int, donor: Utterance, lent: Label) -> Utterance:
    """A sibilant with the noise of another of the speaker's, so that knowing the word does not tell its place."""
    noise = donor.samples[slice(*friction(lent))].astype(np.float32)
    label = utterance.labels[index]
    own, other = (
        u.samples[one.middle : one.end].astype(np.float32).std()
        for u, one in ((utterance, label), (donor, lent))
    )
    changed = _with_friction(utterance, label, noise * own / (other + 1e-6))
    return _relabel(changed, index, replace(changed.labels[index], initial=lent.initial))


def with_scaled_friction(utterance: Utterance, factor: float) -> Utterance:
    """Every sibilant this much higher. The mouth in front of the tongue varies apart from the whole vocal tract."""
    for index in range(len(utterance.labels)):
        if (span := friction(utterance.labels[index])) and span[1] < len(utterance.samples):
            noise = soxr.resample(utterance.samples[slice(*span)].astype(np.float32), factor, 1)
            utterance = _with_friction(utterance, utterance.labels[index], noise)
    return utterance


def _with_friction(utterance: Utterance, label: Label, noise: Floats) -> Utterance:
    start, end = friction(label)
    added = len(noise) - (end - start)
    return utterance.changed(
        splice(utterance.samples, start, end, noise), lambda at: at + added * (at >= end)
    )


def _relabel(utterance: Utterance, index: int, label: Label) -> Utterance:
    return replace(utterance, labels=(*utterance.labels[:index], label, *utterance.labels[index + 1 :]))
