"""Batches for the network: new examples keep filling a store, and each step draws from the store.

Making an example costs more than learning from it, so each is used several times, differently coloured.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from training.data import targets
from training.data.examples import STREAMS, Example, Examples, Stream
from training.edits.recolouring import recoloured
from training.models.losses import Batch
from tutor.acoustics.cochleagram import FRAME
from tutor.scoring.evidence.recording import LEAST_MARGIN, MARGIN_AFTER, MARGIN_BEFORE

STORED = {"cuda": 300_000, "cpu": 40_000}
"""Examples, of about 90 kB each."""


@dataclass(frozen=True)
class _Deliveries:
    """Each step's new examples, for each stream."""

    examples: Examples
    counts: list[int]

    def __getitem__(self, step: int) -> list[Batch]:
        return [
            stacked([self.examples.example(stream, step * count + i) for i in range(count)])
            for stream, count in zip(STREAMS, self.counts, strict=True)
        ]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> torch.autocast:
    """Only where the processor has bfloat16: emulated, it is many times slower than single precision."""
    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda" or native)


def stacked(examples: list[Example]) -> Batch:
    return {name: torch.from_numpy(np.stack([each[name] for each in examples])) for name in examples[0]}


def batches(
    examples: Examples, steps: range, size: int, reuse: int, device: torch.device
) -> Iterator[list[Batch]]:
    """One batch of each stream for each step. A batch's second half repeats its first."""
    halves = [max(1, round(size * stream.share / 2)) for stream in STREAMS]
    counts = [max(1, round(2 * half / reuse)) for half in halves]
    slots, stores = min(len(steps), STORED[device.type] // sum(counts)), [{} for _ in STREAMS]
    workers, pinned = max(0, (os.cpu_count() or 1) - 2), device.type == "cuda"
    loader = DataLoader(
        _Deliveries(examples, counts),
        None,
        sampler=steps,
        num_workers=workers,
        prefetch_factor=6 if workers else None,
        pin_memory=pinned,
    )
    for done, delivery in enumerate(loader):
        drawn = []
        for store, new, count, half in zip(stores, delivery, counts, halves, strict=True):
            for name, tensor in new.items():
                if name not in store:
                    store[name] = tensor.new_empty(slots * count, *tensor.shape[1:], device=device)
                store[name][done % slots * count :][:count].copy_(tensor, non_blocking=True)
            rows = torch.randint(min(done + 1, slots) * count, (half,), device=device).repeat(2)
            drawn.append({name: tensor[rows] for name, tensor in store.items()})
        yield drawn


def inputs(batch: Batch, stream: Stream, *, varied: bool) -> tuple[Tensor, ...]:
    """The network's arguments."""
    speaker = torch.stack([batch["middle"].nan_to_num(), batch["middle"].isfinite().float()], 1)
    spectra = [batch[name] / targets.BYTES_PER_DB + targets.LOWEST_DB for name in ("levels", "mel")]
    time, (first, last) = torch.arange(stream.frames, device=speaker.device), batch["audible"].split(1, 1)
    before, after = (
        (
            LEAST_MARGIN
            + (most - LEAST_MARGIN) * (torch.rand(first.shape, device=time.device) < 0.7 if varied else 1)
        )
        // FRAME
        for most in (MARGIN_BEFORE, MARGIN_AFTER)
    )
    visible = (time >= first - before) & (time <= last + after)
    if varied:
        return *recoloured(*spectra, batch["pitch"], speaker, stream.range_known), visible
    return *spectra, batch["pitch"], speaker * (stream.range_known > 0.5), visible
