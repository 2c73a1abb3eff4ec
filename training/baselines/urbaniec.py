"""Urbaniec's recipe: MRCG with moments, 35 features by recursive elimination, a GRU/LSTM, 13 classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.feature_selection import RFE
from sklearn.linear_model import RidgeClassifier
from torch import nn
from tqdm import tqdm

from tutor.acoustics.cochleagram import CHANNELS, FRAME
from tutor.acoustics.mrcg import mrcg
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import TWINS

CONSONANTS = tuple(TWINS)
VOWEL = len(CONSONANTS)
FRAMES = 18
"""The paper looks at the 180 ms that start with the consonant."""
KEPT, RANKING_FRAMES = 35, 25_000
EPOCHS, BATCH, UNITS = 40, 64, 64


@dataclass(frozen=True)
class Recogniser:
    kept: np.ndarray
    mean: Floats
    spread: Floats
    network: nn.Module

    def hear(self, signals: Sequence[Floats]) -> tuple[list[str], np.ndarray]:
        """The consonant of each signal, and the class of each of its frames."""
        inputs = (np.array([features(signal)[:, self.kept] for signal in signals]) - self.mean) / self.spread
        with torch.no_grad():
            posteriors = self.network(torch.from_numpy(inputs)).softmax(-1).numpy()
        return [CONSONANTS[i] for i in posteriors[..., :VOWEL].sum(axis=1).argmax(axis=1)], posteriors.argmax(
            -1
        )


class _Network(nn.Module):
    """The paper's text gives the kinds of layer but not their sizes."""

    def __init__(self) -> None:
        super().__init__()
        self.gru = nn.GRU(KEPT, UNITS, batch_first=True, bidirectional=True)
        self.lstm = nn.LSTM(2 * UNITS, UNITS, batch_first=True, bidirectional=True)
        self.dropout, self.dense = nn.Dropout(0.3), nn.Linear(2 * UNITS, VOWEL + 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.dense(self.dropout(self.lstm(self.dropout(self.gru(inputs)[0]))[0]))


def features(signal: Floats) -> Floats:
    """(18, 816): the MRCG, and for each of its 12 planes three central moments and the kurtosis."""
    planes = mrcg(np.pad(signal, (0, FRAMES * FRAME))[: FRAMES * FRAME].astype(np.float32))
    centred = planes.reshape(FRAMES, -1, CHANNELS)
    centred = centred - centred.mean(axis=2, keepdims=True)
    second, third, fourth = ((centred**order).mean(axis=2) for order in (2, 3, 4))
    return np.hstack([planes, second, third, fourth, fourth / (second**2 + 1e-12)]).astype(np.float32)


def frame_classes(consonant: str, vot_ms: float) -> np.ndarray:
    """The consonant up to the voicing, for one frame at least, and then the vowel."""
    return np.where(np.arange(FRAMES) < max(1, round(vot_ms / 10)), CONSONANTS.index(consonant), VOWEL)


def train(signals: Sequence[Floats], classes: np.ndarray) -> Recogniser:
    torch.manual_seed(0)
    inputs = np.array([features(signal) for signal in tqdm(signals, "MRCG with moments", unit="clip")])
    mean, spread = inputs.mean(axis=(0, 1), dtype=float), inputs.std(axis=(0, 1), dtype=float) + 1e-9
    inputs -= mean
    inputs /= spread
    kept = _eliminate(inputs.reshape(classes.size, -1), classes.ravel())
    examples, targets = torch.from_numpy(inputs[..., kept]), torch.from_numpy(classes)
    network = _Network()
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    for _ in tqdm(range(EPOCHS), "GRU/LSTM", unit="epoch"):
        for batch in torch.randperm(len(examples)).split(BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(examples[batch]).transpose(1, 2), targets[batch]).backward()
            optimiser.step()
        schedule.step()
    return Recogniser(kept, mean[kept].astype(np.float32), spread[kept].astype(np.float32), network.eval())


def _eliminate(frames: Floats, classes: np.ndarray) -> np.ndarray:
    """In big steps and then small ones. The ridge is strong, since the MRCG's planes are nearly collinear."""
    chosen = np.random.default_rng(0).permutation(len(frames))[:RANKING_FRAMES]
    frames, kept = frames[chosen], np.arange(frames.shape[1])
    for count, step in ((4 * KEPT, 45), (KEPT, 2)):
        ranking = RFE(
            RidgeClassifier(alpha=1000, class_weight="balanced"), n_features_to_select=count, step=step
        )
        kept = kept[ranking.fit(frames[:, kept], classes[chosen]).support_]
    return kept
