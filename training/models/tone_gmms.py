"""Fitting the monotone and ditone GMMs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.random import Generator
from sklearn.mixture import GaussianMixture
from tqdm import tqdm

from training.data.tone_data import Spoken, spoken_clips
from training.edits.tones import contour, learners_contour
from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import NEUTRAL
from tutor.scoring.evidence.tone_gmms import (
    FILE,
    PLACES,
    TONES,
    Mixtures,
    Spans,
    ditone_features,
    monotone_features,
)

MONOTONE_GAUSSIANS, DITONE_GAUSSIANS = 12, 8
VARIANCE_FLOOR = 0.02
"""As a share of each feature's variance over all tones."""
MAX_EXAMPLES = 6000
"""For one GMM."""
DURATION = 5
"""Its column among the features."""
WORD_REPEATS = 3
"""Words said on their own are few beside the sentences, and are what learners say most."""

Examples = dict[str, list[tuple[int, Floats]]]
"""For each set of models, feature vectors with their classes."""


def fit_tone_gmms(corpus: Path, work: Path, models: Path) -> None:
    """Write the GMMs to `models`. `work` must hold the GMM-HMM's alignments."""
    fitted = fit(spoken_clips(corpus, work, "train"))
    arrays = {f"{name}.{field}": a for name, each in fitted.items() for field, a in asdict(each).items()}
    np.savez_compressed(models / FILE, **arrays)


def fit(spoken: Sequence[Spoken]) -> dict[str, Mixtures]:
    rng = np.random.default_rng(0)
    examples: Examples = defaultdict(list)
    middles = middles_hz(spoken)
    for each in tqdm(spoken, "Tone features", unit="clip"):
        examples["alone"] += _alone(each, middles[each.clip.row["speaker"]], rng)
        if len(each.tones) > 1:
            for _ in range(WORD_REPEATS if each.clip.folder == "words" else 1):
                _add_connected(
                    each, middles[each.clip.row["speaker"]] * 2 ** rng.normal(0, 0.1), examples, rng
                )
    return {name: _mixtures(name, examples[name], rng) for name in tqdm((*PLACES, "ditones"), "Tone GMMs")}


