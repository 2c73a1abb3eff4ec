"""Batches for the network: new examples keep filling a store, and each step draws from the store.

Making an example costs about as much as learning from it, so each is used again, differently coloured.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from training.data import targets
from training.data.examples import Example
from training.edits.recolouring import recoloured
from training.models.losses import Batch


@dataclass(frozen=True)
class _Deliveries:
    """Each step's new examples."""

    make: Callable[[int], Example]
    count: int

    def __getitem__(self, step: int) -> list[Example]:
        return [self.make(step * self.count + index) for index in range(self.count)]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> torch.autocast:
    """Only where the processor has bfloat16: emulated, it is many times slower than single precision."""
    native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda" or native)


def stacked(examples: Sequence[Example], device: torch.device) -> Batch:
    return {
        name: torch.from_numpy(np.stack([each[name] for each in examples])).to(device) for name in examples[0]
    }


def batches(
    make: Callable[[int], Example], steps: range, size: int, reuse: int, device: torch.device
) -> Iterator[Batch]:
    """One batch for each step, of examples that are all as long. `make` gives the example of an index."""
    workers = max(0, (os.cpu_count() or 1) - 2)
    loader = DataLoader(
        _Deliveries(make, max(1, size // reuse)),
        None,
        sampler=steps,
        num_workers=workers,
        collate_fn=list,
        multiprocessing_context="fork" if workers else None,  # So that the workers share the corpus.
    )
    stores: dict[int, list[tuple[Example, int]]] = defaultdict(list)
    for step, delivery in zip(steps, loader, strict=True):
        rng = np.random.default_rng(step)
        for example in delivery:
            stores[len(example["events"])].append((example, reuse))
        # The store fills over the first few hundred steps, which sets an example's uses apart.
        store = max(stores.values(), key=len)
        spent = len(store) > min(step - steps.start, 400) * size // 8
        rows = sorted(rng.permutation(len(store))[:size], reverse=True)
        yield stacked([store[row][0] for row in rows], device)
        for row in rows if spent else ():
            example, uses = store.pop(row)
            store.extend([(example, uses - 1)] * (uses > 1))


def inputs(batch: Batch, *, varied: bool) -> tuple[Tensor, ...]:
    """The main network's arguments."""
    spectra = [batch[name] / targets.BYTES_PER_DB + targets.LOWEST_DB for name in ("levels", "mel")]
    return recoloured(*spectra, batch["pitch"]) if varied else (*spectra, batch["pitch"])
