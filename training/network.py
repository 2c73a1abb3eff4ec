"""Training the network: a stream of new examples fills a store, and each step draws a batch from the store.

Making an example costs more than learning from it, so each is used several times, differently coloured.
"""

import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader
from tqdm import tqdm

from training import targets
from training.examples import Example, Examples, unedited
from training.losses import WEIGHTS, Batch, agreement, losses_of, masked_mean, split_heads
from training.model import Network
from training.recolouring import recoloured
from training.surroundings import Surroundings
from training.utterances import load_utterances

REPORTS = 12


@dataclass(frozen=True)
class Recipe:
    steps: int = 25000
    minutes: float = math.inf
    """Hurries the schedule to end in this time, at the price of a result that depends on the machine."""
    batch: int = 640
    reuse: int = 20
    learning_rate: float = 2e-3
    seed: int = 0
    start_from: Path | None = None
    """Weights to go on from, with a new schedule."""


def train_network(corpus: Path, work: Path, recipe: Recipe) -> Network:
    """Goes on from the checkpoint in `work`, if there is one, and leaves the result in `work/network.pt`."""
    network, result = Network(), work / "network.pt"
    if not result.exists():
        torch.save(_train(corpus, work, recipe), result)
    network.load_state_dict(torch.load(result))
    return network.eval()


def _train(corpus: Path, work: Path, recipe: Recipe) -> dict[str, Tensor]:
    examples = Examples(
        load_utterances(corpus, work, "train"), Surroundings.load(corpus, "train"), recipe.seed
    )
    dev = [u for u in load_utterances(corpus, work, "dev") if u.folder in ("syllables", "sentences")]
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(recipe.seed)
    network = Network().to(device, memory_format=torch.channels_last)
    if recipe.start_from:
        network.load_state_dict(torch.load(recipe.start_from))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
    groups = [
        {
            "params": [p for p in network.parameters() if (p.ndim > 1) == decayed],
            "weight_decay": 0.15 * decayed,
        }
        for decayed in (True, False)
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98))
    parts = {"network": network, "average": average, "optimizer": optimizer}
    step, progress, checkpoint = 0, 0.0, work / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        step, progress = saved["step"], saved["progress"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    watched = {
        folder: _tensors(_stack([unedited(u) for u in dev if u.folder == folder]), device)
        for folder in {u.folder for u in dev}
    }
    tables = {head: torch.tensor(table, device=device).float() for head, table in targets.accepted().items()}
    batches = _batches(examples, recipe, step, device)
    started, saved_at = time.monotonic() - (progress * recipe.minutes * 60 if step else 0), time.monotonic()
    with tqdm(desc="Training the network", total=100, unit="%", mininterval=20) as bar:
        while progress < 1:
            for group in optimizer.param_groups:
                group["lr"] = recipe.learning_rate * min((step + 1) / 300, 1, 0.01 + 1.4 * (1 - progress))
            batch = next(batches)
            with torch.autocast(device.type, torch.bfloat16):
                outputs = network(*recoloured(*_inputs(batch)))
            losses = losses_of(outputs, batch, tables)
            optimizer.zero_grad()
            sum(WEIGHTS[name] * loss for name, loss in losses.items()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            step, before = step + 1, progress
            if step % 8 == 1 or step < 1000:
                average.update_parameters(network)
            hurried = (time.monotonic() - started) / (recipe.minutes * 60) if recipe.minutes < math.inf else 0
            progress = max(step / recipe.steps, hurried)
            bar.update(int(100 * progress) - bar.n)
            if int(progress * REPORTS) > int(before * REPORTS):
                report = " ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
                bar.write(
                    f"step {step}: {report} | dev frames right: {_accuracies(average.module, watched, tables)}"
                )
            if time.monotonic() > saved_at + 60 or progress >= 1:
                state = {name: part.state_dict() for name, part in parts.items()}
                torch.save(state | {"step": step, "progress": progress}, checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
                saved_at = time.monotonic()
    return {name: tensor.cpu() for name, tensor in average.module.state_dict().items()}


def _stack(examples: list[Example]) -> Example:
    return {name: np.stack([example[name] for example in examples]) for name in examples[0]}


def _tensors(arrays: Example, device: torch.device) -> Batch:
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    if device.type == "cpu":
        return tensors
    return {name: tensor.pin_memory().to(device, non_blocking=True) for name, tensor in tensors.items()}


def _batches(examples: Examples, recipe: Recipe, first_step: int, device: torch.device) -> Iterator[Batch]:
    fresh = max(1, recipe.batch // recipe.reuse)
    capacity = fresh * min(recipe.steps, (300_000 if device.type == "cuda" else 50_000) // fresh)
    indices = range(first_step * fresh, recipe.steps * fresh)
    workers = max(1, (os.cpu_count() or 2) - 1)
    store: Batch = {}
    for count, arrays in enumerate(
        DataLoader(
            examples, fresh, sampler=indices, num_workers=workers, collate_fn=_stack, prefetch_factor=6
        )
    ):
        for name, tensor in _tensors(arrays, device).items():
            if name not in store:
                store[name] = tensor.new_empty(capacity, *tensor.shape[1:])
            store[name][count * fresh % capacity :][:fresh] = tensor
        drawn = torch.randint(min((count + 1) * fresh, capacity), (recipe.batch // 2,), device=device).repeat(
            2
        )
        yield {name: tensor[drawn] for name, tensor in store.items()}


def _inputs(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    speaker = torch.stack([batch["middle"].nan_to_num(), batch["middle"].isfinite().float()], 1)
    return batch["levels"] / targets.BYTES_PER_DB + targets.LOWEST_DB, batch["pitch"], speaker


@torch.no_grad()
def _accuracies(network: Network, watched: dict[str, Batch], tables: Batch) -> str:
    report = []
    for folder, batch in sorted(watched.items()):
        levels_db, pitch, speaker = _inputs(batch)
        pieces = zip(
            levels_db.split(128),
            pitch.split(128),
            (speaker * (folder == "sentences")).split(128),
            strict=True,
        )
        logits = split_heads(torch.cat([network.eval()(*piece)[0] for piece in pieces]))
        for head in ("initial", "final", "tone"):
            right = agreement(tables[head], batch[head]).gather(2, logits[head].argmax(2, keepdim=True)) == 1
            report.append(f"{folder[:3]}.{head} {100 * masked_mean(right[..., 0], batch[head]):.1f}")
    return " ".join(report)