def middles_hz(spoken: Sequence[Spoken]) -> dict[str, float]:
    """The middle of each speaker's range."""
    logs = defaultdict(list)
    for each in spoken:
        clear = each.pitch.clear_f0_hz()
        for start, end in zip(each.spans.final_start, each.spans.end, strict=True):
            voiced = clear[start:end][np.isfinite(clear[start:end])]
            logs[each.clip.row["speaker"]] += [np.log(voiced[len(voiced) // 2])] if len(voiced) else []
    return {speaker: float(np.exp(np.mean(values))) for speaker, values in logs.items()}


def _varied(features: Floats, rng: Generator) -> Floats:
    """As another speaker might say it: wider or narrower, quicker or slower."""
    varied, width = features.copy(), np.exp(rng.normal(0, 0.2))
    varied[:, [0, 1, 2, 3, -2, -1]] = np.arcsinh(np.sinh(features[:, [0, 1, 2, 3, -2, -1]]) * width)
    varied[:, DURATION] += rng.normal(0, 0.2)
    return varied


def _add_connected(spoken: Spoken, mid_f0_hz: float, examples: Examples, rng: Generator) -> None:
    features, tones = (
        _varied(monotone_features(spoken.pitch, spoken.power, spoken.spans, mid_f0_hz), rng),
        spoken.tones,
    )
    for place, tone, vector in zip(spoken.spans.places, tones, features, strict=True):
        if tone and (place or tone == NEUTRAL):
            examples[PLACES[place]].append((tone - 1, vector))
        if tone == NEUTRAL and PLACES[place] == "last":  # It is never first or alone, but a learner may try.
            examples["first"].append((tone - 1, vector))
            examples["alone"].append((tone - 1, np.r_[vector[:-2], 0, vector[-1]]))
    pairs = ditone_features(features, spoken.spans)
    for second, vector in zip(np.flatnonzero(spoken.spans.joined), pairs, strict=True):
        before, tone = tones[second - 1 : second + 1]
        if before and tone:
            examples["ditones"].append(((before - 1) * TONES + tone - 1, vector))


def _alone(spoken: Spoken, mid_f0_hz: float, rng: Generator) -> Iterator[tuple[int, Floats]]:
    """Examples of a syllable on its own. The four voices who say them all dip and rise on a third tone, so
    the low one is learned from the first syllables of words, from cut syllables and from drawn contours."""
    tone, start, end = spoken.tones[0], spoken.spans.final_start[0], spoken.spans.end[0]
    if spoken.clip.folder == "sentences" or tone in (0, NEUTRAL):
        return

    def example(pitch: Pitch, end: int) -> tuple[int, Floats]:
        spans = Spans(np.array([start]), np.array([start]), np.array([end]), np.array([False]))
        vector = _varied(
            monotone_features(pitch, spoken.power, spans, mid_f0_hz * 2 ** rng.normal(0, 0.1)), rng
        )[0]
        vector[DURATION] += rng.uniform(-0.6, 0.2)  # The studio voices are slower than most.
        return tone - 1, vector

    yield example(spoken.pitch, end)
    if spoken.clip.folder == "syllables":
        if tone == 3 and rng.random() < 0.4:
            yield example(spoken.pitch, start + int((end - start) * rng.uniform(0.35, 0.55)))
        voiced = start + np.flatnonzero(np.isfinite(spoken.pitch.clear_f0_hz()[start:end]))
        if len(voiced) > 8:
            line = contour(tone, frames := voiced[-1] + 1 - voiced[0], rng)
            line -= max(np.median(line) + 2.5, 0) * (tone == 3)  # What makes a third tone is that it is low.
            if tone != 3 and rng.random() < 0.3:  # A beginner's narrow tone, which a teacher accepts.
                line = learners_contour(tone, frames, rng)
                line += rng.uniform(0, 3) - 1.5 * (tone == 2) - line.mean()
            line = np.pad(line, (voiced[0], len(spoken.pitch.nccf) - 1 - voiced[-1]), "edge")
            yield example(Pitch(mid_f0_hz * 2 ** (line / 12), spoken.pitch.nccf), end)


def _mixtures(name: str, examples: Sequence[tuple[int, Floats]], rng: Generator) -> Mixtures:
    classes, features = np.array([c for c, _ in examples]), np.array([vector for _, vector in examples])
    count, gaussians = (TONES**2, DITONE_GAUSSIANS) if name == "ditones" else (TONES + 1, MONOTONE_GAUSSIANS)
    if name != "ditones":  # Contours that are no tone: each feature is taken from another syllable.
        scrambled = rng.permuted(features, axis=0)[:MAX_EXAMPLES]
        scrambled[:, :4] *= rng.uniform(0.8, 1.5, (len(scrambled), 4))
        classes, features = np.r_[classes, np.full(len(scrambled), TONES)], np.vstack([features, scrambled])
    spread = features.std(axis=0).clip(min=0.05)
    means, whiteners, weights = [], [], []
    for each in range(count):
        own = rng.permutation(features[classes == each])[:MAX_EXAMPLES]
        if len(own) < 30 * gaussians and name == "ditones":
            own = np.vstack([own, _spliced(features, classes, each, rng)])
        mixture = GaussianMixture(gaussians, reg_covar=VARIANCE_FLOOR, tol=3e-3, random_state=0)
        mixture.fit(own / spread)
        means.append(mixture.means_ * spread)
        whiteners.append(np.tril(np.linalg.inv(np.linalg.cholesky(mixture.covariances_))) / spread)
        weights.append(np.log(mixture.weights_))
    return Mixtures(*(np.array(values, np.float32) for values in (means, whiteners, weights)))


def _spliced(features: Floats, classes: np.ndarray, pair: int, rng: Generator) -> Floats:
    """A pair that natives hardly say (3+3, two neutral tones), from the halves of pairs that they do."""
    half = features.shape[1] // 2
    first = rng.choice(features[classes // TONES == pair // TONES], 1000)
    second = rng.choice(features[classes % TONES == pair % TONES], 1000)
    return np.hstack([first[:, :half], second[:, half:]])
