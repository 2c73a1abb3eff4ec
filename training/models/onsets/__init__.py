"""Training the onset network, which places a consonant's burst and voicing.

A wider network learns beside it and teaches it, since its doubts say more than a rule's single mark does.
"""

import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import tqdm, trange

from training.data import targets
from training.data.batches import best_device, half_precision
from training.data.utterances import load_utterances
from training.edits.surroundings import Surroundings
from training.models.losses import surprise
from training.models.onsets.examples import LENGTH, OnsetExamples
from training.models.onsets.model import Onsets
from tutor.saving import replacing
from tutor.scoring.evidence.features import IN_RELEASE

STEPS, BATCH, EXAMPLES, NOISES = 22_000, 128, 700_000, 6000
TEACHER_WIDTHS, TEACHER_SHARE = (96, 256), 0.7
DELIVERY = 500
LEARNING_RATE, WARM_UP_STEPS, STEPS_PER_CHECKPOINT = 3e-3, 200, 500


def train_onsets(corpus: Path, work: Path, seed: int = 0, steps: int = STEPS) -> Onsets:
    """Goes on from the examples and the checkpoint in `work`, if they are there."""
    torch.manual_seed(seed)
    device, checkpoint, done = best_device(), work / "onsets.pt", 0
    network, teacher = both = nn.ModuleList([Onsets(), Onsets(*TEACHER_WIDTHS)])
    both.to(device, memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(both.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, device)
        both.load_state_dict(states[0])
        optimizer.load_state_dict(states[1])
    stored = {name: tensor.to(device) for name, tensor in _stored_examples(corpus, work, seed).items()}
    for step in trange(done, steps, desc="Training the onset network", mininterval=60):
        torch.manual_seed(seed * steps + step)
        rows = torch.randint(len(stored["samples"]), (BATCH,), device=device)
        samples, events = _varied(stored["samples"][rows].float(), stored["noises"]), stored["events"][rows]
        with half_precision(device):
            logits, taught = network(samples).float(), teacher(samples).float()
        learning = torch.lerp(
            loss_of(logits, events), loss_of(logits, events, taught.detach()), TEACHER_SHARE
        )
        optimizer.zero_grad()
        (learning + loss_of(taught, events)).backward()
        for each in both:
            nn.utils.clip_grad_norm_(each.parameters(), 2.0)
        rate = min((step + 1) / WARM_UP_STEPS, 1, 1.3 * (1 - step / steps))
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate
        optimizer.step()
        if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == steps:
            with replacing(checkpoint) as file:
                torch.save((step + 1, both.state_dict(), optimizer.state_dict()), file)
    return network.cpu().eval()


def loss_of(logits: Tensor, events: Tensor, taught: Tensor | None = None) -> Tensor:
    """Whether each step holds an event, and which step holds each instant: by the labels, or by a teacher's logits."""
    known = events != targets.UNKNOWN
    bumps = (events / targets.FULL * known)[..., :IN_RELEASE]
    if taught is not None:
        events = torch.where(known, taught.sigmoid() * targets.FULL, targets.UNKNOWN)
        bumps = taught[..., :IN_RELEASE].softmax(1) * bumps.any(1, keepdim=True)
    where = -(bumps * logits[..., :IN_RELEASE].log_softmax(1)).sum(1) / bumps.sum(1).clamp(min=1)
    return 20 * surprise(logits, events) + where.mean()


def _varied(samples: Tensor, noises: Tensor) -> Tensor:
    """At another level, and most of them in more noise, which is new each time that they are drawn."""
    rows, starts = (torch.randint(n, (len(samples),), device=samples.device) for n in (len(noises), LENGTH))
    noise = noises.unfold(1, LENGTH, 1)[rows, starts].float()
    noisy, noise_db, level_db = torch.rand(3, len(samples), 1, device=samples.device)
    noise *= (noisy < 0.6) * 10 ** ((-15 - 17 * noise_db) / 20)
    return (samples + noise) * 10 ** ((4 - 10 * level_db) / 20)


def _stored_examples(corpus: Path, work: Path, seed: int) -> dict[str, Tensor]:
    cache = work / "onset-examples.pt"
    if not cache.exists():
        utterances = load_utterances(corpus, work, "train")
        examples = OnsetExamples(utterances, Surroundings.load(corpus, "train"), seed)
        loader = DataLoader(examples, DELIVERY, sampler=range(EXAMPLES), num_workers=os.cpu_count() or 0)
        stored = {}
        for done, made in enumerate(tqdm(loader, "Making onset examples", mininterval=60)):
            for name, tensor in made.items():
                if name not in stored:
                    stored[name] = tensor.new_empty(EXAMPLES, *tensor.shape[1:])
                stored[name][done * DELIVERY :][:DELIVERY] = tensor
        rng = np.random.default_rng(seed)
        noises = np.array([examples.surroundings.noise(2 * LENGTH, rng) for _ in range(NOISES)], np.float16)
        with replacing(cache) as file:
            torch.save(stored | {"noises": torch.from_numpy(noises)}, file)
    return torch.load(cache, mmap=True)
