"""The last stage of the main network's training: the marks for foreign sounds and erhua.

Both are rare among the other examples. With the rest of the network fixed, what the marks see is computed once, for
examples that are rich in both, and learned from many times.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import trange

from training.data.batches import half_precision, inputs, stacked
from training.data.examples import DRILLS, Examples
from training.data.targets import UNKNOWN
from training.models.learning import Schedule, learn
from training.models.losses import surprise

RICH = replace(
    DRILLS,
    mix={
        "syllables": 0.3,
        "words": 0.2,
        "syllable of a sentence": 0.15,
        "word of a sentence": 0.18,
        "erhua": 0.02,
        "other": 0.15,
    },
    rarities=4.0,
)
GROUP, FRAMES, RATE = 16, 512, 1.5e-3


def train_marks(network: nn.Module, examples: Examples, count: int, checkpoint: Path) -> None:
    """Changes the network, which is on the CPU."""

    def losses_from(first: int) -> Iterator[Tensor]:
        trunk, tap, truth = _seen(network, examples, count)
        while True:
            rows = torch.randint(len(truth), (FRAMES,))
            with half_precision(truth.device):
                logits = marks["marks"](torch.cat([trunk[rows].float(), marks["tap"](tap[rows].float())], 1))
            yield surprise(logits.float(), truth[rows])

    marks = nn.ModuleDict({"marks": network.marks, "tap": network.marks_from_encoder})
    learned = learn(marks, lambda _: RATE, losses_from, Schedule(count), checkpoint, lambda _: "")
    marks.load_state_dict(learned.state_dict())


@torch.no_grad()
def _seen(network: nn.Module, examples: Examples, count: int) -> list[Tensor]:
    """For each 20 ms whose marks are known: the trunk's output, the encoder's, and the marks."""
    seen, waiting, kept = {}, defaultdict(list), []
    hooks = [
        module.register_forward_hook(lambda _, __, output, name=name: seen.update({name: output}))
        for name, module in (("trunk", network.late), ("tap", network.taps[0]))
    ]
    network.eval()
    for index in trange(count, desc="Examples for the marks", mininterval=60):
        example = examples.example(RICH, index)
        (group := waiting[len(example["marks"])]).append(example)
        if len(group) == min(GROUP, count // 3):
            batch = stacked(group, torch.device("cpu"))
            with half_precision(torch.device("cpu")):
                network(*inputs(batch, varied=True))
            truth = batch["marks"].reshape(len(group), seen["tap"].shape[1], -1)
            known = (truth != UNKNOWN).any(2)
            kept.append((seen["trunk"][known].half(), seen["tap"][known].half(), truth[known]))
            group.clear()
    for hook in hooks:
        hook.remove()
    network.marks_from_encoder.train()
    return [torch.cat(each) for each in zip(*kept, strict=True)]
