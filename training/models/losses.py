"""What the network is trained to reduce."""

from torch import Tensor
from torch.nn import functional

from training.data import targets
from tutor.scoring.evidence.features import HEADS

Batch = dict[str, Tensor]

WEIGHTS = {
    "part": 1.0,
    "initial": 1.5,
    "final": 1.0,
    "tone": 1.5,
    "boundary": 3.0,
    "events": 80.0,
    "marks": 3.0,
}
SMOOTHING = 0.006
MISLABELLED = 0.002
"""Some readings and files are wrong. This bounds how hard the network is pushed to learn them by heart."""


def split_heads(frames: Tensor) -> Batch:
    return dict(zip(HEADS, frames.float().split(list(HEADS.values()), 2), strict=True))


def masked_mean(values: Tensor, labels: Tensor) -> Tensor:
    known = labels != targets.UNKNOWN
    return (values * known).sum() / known.sum().clamp(min=1)


def agreement(table: Tensor, labels: Tensor) -> Tensor:
    return table[labels.long().clamp(max=len(table) - 1)]


def surprise(log_odds: Tensor, chances: Tensor) -> Tensor:
    """The mean cross-entropy against probabilities packed in bytes, where they are known."""
    truth = (chances / targets.FULL).clamp(max=1)
    return masked_mean(
        functional.binary_cross_entropy_with_logits(log_odds, truth, reduction="none"), chances
    )


def losses_of(outputs: tuple[Tensor, Tensor], batch: Batch, tables: Batch) -> Batch:
    logits, losses = split_heads(outputs[0]) | {"events": outputs[1].float()}, {}
    for head, table in tables.items():
        log_p = logits[head].log_softmax(2)
        agreed = (log_p + agreement(table, batch[head]).clamp(min=MISLABELLED).log()).logsumexp(2)
        losses[head] = masked_mean(-(1 - SMOOTHING) * agreed - SMOOTHING * log_p.mean(2), batch[head])
    for head in ("boundary", "marks", "events"):
        losses[head] = surprise(logits[head], batch[head])
    return losses
