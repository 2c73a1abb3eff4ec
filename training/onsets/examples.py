"""Examples for the onset network: half a second around one initial, with all that can hide or mimic its onsets."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from training import consonant_edits
from training.examples import CONTINUANTS, Example, after_pause, alone, cut, other_consonants, played
from training.surroundings import Surroundings, click
from training.targets import targets
from training.utterances import Label, Utterance
from training.vot_marks import MS
from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.acoustics.filters import band_pass
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import ASPIRATED, TWINS

FRAMES = 52
LENGTH = FRAMES * FRAME
MIX = {"syllables": 0.4, "words": 0.13, "sentences": 0.4, "vot": 0.05, "foreign": 0.02}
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
        if label.marks and label.marks.voicing > label.marks.burst:
            if label.initial in ASPIRATED and rng.random() < 0.3:
                _breathy_lead(samples, label, rng)
            if rng.random() < (0.4 if label.initial in ASPIRATED else 0.08):
                (_gust if rng.random() < 0.7 else consonant_edits.pop)(samples, label, rng)
        for _ in range(rng.poisson(0.3)):
            _smack(samples, min(label.marks) if label.marks else label.start, rng)
        samples = self.surroundings.spoil(samples, 1, (label.start, label.end), rng)
        if not np.isfinite(samples).all():
            raise ValueError("an edit left samples that are not finite")
        return {"samples": samples.astype(np.float16), "events": targets(part, FRAMES)["events"]}

    def noise(self, rng: Generator) -> Floats:
        """Of unit power: a rumble, a hiss or a patter."""
        noise = self.surroundings.noise(2 * LENGTH, rng)
        if rng.random() < 0.45:
            noise = band_pass(noise, rng.uniform(200, 3000), order=int(rng.integers(1, 3)))
        if rng.random() < 0.25:
            noise *= np.exp(_wandering(len(noise), rng.uniform(1, 6) * MS, rng) * rng.uniform(0.1, 0.6))
        return noise / noise.std()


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


def _wandering(length: int, pace: float, rng: Generator) -> Floats:
    """Random values about zero that change every `pace` samples."""
    values = rng.standard_normal(int(length / pace) + 2)
    return np.interp(np.arange(length) / pace, np.arange(len(values)), values)


def _breathy_lead(samples: Floats, label: Label, rng: Generator) -> None:
    """Start the fundamental early, under the aspiration. People mark the voice where its harmonics join."""
    burst, voicing = label.marks
    length = min(int(rng.uniform(8, 35) * MS), (voicing - burst) // 2)
    if voicing + 70 * MS > LENGTH or length < 5 * MS:
        return
    period = int(RATE / np.median(track_pitch(samples[voicing : voicing + 70 * MS]).f0_hz[:4]))
    phase = 2 * np.pi * np.arange(-length, 2 * period) / period
    first = samples[voicing : voicing + 2 * period] @ np.exp(-1j * phase[length:]) / period
    hiss = band_pass(samples[voicing - length : voicing], 600).std()
    height = min(abs(first) * rng.uniform(0.4, 1), hiss * rng.uniform(0.4, 1.4))
    swell = np.interp(phase, [phase[0], phase[0] * rng.uniform(0, 0.7), 0, 2 * np.pi], [0, 1, 1, 0])
    samples[voicing - length : voicing + 2 * period] += height * swell * np.cos(phase + np.angle(first))


def _gust(samples: Floats, label: Label, rng: Generator) -> None:
    """Add breath that flutters on the microphone, at times almost like a deep voice, and on into the vowel."""
    burst, voicing = label.marks
    start = burst + int(rng.uniform(0, 0.6) * (voicing - burst))
    length = min(int((voicing - start) * rng.uniform(0.5, 1.2) + rng.uniform(10, 35) * MS), LENGTH - start)
    if length > 10 * MS:
        top_hz = rng.uniform(50, 260)
        gust = band_pass(rng.standard_normal(length), top_hz * rng.uniform(0.1, 0.8), top_hz, order=2)
        # The flutter is quickest where the breath is strongest.
        speed = np.linspace(rng.uniform(1, 1.5), rng.uniform(0.5, 1), length)
        gust = np.interp(np.cumsum(speed / speed.mean()), np.arange(length), gust)
        gust *= np.interp(np.linspace(0, 1, length), [0, rng.uniform(0.05, 0.5), 1], [0, 1, 0]) ** 1.5
        samples[start : start + length] += gust / gust.std() * 10 ** (rng.uniform(-16, 8) / 20)


def _smack(samples: Floats, burst: int, rng: Generator) -> None:
    """Add a click close before the burst. A faint one that is very near would be part of the release."""
    gap_ms = 28 + 200 * rng.random() ** 1.5
    start = burst - int(gap_ms * MS)
    if start >= 0:
        sound = click(rng)[: LENGTH - start] * 10 ** (rng.uniform(max(20 - gap_ms, -30), 10) / 20)
        samples[start : start + len(sound)] += sound
