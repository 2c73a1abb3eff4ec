"""Cheap changes to a batch of features, so that a stored example never looks the same twice."""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tutor.acoustics.cochleagram import CHANNELS, STEPS_PER_FRAME, cochleagram
from tutor.acoustics.sound import RATE


@cache
def _white_noise(device: torch.device) -> Tensor:
    return torch.from_numpy(cochleagram(np.random.default_rng(0).standard_normal(60 * RATE, np.float32))).to(
        device
    )


def recoloured(levels_db: Tensor, pitch: Tensor, speaker: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Other noise, level, colour, vocal tract and pitch range, with some bands and moments hidden."""
    count, steps, _ = levels_db.shape

    def normal(*shape: int) -> Tensor:
        return torch.randn(count, *shape, device=pitch.device)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=pitch.device)

    def curve(knots: int) -> Tensor:
        return functional.interpolate(normal(1, knots), CHANNELS, mode="linear", align_corners=True)

    channels = torch.arange(CHANNELS, device=pitch.device)
    time = torch.arange(steps, device=pitch.device)
    noise = _white_noise(pitch.device)
    noise = noise[(uniform(1) * (len(noise) - steps)).long() + time]
    noise_db = (
        5 * (curve(3) + curve(8)) - 14 - 26 * uniform(1, 1) - 14 * uniform(1, 1) * (channels / CHANNELS - 0.4)
    )
    power = 10 ** (levels_db / 10)
    voices = power.roll(1, 0).flip(1) * 10 ** (-2.4 - 2 * uniform(1, 1)) * (uniform(1, 1) < 0.15)
    levels_db = 10 * (power + voices + noise * 10 ** (noise_db / 10) * (uniform(1, 1) < 0.25)).log10()
    source = (channels + 0.7 * curve(4)).clamp(0, CHANNELS - 1)
    levels_db = levels_db @ (1 - (channels[:, None] - source).abs()).relu()
    levels_db = levels_db + 2 * normal(1, 1) + 2.5 * uniform(1, 1) * (curve(5) + curve(14))
    band = (channels - CHANNELS * uniform(1, 1)).abs() < 8 * uniform(1, 1) - 2.5
    levels_db = torch.where(band, levels_db.mean(2, keepdim=True), levels_db)
    moment = (time[:, None] - steps * uniform(1, 1)).abs()
    levels_db = torch.where(
        moment < STEPS_PER_FRAME * (4 * uniform(1, 1) - 2), levels_db.mean(1, keepdim=True), levels_db
    )

    middle, known = speaker[:, :1], speaker[:, 1:] * (uniform(1) < 0.45)
    shift = 0.8 * normal(1)
    height = middle + (pitch[..., 0] - middle) * (0.12 * normal(1)).exp() + shift
    speaker = torch.cat([(middle + shift + 1.2 * normal(1)) * known, known], 1)
    return levels_db, torch.stack([height, pitch[..., 1]], 2), speaker
