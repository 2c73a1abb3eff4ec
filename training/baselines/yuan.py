"""Yuan and Liberman's tone GMMs as published: DCTs of the three Kaldi pitch features over whole syllables."""

from collections import defaultdict
from collections.abc import Sequence

import kaldi_native_fbank as kaldi
import numpy as np
from scipy.special import log_softmax, logsumexp
from sklearn.mixture import GaussianMixture
from tqdm import tqdm

from training.data.tone_data import Spoken
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.tone_gmms import TONES, ToneEvidence, dct

MONOTONE_COEFFICIENTS, MONOTONE_GAUSSIANS = 4, 50
DITONE_COEFFICIENTS, DITONE_GAUSSIANS = 6, 10
CENTRING = 120
"""Samples that put the middle of Kaldi's 25 ms window on that of a 10 ms frame."""
MIN_EXAMPLES = 50


def kaldi_features(samples: Floats) -> Floats:
    """(3, frames): the voicing feature, normalised log pitch and delta log pitch, with Kaldi's defaults."""
    padded = np.pad(samples * (16000 / np.abs(samples).max()), (CENTRING, 4 * CENTRING))
    tracking, processing = kaldi.PitchExtractionOptions(), kaldi.ProcessPitchOptions()
    return kaldi.compute_and_process_kaldi_pitch(tracking, processing, padded.tolist()).T.astype(float)


def features(spoken: Spoken) -> tuple[Floats, Floats]:
    """For each syllable, and each pair with no pause in it. A pair's duration is its second tone's."""
    tracks, spans = kaldi_features(spoken.clip.load()), spoken.spans
    seconds, second = (spans.end - spans.start) / 100, np.flatnonzero(spans.joined)
    single = [dct(track, spans.start, spans.end, MONOTONE_COEFFICIENTS) for track in tracks]
    paired = [dct(track, spans.start[second - 1], spans.end[second], DITONE_COEFFICIENTS) for track in tracks]
    return np.column_stack([*single, seconds]), np.column_stack([*paired, seconds[second]])


class PaperGmms:
    def __init__(self, spoken: Sequence[Spoken]) -> None:
        singles, pairs = defaultdict(list), defaultdict(list)
        for each in tqdm(spoken, "Kaldi pitch", unit="clip"):
            (single, paired), tones = features(each), each.tones
            for tone, vector in zip(tones, single, strict=True):
                singles[tone].append(vector)
            for second, vector in zip(np.flatnonzero(each.spans.joined), paired, strict=True):
                pairs[tones[second - 1], tones[second]].append(vector)
        every = range(1, TONES + 1)
        self.monotones = {
            t: _fit(singles[t], MONOTONE_GAUSSIANS) for t in every if len(singles[t]) > MIN_EXAMPLES
        }
        # The paper leaves out two neutral tones in a row. After sandhi, two third tones are as rare.
        self.ditones = {
            (a, b): _fit(pairs[a, b], DITONE_GAUSSIANS)
            for a in every
            for b in every
            if len(pairs[a, b]) > MIN_EXAMPLES
        }

    def evidence(self, spoken: Spoken) -> ToneEvidence:
        """A ditone speaks for its second tone, as in the paper."""
        single, paired = features(spoken)
        monotones = np.full((len(single), TONES), -1e9)
        for tone, model in self.monotones.items():
            monotones[:, tone - 1] = model.score_samples(single)
        monotones = log_softmax(monotones, -1)
        ditones = monotones.copy()
        if len(paired):
            likelihoods = np.full((len(paired), TONES, TONES), -1e9)
            for (first, second), model in self.ditones.items():
                likelihoods[:, first - 1, second - 1] = model.score_samples(paired)
            ditones[spoken.spans.joined] = log_softmax(logsumexp(likelihoods, 1), -1)
        return ToneEvidence(monotones, ditones, np.full(len(single), -np.inf), np.zeros(len(single), bool))


def _fit(vectors: Sequence[Floats], gaussians: int) -> GaussianMixture:
    return GaussianMixture(gaussians, covariance_type="diag", tol=3e-3, random_state=0).fit(np.array(vectors))
