"""Training the network."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from training.data import targets
from training.data.batches import batches, best_device, half_precision, inputs, stacked
from training.data.examples import STREAMS, Examples, unedited
from training.data.utterances import Utterance, load_utterances
from training.edits.surroundings import Surroundings
from training.models.architecture import Network
from training.models.losses import WEIGHTS, Batch, agreement, losses_of, masked_mean, split_heads
from tutor.saving import replacing

REPORTS = 12
WARM_UP_STEPS = 300
WATCHED = ("syllables", "sentences")
"""The folder of dev clips that shows each stream's progress."""


@dataclass(frozen=True)
class Recipe:
    steps: int = 8700
    minutes: float = math.inf
    """Hurries the schedule to end in this time, at the price of a result that depends on the machine."""
    batch: int = 384
    reuse: int = 14
    learning_rate: float = 1.5e-3
    encoder_rate: float = 2e-5
    """Lower, so that the encoder keeps what it knows of voices that the corpus lacks. At 0 it is frozen, which
    is quicker."""
    seed: int = 0
    whisper: Path | None = None
    """A copy of the pretrained encoder's `model.safetensors`, to use instead of downloading it."""
    start_from: Path | None = None
    """Weights to go on from, with a new schedule."""


class Learner:
    """A network, the running average of its weights, and its optimizer."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        network = Network()
        if recipe.start_from:
            network.load_state_dict(torch.load(recipe.start_from))
        else:
            network.encoder.load_pretrained(recipe.whisper)
        for part in (network.encoder, network.into_encoder):
            part.requires_grad_(recipe.encoder_rate > 0)
        network.encoder.train(recipe.encoder_rate > 0)
        self.network = network.to(device, memory_format=torch.channels_last)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(0.99))
        groups = [
            {
                "params": [
                    parameter
                    for name, parameter in network.named_parameters()
                    if name.startswith("encoder.") == pretrained and (parameter.ndim > 1) == decayed
                ],
                "weight_decay": (0.02 if pretrained else 0.1) * decayed,
                "peak": recipe.encoder_rate if pretrained else recipe.learning_rate,
            }
            for pretrained in (True, False)
            for decayed in (True, False)
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.tables = {
            head: torch.tensor(table, device=device).float() for head, table in targets.accepted().items()
        }
        self.parts = {"network": self.network, "average": self.average, "optimizer": self.optimizer}

    def learn(self, drawn: list[Batch], step: int, progress: float) -> Batch:
        """One step, on a batch of each stream. Returns the losses."""
        heard = [inputs(batch, stream, varied=True) for batch, stream in zip(drawn, STREAMS, strict=True)]
        totals = dict.fromkeys(WEIGHTS, 0)
        for stream, batch, arguments in zip(STREAMS, drawn, heard, strict=True):
            with half_precision(arguments[0].device):
                outputs = self.network(*arguments)
            for name, loss in losses_of(outputs, batch, self.tables).items():
                totals[name] += stream.weight * loss
        self.optimizer.zero_grad()
        sum(WEIGHTS[name] * loss for name, loss in totals.items()).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * min((step + 1) / WARM_UP_STEPS, 1, 0.01 + 1.3 * (1 - progress))
        self.optimizer.step()
        if step % 4 == 0 or step < 1000:
            self.average.update_parameters(self.network)
        return {name: loss.detach() for name, loss in totals.items()}

    @torch.no_grad()
    def accuracies(self, watched: list[Batch]) -> str:
        report, network = [], self.average.module.eval()
        for folder, stream, batch in zip(WATCHED, STREAMS, watched, strict=True):
            pieces = zip(
                *(argument.split(64) for argument in inputs(batch, stream, varied=False)), strict=True
            )
            logits = split_heads(torch.cat([network(*piece)[0] for piece in pieces]))
            for head in ("initial", "final", "tone"):
                right = (
                    agreement(self.tables[head], batch[head]).gather(2, logits[head].argmax(2, keepdim=True))
                    == 1
                )
                report.append(f"{folder[:3]}.{head} {100 * masked_mean(right[..., 0], batch[head]):.1f}")
        return " ".join(report)


def train_network(corpus: Path, work: Path, recipe: Recipe) -> Network:
    """Goes on from the checkpoint in `work`, if there is one, and leaves the result in `work/network.pt`."""
    network, result = Network(), work / "network.pt"
    if not result.exists():
        torch.save(_train(corpus, work, recipe), result)
    network.load_state_dict(torch.load(result))
    return network.eval()


def _watched(dev: list[Utterance], device: torch.device) -> list[Batch]:
    stacks = [
        stacked([unedited(u, stream) for u in dev if u.folder == folder])
        for folder, stream in zip(WATCHED, STREAMS, strict=True)
    ]
    return [{name: tensor.to(device) for name, tensor in stack.items()} for stack in stacks]


def _train(corpus: Path, work: Path, recipe: Recipe) -> dict[str, Tensor]:
    examples = Examples(
        load_utterances(corpus, work, "train"), Surroundings.load(corpus, "train"), recipe.seed
    )
    device = best_device()
    watched = _watched(load_utterances(corpus, work, "dev"), device)
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(recipe.seed)
    learner = Learner(recipe, device)
    step, progress, checkpoint = 0, 0.0, work / "checkpoint.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        step, progress = saved["step"], saved["progress"]
        for name, part in learner.parts.items():
            part.load_state_dict(saved[name])
    source = batches(examples, range(step, recipe.steps), recipe.batch, recipe.reuse, device)
    started, saved_at = time.monotonic() - (progress * recipe.minutes * 60 if step else 0), time.monotonic()
    with tqdm(desc="Training the network", total=100, unit="%", mininterval=20) as bar:
        while progress < 1:
            losses = learner.learn(next(source), step, progress)
            step, before = step + 1, progress
            hurried = (time.monotonic() - started) / (recipe.minutes * 60) if recipe.minutes < math.inf else 0
            progress = max(step / recipe.steps, hurried)
            bar.update(int(100 * progress) - bar.n)
            if int(progress * REPORTS) > int(before * REPORTS):
                report = " ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
                bar.write(f"step {step}: {report} | dev frames right: {learner.accuracies(watched)}")
            if time.monotonic() > saved_at + 60 or progress >= 1:
                state = {name: part.state_dict() for name, part in learner.parts.items()}
                with replacing(checkpoint) as file:
                    torch.save(state | {"step": step, "progress": progress}, file)
                saved_at = time.monotonic()
    return {name: tensor.cpu() for name, tensor in learner.average.module.state_dict().items()}
