"""The corpus's dev voices as takes, and tables of figures in Markdown."""

import argparse
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from training.data.corpus import Clip, clips
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import SYLLABLES, TWINS

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "corpus"
PAD = RATE * 3 // 10


def limit(description: str | None, default: int) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--limit", type=int, default=default, help="clips for each figure (default %(default)s)"
    )
    return parser.parse_args().limit


def sample(folder: str, count: int, initials: Iterable[str] | None = None) -> list[Clip]:
    found = clips(CORPUS, "dev", folder)
    if initials is not None:
        found = [clip for clip in found if initial_of(clip) in set(initials)]
    return random.Random(0).sample(found, min(count, len(found)))


def initial_of(clip: Clip) -> str:
    return SYLLABLES[clip.row["pinyin"].split()[0][:-1]][0]


def twin_of(pinyin: str) -> str:
    """A numbered syllable with the other aspiration, whether or not Mandarin has it."""
    initial = SYLLABLES[pinyin[:-1]][0]
    return pinyin.replace(initial, TWINS[initial], 1)


def as_take(samples: Floats) -> Floats:
    """With some time around it and a little hiss, as a good microphone would give it."""
    fade = np.sin(
        np.pi / 2 * (np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1]) / 64).clip(max=1)
    )
    padded = np.pad(
        (samples - samples.mean()) * fade**2 / np.abs(samples).max() / 2, PAD
    )  # A step would click.
    return (padded + np.random.default_rng(0).normal(0, 2.5e-4, len(padded))).astype(np.float32)


def percent(outcomes: Sequence[object]) -> str:
    return f"{100 * np.mean(outcomes):.1f}" if len(outcomes) else "–"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
