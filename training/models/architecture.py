"""The main network, on a pretrained encoder: spectra and pitch in; phones, tones, boundaries and VOT out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.models import encoder
from tutor.acoustics.cochleagram import CHANNELS, STEPS_PER_FRAME
from tutor.scoring.evidence.features import HEADS

WIDTH, BLOCKS, FINE_WIDTH = 256, 6, 64
RANGE_FRAMES = 70
"""A phrase with more clear pitch than this begins to show the middle of the voice."""
TAPS = (2, -1)
"""The encoder's layers that are read. The middle one knows more of the sound, and the last more of the language."""


def _rectified(convolution: nn.Conv2d) -> nn.Module:
    nn.init.kaiming_normal_(convolution.weight)
    return nn.Sequential(convolution, nn.ReLU())


def plane_layer(inputs: int, outputs: int, stride: tuple[int, int] = (1, 1), frames: int = 3) -> nn.Module:
    return _rectified(nn.Conv2d(inputs, outputs, (frames, 3), stride, (1, 1)))


def line_layer(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> nn.Module:
    """A convolution over time alone. It is two-dimensional because those run faster everywhere."""
    return _rectified(
        nn.Conv2d(inputs, outputs, (1, kernel), 1, (0, dilation * (kernel // 2)), (1, dilation))
    )


def _mean_over_time(values: Tensor, width: int) -> Tensor:
    """For (batch, planes, time, channels); centred, and over what lies within the take."""
    mean = functional.avg_pool2d(values, (width, 1), 1, (width // 2, 0), count_include_pad=False)
    return mean[:, :, 1:] if width % 2 == 0 else mean


def mean_over_bands(bands: int, width: int) -> Tensor:
    """A matrix that averages each band with its neighbours."""
    near = (torch.arange(bands)[:, None] - torch.arange(bands)).abs() <= width // 2
    return near / near.sum(0)


def _scaled(levels_db: Tensor) -> Tensor:
    return (levels_db + 40) / 20


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + 0.5 * super().forward(x)


class Skip(nn.Module):
    """Dropout of a whole branch for some examples, so that the others learn to do without it."""

    def __init__(self, chance: float, *, rescaled: bool = False) -> None:
        super().__init__()
        self.chance, self.scale = chance, 1 / (1 - chance) if rescaled else 1

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        return x * ((torch.rand(len(x), 1, 1, device=x.device) > self.chance) * self.scale).to(x.dtype)


class Block(nn.Module):
    """Mixes each feature over 180 ms, then the features with one another."""

    def __init__(self, skip_chance: float) -> None:
        super().__init__()
        self.over_time = nn.Conv1d(WIDTH, WIDTH, 9, padding=4, groups=WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH),
            nn.SiLU(),
            nn.Dropout(0.15),
            nn.Linear(2 * WIDTH, WIDTH),
        )
        self.skip = Skip(skip_chance, rescaled=True)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.skip(self.mix(self.over_time(x.transpose(1, 2)).transpose(1, 2)))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.melody = nn.Sequential(
            line_layer(9, 64, 5), line_layer(64, 64, 5, 2), nn.Conv2d(64, WIDTH, (1, 4), (1, 2), (0, 1))
        )
        self.from_pitch = nn.Sequential(nn.LayerNorm(WIDTH), Skip(0.05))
        self.into_encoder = nn.Linear(WIDTH, encoder.WIDTH)
        for parameter in self.into_encoder.parameters():
            nn.init.zeros_(parameter)
        self.encoder = encoder.Encoder()
        self.taps = nn.ModuleList(nn.LayerNorm(encoder.WIDTH) for _ in TAPS)
        self.from_encoder = nn.Sequential(nn.Dropout(0.1), nn.Linear(len(TAPS) * encoder.WIDTH, WIDTH))
        self.early = nn.Sequential(*(Block(0.05) for _ in range(BLOCKS // 2)))
        self.before_recurrence = nn.LayerNorm(WIDTH)
        self.recurrence = nn.GRU(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.late = nn.Sequential(
            *(Block(0.1) for _ in range(BLOCKS // 2)), nn.LayerNorm(WIDTH), nn.Dropout(0.1)
        )
        self.heads = nn.Linear(WIDTH, 2 * (sum(HEADS.values()) - HEADS["marks"]))
        self.marks = nn.Sequential(
            nn.Linear(2 * WIDTH, WIDTH // 2), nn.SiLU(), nn.Linear(WIDTH // 2, 2 * HEADS["marks"])
        )
        self.marks_from_encoder = nn.Sequential(nn.Dropout(0.2), nn.Linear(encoder.WIDTH, WIDTH))
        nn.init.constant_(self.marks[-1].bias, -3)
        self.context = nn.Linear(WIDTH, 2 * STEPS_PER_FRAME * 16)
        self.fine = nn.Sequential(
            line_layer(CHANNELS + 16, FINE_WIDTH, 3),
            *(Residual(line_layer(FINE_WIDTH, FINE_WIDTH, 3, dilation)) for dilation in (1, 2, 4, 8)),
            nn.Conv2d(FINE_WIDTH, 5, 1),
        )
        nn.init.zeros_(self.fine[-1].weight)
        nn.init.constant_(self.fine[-1].bias, -4)

    def forward(self, levels_db: Tensor, mel_db: Tensor, pitch: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for each frame and each step.

        `levels_db` is (batch, steps, 64), `mel_db` is (batch, frames, 80), and `pitch` is (batch, frames, 2).
        """
        batch, frames = pitch.shape[:2]
        with torch.autocast(levels_db.device.type, enabled=False):
            steps = levels_db[..., :40].reshape(batch, 1, frames, -1)
            melody = self._melody(pitch, torch.exp(steps * 0.2302585).sum(3, keepdim=True) / STEPS_PER_FRAME)
        melody = self.from_pitch(self.melody(melody)[:, :, 0].transpose(1, 2))
        with torch.set_grad_enabled(torch.is_grad_enabled() and self.into_encoder.weight.requires_grad):
            layers = self.encoder(mel_db, 0.1 * self.into_encoder(melody))
        taps = [norm(layers[tap]) for norm, tap in zip(self.taps, TAPS, strict=True)]
        x = self.early(self.from_encoder(torch.cat(taps, 2)) + 0.5 * melody)
        with torch.autocast(levels_db.device.type, enabled=False):
            x = x + self.recurrence(self.before_recurrence(x.float()))[0]
        x = self.late(x)
        fine = torch.cat([_scaled(levels_db), self.context(x).reshape(batch, -1, 16)], 2)
        fine = self.fine(fine.transpose(1, 2)[:, :, None])
        # Naming Mandarin's sounds teaches the later layers to drop what is foreign, so the marks see the encoder too.
        marks = self.marks(torch.cat([x, self.marks_from_encoder(taps[0])], 2))
        by_frame = torch.cat([each.reshape(batch, frames, -1) for each in (self.heads(x), marks)], 2)
        return by_frame, fine[:, :, 0].transpose(1, 2)

    def _melody(self, pitch: Tensor, power: Tensor) -> Tensor:
        """Pitch against its neighbours and against the whole phrase, weighted by how far it can be trusted."""
        height, nccf = pitch[:, None, :, :1], pitch[:, None, :, 1:]
        loudness_db = 4.342945 * torch.log(power)
        trust = nccf.relu() ** 4 * torch.sigmoid((loudness_db + 20) / 4)
        usual = _mean_over_time(trust * height, 151) / (_mean_over_time(trust, 151) + 1e-5)
        local = ((height - usual) / 4).clamp(-4, 4)
        slope = (height - torch.cat([height[:, :, :1], height[:, :, :-1]], 2)).clamp(-2, 2) * 2
        voiced = trust.sum(2, keepdim=True)
        middle = (trust * height).sum(2, keepdim=True) / (voiced + 1e-5)
        known = ((voiced - RANGE_FRAMES) / 30).clamp(0, 1)
        in_range = known * ((height - middle) / 4).clamp(-4, 4)
        parts = [
            local,
            local * trust,
            slope,
            slope * trust,
            in_range,
            known + 0 * nccf,
            height / 12,
            nccf,
            trust,
        ]
        return torch.cat(parts, 1).transpose(2, 3)
