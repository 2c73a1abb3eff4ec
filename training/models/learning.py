"""The training loop that both networks share: a schedule, a running average of the weights, and checkpoints."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from tutor.saving import replacing

WARM_UP_STEPS, CHECKPOINT_S, REPORTS = 100, 60, 12


@dataclass(frozen=True)
class Schedule:
    steps: int
    minutes: float = math.inf
    """Hurries the schedule to end in this time, at the price of a result that depends on the machine."""


def learn(
    network: nn.Module,
    peak_rate: Callable[[str], float],
    losses_from: Callable[[int], Iterator[Tensor]],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[nn.Module], str],
) -> nn.Module:
    """Returns the average of the latest weights, and goes on from `checkpoint` if it is there.

    `peak_rate` gives each parameter's learning rate by its name, and 0 freezes it. `losses_from(step)` yields the loss
    of each step from that one on.
    """
    groups = defaultdict(list)
    for name, parameter in network.named_parameters():
        parameter.requires_grad_(peak_rate(name) > 0)
        if parameter.requires_grad:
            groups[peak_rate(name), 0.03 * (parameter.ndim > 1)].append(parameter)
    optimizer = torch.optim.AdamW(
        [{"params": each, "peak": peak, "weight_decay": decay} for (peak, decay), each in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
    parts = {"network": network, "average": average, "optimizer": optimizer}
    step, progress = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu")
        step, progress = saved.pop("step"), saved.pop("progress")
        for name, state in saved.items():
            parts[name].load_state_dict(state)
    losses, saved_at = losses_from(step), time.monotonic()
    started = saved_at - (progress * schedule.minutes * 60 if 0 < schedule.minutes < math.inf else 0)
    with tqdm(desc=f"Training {checkpoint.stem}", total=100, unit="%", mininterval=60) as bar:
        while progress < 1:
            optimizer.zero_grad()
            (loss := next(losses)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min((step + 1) / WARM_UP_STEPS, 1, 0.01 + 1.3 * (1 - progress))
            optimizer.step()
            step, before = step + 1, progress
            progress = max(step / schedule.steps, (time.monotonic() - started) / (schedule.minutes * 60))
            if step % 8 == 0 or progress >= 1:
                average.update_parameters(network)
            bar.update(min(int(100 * progress), 100) - bar.n)
            if int(progress * REPORTS) > int(before * REPORTS):
                with torch.no_grad():
                    bar.write(f"step {step}: loss {loss.item():.3f} | dev: {report(average.module.eval())}")
            if time.monotonic() > saved_at + CHECKPOINT_S or progress >= 1:
                # The last checkpoint holds only the result, which is small enough to take to another machine.
                state = {name: parts[name].state_dict() for name in (parts if progress < 1 else ["average"])}
                with replacing(checkpoint) as file:
                    torch.save(state | {"step": step, "progress": progress}, file)
                saved_at = time.monotonic()
    return average.module.cpu().eval()
