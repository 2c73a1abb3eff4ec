"""What the comparisons share: a cache for the baselines' side, the shipped side, and Markdown tables."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from training.data.caching import pickled
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.prompt import Prompt
from tutor.scoring.analysis import analyze
from tutor.scoring.assessment import Assessment
from tutor.scoring.batch import in_parallel

LEAD_S = 0.2
HISS = 5e-4
"""Against the peak, as in the acceptance check."""


def cached[T](work: Path, name: str, compute: Callable[[], T]) -> T:
    return pickled(work / "baselines" / f"{name}.pickle", compute)


def assess(trial: tuple[Floats, Prompt | str]) -> Assessment:
    """The shipped verdict on a clip as a microphone would give it, `LEAD_S` late: many start at the burst."""
    samples = np.pad(trial[0].astype(np.float32), round(LEAD_S * RATE))
    hiss = np.random.default_rng(0).normal(0, HISS, len(samples))
    return analyze(0.5 * (samples / np.abs(samples).max() + hiss), RATE, trial[1])


def each[T](function: Callable[[T], Assessment], trials: Sequence[T], name: str) -> list[Assessment]:
    return list(tqdm(in_parallel(function, trials), name, len(trials), unit="take", leave=False))


def percent(flags: Iterable[bool]) -> str:
    flags = list(flags)
    return f"{100 * np.mean(flags):.1f}" if flags else "–"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (header, rule, *rows))
