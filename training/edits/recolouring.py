"""Cheap changes to a batch of features, so that a stored example never looks the same twice."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from tutor.acoustics import cochleagram, mel
from tutor.acoustics.cochleagram import CHANNELS
from tutor.acoustics.sound import RATE


@cache
def _views(device: torch.device) -> list[tuple[Tensor, Tensor]]:
    """For the cochleagram and the mel spectrogram: one white noise, and their bands' places among the channels."""
    noise = np.random.default_rng(0).standard_normal(60 * RATE, np.float32)
    places = np.interp(mel.CENTRES_HZ, [0, *cochleagram.CENTRES_HZ], np.arange(-1, CHANNELS))
    views = (cochleagram.cochleagram(noise), np.arange(CHANNELS)), (mel.mel_power(noise), places)
    return [
        tuple(torch.tensor(array, dtype=torch.float32, device=device) for array in view) for view in views
    ]


def recoloured(levels_db: Tensor, mel_db: Tensor, pitch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Other noise, level, colour, vocal tract and pitch range, with some bands and moments hidden."""
    (count, frames, _), device = mel_db.shape, mel_db.device

    def normal(*shape: int) -> Tensor:
        return torch.randn(count, *shape, device=device)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=device)

    # Both spectra get the same changes, each curve being read at their own bands.
    views = _views(device)
    places = torch.cat([place for _, place in views]).clamp(min=0) / (CHANNELS - 1)

    def curve(knots: int) -> Tensor:
        return normal(1, knots) @ _nearness(places * (knots - 1), knots)

    noise_db = 5 * (curve(3) + curve(8)) - 14 - 26 * uniform(1, 1) - 14 * uniform(1, 1) * (places - 0.4)
    noise_gain = 10 ** (noise_db / 10) * (uniform(1, 1) < 0.25)
    noise_start = (uniform(1) * (len(views[1][0]) - frames)).long()
    voices_gain = 10 ** (-2.4 - 2 * uniform(1, 1)) * (uniform(1, 1) < 0.15)
    colour_db = 2 * normal(1, 1) + 2.5 * uniform(1, 1) * (curve(5) + curve(14))
    band = (places - uniform(1, 1)).abs() * CHANNELS < 8 * uniform(1, 1) - 2.5
    moment, moment_frames = frames * uniform(1, 1), 4 * uniform(1, 1) - 2
    curves = (each.split([CHANNELS, mel.BANDS], 2) for each in (noise_gain, 0.7 * curve(4), colour_db, band))
    spectra = []
    for spectrum_db, (noise, place), gain, warp, colour, hidden in zip(
        (levels_db, mel_db), views, *curves, strict=True
    ):
        per_frame, time = spectrum_db.shape[1] // frames, torch.arange(spectrum_db.shape[1], device=device)
        power = 10 ** (spectrum_db / 10)
        power = power + power.roll(1, 0).flip(1) * voices_gain + noise[noise_start * per_frame + time] * gain
        source = torch.arange(len(place), device=device) + warp / torch.gradient(place)[0].clamp(min=0.6)
        changed = 10 * power.log10() @ _nearness(source.clamp(0, len(place) - 1), len(place)) + colour
        changed = torch.where(hidden, changed.mean(2, keepdim=True), changed)
        gap = ((time[:, None] + 0.5) / per_frame - moment).abs() < moment_frames
        spectra.append(torch.where(gap, changed.mean(1, keepdim=True), changed))

    middle = pitch[..., 0].mean(1, keepdim=True)
    height = middle + (pitch[..., 0] - middle) * (0.12 * normal(1)).exp() + 0.8 * normal(1)
    return *spectra, torch.stack([height, pitch[..., 1]], 2)


def _nearness(positions: Tensor, knots: int) -> Tensor:
    """The matrix that reads a row of values at these positions between them."""
    return (1 - (torch.arange(knots, device=positions.device)[:, None] - positions).abs()).relu()
