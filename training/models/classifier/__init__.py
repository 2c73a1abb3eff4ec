"""Training the aspiration classifier, the MRCG-RNN."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.data import targets
from training.data.batches import batches, best_device, half_precision, stacked
from training.data.utterances import load_utterances
from training.edits.surroundings import Surroundings
from training.models.classifier.architecture import Classifier
from training.models.classifier.examples import OnsetExamples
from training.models.learning import Schedule, learn
from training.models.losses import Batch, masked_mean, surprise
from training.models.network import FRESH_RATE, Recipe
from training.models.restore import restore
from tutor.scoring.evidence.classifier import FILE
from tutor.scoring.evidence.features import IN_RELEASE

WATCHED = 400


def train_classifier(corpus: Path, work: Path, recipe: Recipe) -> nn.Module:
    """Goes on from the checkpoint in `work`, if there is one."""
    torch.manual_seed(recipe.seed)
    network, device = Classifier(), best_device()
    fresh = (
        restore(network, recipe.start_from / FILE) if recipe.start_from else dict(network.named_parameters())
    )
    network.to(device, memory_format=torch.channels_last)

    def examples(split: str) -> OnsetExamples:
        return OnsetExamples(
            load_utterances(corpus, work, split), Surroundings.load(corpus, split), recipe.seed
        )

    def losses_from(first: int) -> Iterator[Tensor]:
        steps = range(first, recipe.classifier_steps)
        make = examples("train").__getitem__
        for batch in batches(make, steps, recipe.classifier_batch, 2 * recipe.reuse, device):
            gain = 10 ** ((4 - 10 * torch.rand(len(batch["samples"]), 1, device=device)) / 20)
            with half_precision(device):
                kinds, events = network(batch["samples"].float() * gain, batch["mrcg"].float())
            yield loss_of(kinds.float(), events.float(), batch)

    watched = stacked(list(map(examples("dev").__getitem__, range(WATCHED))), device)
    return learn(
        network,
        lambda name: FRESH_RATE if name in fresh else recipe.learning_rate,
        losses_from,
        Schedule(recipe.classifier_steps, recipe.minutes),
        work / "classifier.pt",
        partial(_accuracy, batch=watched),
    )


def loss_of(kinds: Tensor, events: Tensor, batch: Batch) -> Tensor:
    """The kind of consonant at each frame, whether each step holds an event, and which step holds each instant."""
    bumps = (batch["events"] / targets.FULL * (batch["events"] != targets.UNKNOWN))[..., :IN_RELEASE]
    where = -(bumps * events[..., :IN_RELEASE].log_softmax(1)).sum(1) / bumps.sum(1).clamp(min=1)
    kind = functional.cross_entropy(
        kinds.transpose(1, 2), batch["kind"].long(), ignore_index=targets.UNKNOWN, label_smoothing=0.01
    )
    return 20 * surprise(events, batch["events"]) + where.mean() + 3 * kind


def _accuracy(network: nn.Module, batch: Batch) -> str:
    kinds, events = network(batch["samples"].float(), batch["mrcg"].float())
    right = masked_mean(kinds.argmax(2) == batch["kind"], batch["kind"])
    return f"frames named {100 * right:.1f}, events' loss {1000 * surprise(events, batch['events']):.2f}"
