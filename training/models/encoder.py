"""The first layers of Whisper's encoder (Radford et al. 2022), which bring what it learned from many voices."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tutor.acoustics.mel import BANDS

PRETRAINED = "openai/whisper-base"
WIDTH, LAYERS, HEAD_WIDTH = 512, 5, 64
MOST_FRAMES = 512
CEILING = 12.0
"""Whisper lets a few activations grow tenfold past this, which would leave eight bits too coarse for the rest."""
DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.qkv, self.out_proj = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.forget = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor) -> Tensor:
        heads = self.qkv(self.self_attn_layer_norm(x)).reshape(
            x.shape[0], -1, 3 * WIDTH // HEAD_WIDTH, HEAD_WIDTH
        )
        heard = functional.scaled_dot_product_attention(*heads.transpose(1, 2).split(WIDTH // HEAD_WIDTH, 1))
        x = x + self.forget(self.out_proj(heard.transpose(1, 2).flatten(2)))
        return x + self.forget(
            self.fc2(functional.gelu(self.fc1(self.final_layer_norm(x))).clamp(max=CEILING))
        )


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Whisper's two convolutions, as products of matrices, which can be stored and run in eight bits.
        self.conv1, self.conv2 = nn.Linear(3 * BANDS, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.register_buffer("positions", torch.zeros(MOST_FRAMES // 2, WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    def forward(self, mel_db: Tensor, added: Tensor) -> list[Tensor]:
        """Each layer's output for every second frame. `added` joins its input."""
        x = functional.gelu(self.conv1(_threes(mel_db / 40 + 1.1, 1)))
        x = functional.gelu(self.conv2(_threes(x, 2)))
        outputs = [x + self.positions[: x.shape[1]] + added]
        for layer in self.layers:
            outputs.append(layer(outputs[-1]))
        return outputs[1:]

    def load_pretrained(self, path: Path | None) -> None:
        """From Whisper's `model.safetensors`, which is downloaded unless it is given."""
        stored = load_file(path or hf_hub_download(PRETRAINED, "model.safetensors"))
        weights = {
            name.removeprefix("model.encoder.").replace("self_attn.", ""): tensor
            for name, tensor in stored.items()
        }
        weights["positions"] = weights["embed_positions.weight"][: len(self.positions)]
        for name in ("conv1.weight", "conv2.weight"):
            weights[name] = weights[name].transpose(1, 2).flatten(1)
        for index in range(len(self.layers)):
            weights[f"layers.{index}.k_proj.bias"] = torch.zeros(WIDTH)
            for kind in ("weight", "bias"):
                parts = [weights[f"layers.{index}.{part}_proj.{kind}"] for part in "qkv"]
                weights[f"layers.{index}.qkv.{kind}"] = torch.cat(parts)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})


def _threes(x: Tensor, stride: int) -> Tensor:
    """Each frame beside the one before and the one after."""
    padded = functional.pad(x, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2:stride], padded[:, 1:-1:stride], padded[:, 2::stride]], 2)
