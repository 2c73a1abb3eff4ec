"""The MRCG-RNN: MRCG features and the waveform in; the kind of initial and the five VOT outputs out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.models.architecture import Residual, Skip, line_layer, mean_over_bands, plane_layer
from tutor.acoustics.cochleagram import STEP, STEPS_PER_FRAME
from tutor.acoustics.sound import RATE

BANDS, TAPS = 40, 256
COARSE = 4
"""Steps in each of the frames that see the whole consonant."""
FLOOR_DB = -60
MRCG_FEATURES, RECURRENT_WIDTH, KINDS = 768, 96, 4


def _filters() -> Tensor:
    """Pairs in quadrature, 5 to 16 ms long. The cochleagram's low channels ring too long to place a first cycle."""
    centres_hz = (torch.logspace(0.055, 1.18, BANDS) - 1)[:, None] * 550
    time = torch.arange(TAPS) - (TAPS - 1) / 2
    lengths = (3 * RATE / centres_hz).clamp(80, TAPS)
    window = torch.cos(torch.pi * (time / lengths).clamp(-0.5, 0.5)) ** 2
    phase = 2 * torch.pi * centres_hz * time / RATE
    pairs = torch.cat([window * phase.cos(), window * phase.sin()])
    windows = torch.cat([window, window])
    pairs -= windows * pairs.sum(1, keepdim=True) / windows.sum(1, keepdim=True)
    return (pairs / (2 * (pairs**2).sum(1, keepdim=True)).sqrt())[:, None]


class Classifier(nn.Module):
    def __init__(self, fine_width: int = 64, width: int = 128) -> None:
        super().__init__()
        self.register_buffer("filters", _filters(), persistent=False)
        self.register_buffer("near", mean_over_bands(BANDS, 9), persistent=False)
        self.register_buffer("places", torch.linspace(-1, 1, BANDS), persistent=False)
        self.planes = nn.Sequential(plane_layer(4, 16, (1, 2)), plane_layer(16, 16, (1, 2)))
        self.lines = nn.Sequential(
            line_layer(16 * BANDS // 4 + BANDS, fine_width, 1),
            *(Residual(line_layer(fine_width, fine_width, 3, dilation)) for dilation in (1, 2)),
        )
        self.coarse = nn.Sequential(
            nn.Conv2d(fine_width, width, (1, COARSE), (1, COARSE)),
            *(
                Residual(nn.BatchNorm2d(width), line_layer(width, width, 3, dilation))
                for dilation in (1, 2, 4, 8, 16, 1)
            ),
            nn.Conv2d(width, COARSE * fine_width, 1),
        )
        self.fine = nn.Sequential(
            *(
                Residual(nn.BatchNorm2d(fine_width), line_layer(fine_width, fine_width, 3, dilation))
                for dilation in (1, 3, 1)
            ),
            nn.Conv2d(fine_width, 5, 1),
        )
        self.from_mrcg = nn.Sequential(
            nn.Linear(MRCG_FEATURES, width), nn.LayerNorm(width), nn.ReLU(), nn.Linear(width, RECURRENT_WIDTH)
        )
        self.from_waveform = nn.Sequential(
            nn.LayerNorm(STEPS_PER_FRAME * fine_width),
            nn.Linear(STEPS_PER_FRAME * fine_width, RECURRENT_WIDTH),
            Skip(0.25),
        )
        self.recurrence = nn.GRU(RECURRENT_WIDTH, RECURRENT_WIDTH // 2, batch_first=True, bidirectional=True)
        self.kinds = nn.Linear(RECURRENT_WIDTH, KINDS)
        self.into_fine = nn.Linear(RECURRENT_WIDTH, STEPS_PER_FRAME * fine_width, bias=False)
        # The static features are log energies from 0 to 9, and their deltas are far smaller.
        self.register_buffer("centre", torch.tensor([5.0, 0, 0]).repeat_interleave(256), persistent=False)
        self.register_buffer("scale", torch.tensor([0.7, 6, 16]).repeat_interleave(256), persistent=False)
        nn.init.zeros_(self.into_fine.weight)
        nn.init.zeros_(self.fine[-1].weight)
        nn.init.constant_(self.fine[-1].bias, -4)

    def forward(self, samples: Tensor, mrcg: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the kind as (batch, frames, 4), and log odds of the events as (batch, steps, 5).

        `samples` is (batch, samples), with the voice at unit power, and `mrcg` is (batch, frames, 768).
        """
        batch = samples.shape[0]
        with torch.autocast(samples.device.type, enabled=False):
            parts = functional.conv1d(samples[:, None], self.filters, None, STEP, (TAPS - STEP) // 2) ** 2
            power = (parts[:, :BANDS] + parts[:, BANDS:]).transpose(1, 2) + 10 ** (FLOOR_DB / 10)
            # Power is summed before the logarithm too, which is what brings a faint burst out of noise.
            level, broad = (torch.log(each) / 4 + 1.5 for each in (power, power @ self.near))
            planes = torch.stack([level, broad, 2 * (level - broad), self.places + 0 * level], 1)
        x = self.planes(planes.contiguous(memory_format=torch.channels_last) if self.training else planes)
        x = torch.cat([x.permute(0, 2, 3, 1).flatten(2), level.to(x.dtype)], 2)
        x = self.lines(x[:, None].permute(0, 3, 1, 2))
        context = self.coarse(x).permute(0, 2, 3, 1).reshape(batch, 1, -1, x.shape[1]).permute(0, 3, 1, 2)
        x = x + context
        by_frame = x.permute(0, 2, 3, 1).reshape(batch, mrcg.shape[1], -1)
        joined = self.from_mrcg((mrcg - self.centre) * self.scale) + self.from_waveform(by_frame)
        with torch.autocast(samples.device.type, enabled=False):
            states = self.recurrence(joined.float())[0]
        x = x + self.into_fine(states).reshape(batch, 1, -1, x.shape[1]).permute(0, 3, 1, 2)
        return self.kinds(states), self.fine(x)[:, :, 0].transpose(1, 2)
