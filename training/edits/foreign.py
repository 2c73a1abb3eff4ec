"""Sounds that Mandarin lacks, made in Mandarin voices.

The corpus's Polish and English come from two voices, so on their own they would teach the network those voices.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training.data.utterances import Label, Utterance
from training.data.vot_marks import MS
from tutor.acoustics.aspiration import splice
from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, Floats

FRICATIVES = ("f", "s", "sh", "x")


def with_foreign_sound(utterance: Utterance, hiss: Floats, rng: Generator) -> Utterance:
    """One foreign sound in the first or the last syllable. `hiss` is a fricative of the same voice."""
    first = utterance.labels[0]
    if first.initial in FRICATIVES and first.start >= 0 and rng.random() < 0.6:
        return _voiced_fricative(utterance, rng)
    if first.initial in ("r", "l") and first.start >= 0 and rng.random() < 0.7:
        return _trilled(utterance, rng)
    if first.initial in ("b", "d", "g", "m", "n", "l") and first.start >= 0 and rng.random() < 0.35:
        return _in_a_cluster(utterance, hiss, rng)
    return _with_coda(utterance, hiss, rng)


def _voiced_fricative(utterance: Utterance, rng: Generator) -> Utterance:
    """v, z or ż: the voice is on through the friction, which pulses with it."""
    label, samples = utterance.labels[0], utterance.samples.copy()
    length = label.middle + 10 * MS - label.start
    voice = hum(
        np.full(length // FRAME + 3, utterance.mid_f0_hz * rng.uniform(0.75, 1)), rolloff=rng.uniform(1, 3)
    )
    voice = voice[FRAME:][:length] / voice.std()
    friction = samples[label.start :][:length]
    friction *= rng.uniform(0.4, 0.9) * (1 + rng.uniform(0.1, 0.5) * voice.clip(-1, 1))
    level = samples[label.middle : label.end].std() * 10 ** (-rng.uniform(4, 14) / 20)
    friction += (
        level * voice * np.interp(np.arange(length), [0, 20 * MS, length - 8 * MS, length], [0, 1, 1, 0])
    )
    return _first(replace(utterance, samples=samples), replace(label, initial=None, foreign=(True, False)))


def _trilled(utterance: Utterance, rng: Generator) -> Utterance:
    label = utterance.labels[0]
    end = min(label.middle + int(rng.uniform(20, 60) * MS), (label.middle + label.end) // 2)
    taps = np.sin(np.pi * rng.uniform(23, 34) * np.arange(end - label.start, 0, -1) / RATE) ** 4
    samples = utterance.samples.copy()
    samples[label.start : end] *= 10 ** (-rng.uniform(10, 22) * taps / 20)
    return _first(replace(utterance, samples=samples), replace(label, initial=None, foreign=(True, False)))


def _in_a_cluster(utterance: Utterance, hiss: Floats, rng: Generator) -> Utterance:
    """st, sm or fl."""
    label = utterance.labels[0]
    closure = int(rng.uniform(30, 70) * MS) * bool(label.marks)
    added = np.pad(_shaped(hiss, utterance, label, rng), (0, closure))
    samples = splice(utterance.samples, label.start, label.start, added)
    moved = utterance.changed(samples, lambda at: at + len(added))
    return _first(moved, replace(moved.labels[0], start=label.start, initial=None, foreign=(True, False)))


def _with_coda(utterance: Utterance, hiss: Floats, rng: Generator) -> Utterance:
    """The last vowel is closed by a fricative, or by a stop with its release."""
    label = utterance.labels[-1]
    end = min(
        label.middle + int((label.end - label.middle) * rng.uniform(0.55, 0.85)), len(utterance.samples)
    )
    coda = _shaped(hiss, utterance, label, rng)
    if rng.random() < 0.45:
        coda = coda[len(coda) // 3 :]
        release = band_pass(coda, 0, rng.uniform(1500, 8000)) * np.exp(
            -np.arange(len(coda)) / rng.uniform(200, 900)
        )
        coda = np.pad(release, (int(rng.uniform(40, 100) * MS), 0))
    vowel = utterance.samples[:end] * np.interp(np.arange(end), [end - rng.uniform(15, 50) * MS, end], [1, 0])
    closed = replace(label, end=end, final=None, tones=(), erhua=None, foreign=(False, True))
    samples = np.concatenate([vowel, coda, np.zeros(5 * FRAME)], dtype=np.float32)
    return replace(utterance, samples=samples, labels=(*utterance.labels[:-1], closed))


def _shaped(hiss: Floats, utterance: Utterance, label: Label, rng: Generator) -> Floats:
    level = utterance.samples[max(label.middle, 0) : label.end].std() * 10 ** (-rng.uniform(6, 18) / 20)
    return hiss * np.hanning(len(hiss)) ** 0.5 * level / (hiss.std() + 1e-9)


def _first(utterance: Utterance, label: Label) -> Utterance:
    return replace(utterance, labels=(label, *utterance.labels[1:]))
