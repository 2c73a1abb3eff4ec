"""Goodness of pronunciation as Yuan and Liberman compute it: forced alignment against a free phone loop."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.data.hmm import recipe
from training.data.hmm.features import PAD_FRAMES, Utterance
from training.data.hmm.kaldi import read_table, run, write_lines
from training.data.hmm.language import BOUNDARY, PHONES, UNIT_IDS
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import FINALS, INITIALS


class SyllableGop(NamedTuple):
    """None for a part that the syllable, or the model, does not have."""

    initial: float | None
    final: float
    within: float | None
    across: float | None
    final_start_s: float


def goodness(utterances: Sequence[Utterance], folder: Path) -> dict[str, list[SyllableGop]]:
    """By the name of each utterance that could be aligned, with the model that `train` left in `folder`."""
    shards = recipe.align(utterances, folder)
    segments, forced = shards.segments("full.mdl"), _likelihoods(shards)
    write_lines(folder / "any.txt", ["any", *(f"0 0 {UNIT_IDS[p]} {UNIT_IDS[p]}" for p in PHONES), "0", ""])
    run(folder, "compile-train-graphs-fsts full.tree full.mdl loop.fst ark:any.txt ark,scp:any.ark,any.scp")
    loop = read_table(folder / "any.scp")["any"]
    for job in shards.jobs:
        write_lines(
            folder / f"loops.{job}", (f"{name} {loop}" for name in read_table(folder / f"feats.{job}"))
        )
    shards.align("full.mdl", beam=6, graphs="scp:loops.JOB")
    free = _likelihoods(shards)
    return {name: list(_syllables(own, forced[name] - free[name])) for name, own in segments.items()}


def _likelihoods(shards: recipe.Shards) -> dict[str, Floats]:
    return {name: np.array(text.strip(" []").split(), float) for name, text in shards.table("likes").items()}


def _syllables(segments: Sequence[recipe.Segment], ratios: Floats) -> Iterator[SyllableGop]:
    # The loop's best path is best as a whole, and may lose to the forced one over a few frames.
    gops = [min(float(ratios[segment.start : segment.end].mean()), 0.0) for segment in segments]
    step = 2 if segments[1].unit == BOUNDARY else 1
    for final, segment in enumerate(segments):
        if segment.unit in FINALS:
            first = final - step * (segments[final - step].unit in INITIALS)
            joined = segments[first - step].unit in FINALS
            yield SyllableGop(
                gops[first] if first < final else None,
                gops[final],
                gops[final - 1] if step == 2 and first < final else None,
                gops[first - 1] if step == 2 and joined else None,
                (segment.start - (step - 1) - PAD_FRAMES) / 100,
            )
