"""Training the main network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from training.data import targets
from training.data.batches import batches, best_device, half_precision, inputs, stacked
from training.data.examples import STREAMS, Examples, unedited
from training.data.utterances import load_utterances
from training.edits.surroundings import Surroundings
from training.models.architecture import Network
from training.models.learning import Schedule, learn
from training.models.losses import WEIGHTS, Batch, agreement, losses_of, masked_mean, split_heads
from training.models.marks import train_marks
from training.models.restore import restore
from tutor.scoring.evidence.network import FILE

WATCHED = {"syllables": 100, "sentences": 480}
"""The folders of dev clips that show the progress, and how many frames of each clip."""
WATCHED_FRAMES = 30_000
FRESH_RATE = 1.5e-3
"""For weights that start from nothing."""


@dataclass(frozen=True)
class Recipe:
    steps: int = 2400
    minutes: float = math.inf
    """Hurries each network's schedule to end in this time, at the price of a result that depends on the machine."""
    batch: int = 24
    reuse: int = 2
    learning_rate: float = 2.5e-4
    """For weights that were trained before."""
    encoder_rate: float = 0.0
    """At 0 the encoder is frozen, which is three times as quick. Above 2e-5 it forgets voices that the corpus lacks."""
    kept: float = 0.5
    """With `start_from`: the share of the starting weights in the result. A short run is noisy, and forgets."""
    mark_examples: int = 9000
    classifier_steps: int = 2800
    classifier_batch: int = 32
    seed: int = 0
    start_from: Path | None = None
    """A folder of shipped models, whose networks are trained further."""
    whisper: Path | None = None
    """Without `start_from`: the pretrained encoder's `model.safetensors`, to use instead of downloading it."""


def train_network(corpus: Path, work: Path, recipe: Recipe) -> nn.Module:
    """Goes on from the checkpoint in `work`, if there is one."""
    torch.manual_seed(recipe.seed)
    network, device = Network(), best_device()
    if recipe.start_from:
        fresh = restore(network, recipe.start_from / FILE)
    else:
        network.encoder.load_pretrained(recipe.whisper)
        fresh = {name for name, _ in network.named_parameters()}
    start = {name: weights.clone() for name, weights in network.state_dict().items() if name not in fresh}
    network.to(device, memory_format=torch.channels_last).encoder.train(recipe.encoder_rate > 0)
    tables = {head: torch.tensor(table, device=device).float() for head, table in targets.accepted().items()}

    examples = Examples(
        load_utterances(corpus, work, "train"), Surroundings.load(corpus, "train"), recipe.seed
    )

    def peak_rate(name: str) -> float:
        if name.startswith(("encoder.", "into_encoder.")):
            return recipe.encoder_rate
        return FRESH_RATE if name in fresh else recipe.learning_rate

    def losses_from(first: int) -> Iterator[Tensor]:
        steps = range(first, recipe.steps)
        sources = [
            batches(
                partial(examples.example, stream),
                steps,
                math.ceil(recipe.batch * stream.share),
                recipe.reuse,
                device,
            )
            for stream in STREAMS
        ]
        for drawn in zip(*sources, strict=True):
            total = torch.zeros((), device=device)
            for stream, batch in zip(STREAMS, drawn, strict=True):
                arguments = inputs(batch, varied=True)
                with half_precision(device):
                    outputs = network(*arguments)
                losses = losses_of(outputs, batch, tables)
                total = total + stream.weight * sum(WEIGHTS[name] * loss for name, loss in losses.items())
            yield total

    dev, watched = load_utterances(corpus, work, "dev"), {}
    for folder, frames in WATCHED.items():
        own = [utterance for utterance in dev if utterance.folder == folder]
        watched[folder] = stacked(
            [unedited(u, frames) for u in own[:: 1 + len(own) * frames // WATCHED_FRAMES]], device
        )
    report = partial(_accuracies, watched=watched, tables=tables)
    trained = learn(
        network, peak_rate, losses_from, Schedule(recipe.steps, recipe.minutes), work / "network.pt", report
    )
    if recipe.start_from:
        own = trained.state_dict()
        trained.load_state_dict(own | {name: own[name].lerp(old, recipe.kept) for name, old in start.items()})
    train_marks(trained, examples, recipe.mark_examples, work / "marks.pt")
    return trained.eval()


def _accuracies(network: nn.Module, watched: dict[str, Batch], tables: Batch) -> str:
    """The share of frames that are named rightly."""
    report = []
    for folder, batch in watched.items():
        pieces = zip(*(argument.split(16) for argument in inputs(batch, varied=False)), strict=True)
        with half_precision(batch["mel"].device):
            logits = split_heads(torch.cat([network(*piece)[0] for piece in pieces]))
        for head in ("initial", "final", "tone"):
            right = agreement(tables[head], batch[head]).gather(2, logits[head].argmax(2, keepdim=True)) == 1
            report.append(f"{folder}.{head} {100 * masked_mean(right[..., 0], batch[head]):.1f}")
    return " ".join(report)
