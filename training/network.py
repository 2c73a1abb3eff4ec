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
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader
from tqdm import tqdm

from training import targets
from training.examples import Example, Examples, unedited
from training.model import Network
from training.surroundings import Surroundings
from training.utterances import load_utterances
from tutor.acoustics.cochleagram import CHANNELS, STEPS_PER_FRAME
from tutor.scoring.features import HEADS

Batch = dict[str, Tensor]
SMOOTHING = 0.03
WEIGHTS = {"part": 1.0, "initial": 1.5, "final": 1.0, "tone": 1.0, "boundary": 3.0, "events": 25.0}
REPORTS = 12


@dataclass(frozen=True)
class Recipe:
    steps: int = 40000
    minutes: float = math.inf
    """Hurries the schedule to end in this time, at the price of a result that depends on the machine."""
    batch: int = 256
    reuse: int = 8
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
            "weight_decay": 0.08 * decayed,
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
                outputs = network(*_recoloured(*_inputs(batch)))
            losses = _losses(outputs, batch, tables)
            optimizer.zero_grad()
            sum(WEIGHTS[name] * loss for name, loss in losses.items()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            step, before = step + 1, progress
            if step % 8 == 1:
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
        drawn = torch.randint(min((count + 1) * fresh, capacity), (recipe.batch,), device=device)
        yield {name: tensor[drawn] for name, tensor in store.items()}


def _inputs(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    speaker = torch.stack([batch["middle"].nan_to_num(), batch["middle"].isfinite().float()], 1)
    return batch["levels"] / targets.BYTES_PER_DB + targets.LOWEST_DB, batch["pitch"], speaker


def _recoloured(levels_db: Tensor, pitch: Tensor, speaker: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Another level, colour, vocal tract and pitch range, with some bands and moments hidden."""
    count, steps, _ = levels_db.shape

    def normal(*shape: int) -> Tensor:
        return torch.randn(count, *shape, device=pitch.device)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=pitch.device)

    def curve(knots: int) -> Tensor:
        return functional.interpolate(normal(1, knots), CHANNELS, mode="linear", align_corners=True)

    channels = torch.arange(CHANNELS, device=pitch.device)
    source = (channels + 0.6 * curve(4)).clamp(0, CHANNELS - 1)
    levels_db = levels_db @ (1 - (channels[:, None] - source).abs()).relu()
    levels_db = levels_db + 2 * normal(1, 1) + 2.5 * uniform(1, 1) * (curve(5) + curve(14))
    band = (channels - CHANNELS * uniform(1, 1)).abs() < 7 * uniform(1, 1) - 2.5
    levels_db = torch.where(band, levels_db.mean(2, keepdim=True), levels_db)
    moment = (torch.arange(steps, device=pitch.device)[:, None] - steps * uniform(1, 1)).abs()
    levels_db = torch.where(
        moment < STEPS_PER_FRAME * (4 * uniform(1, 1) - 2), levels_db.mean(1, keepdim=True), levels_db
    )

    middle, known = speaker[:, :1], speaker[:, 1:] * (uniform(1) < 0.45)
    shift = 1.5 * normal(1)
    height = middle + (pitch[..., 0] - middle) * (0.12 * normal(1)).exp() + shift
    speaker = torch.cat([(middle + shift + 1.2 * normal(1)) * known, known], 1)
    return levels_db, torch.stack([height, pitch[..., 1]], 2), speaker


def _split(frames: Tensor) -> Batch:
    return dict(zip(HEADS, frames.float().split(list(HEADS.values()), 2), strict=True))


def _masked_mean(values: Tensor, labels: Tensor) -> Tensor:
    known = labels != targets.UNKNOWN
    return (values * known).sum() / known.sum().clamp(min=1)


def _agreement(table: Tensor, labels: Tensor) -> Tensor:
    return table[labels.long().clamp(max=len(table) - 1)]


def _losses(outputs: tuple[Tensor, Tensor], batch: Batch, tables: Batch) -> Batch:
    logits, losses = _split(outputs[0]) | {"events": outputs[1].float()}, {}
    for head, table in tables.items():
        log_p = logits[head].log_softmax(2)
        agreed = (log_p + _agreement(table, batch[head]).clamp(min=1e-30).log()).logsumexp(2)
        losses[head] = _masked_mean(-(1 - SMOOTHING) * agreed - SMOOTHING * log_p.mean(2), batch[head])
    for head in ("boundary", "events"):
        truth = (batch[head] / targets.FULL).clamp(max=1)
        surprise = functional.binary_cross_entropy_with_logits(logits[head], truth, reduction="none")
        losses[head] = _masked_mean(surprise, batch[head])
    return losses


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
        logits = _split(torch.cat([network.eval()(*piece)[0] for piece in pieces]))
        for head in ("initial", "final", "tone"):
            right = _agreement(tables[head], batch[head]).gather(2, logits[head].argmax(2, keepdim=True)) == 1
            report.append(f"{folder[:3]}.{head} {100 * _masked_mean(right[..., 0], batch[head]):.1f}")
    return " ".join(report)
