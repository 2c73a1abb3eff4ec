"""Measure how native readers do in the proficiency report. Run it after any change to the models.

Pace, and which sounds are harder than others, come from `train` readers. But the network has learned their
very sentences, and most other natives would fall below their scores. So each area's level and spread are
settings chosen on `dev` readers.

python -m training.models.proficiency_norms CORPUS
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from tqdm import tqdm

from training.data.corpus import Clip, clips
from training.data.tone_data import prompt_of
from training.models.checksums import write_checksums
from tutor.acoustics.sound import RATE
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import FINALS, INITIALS
from tutor.resources import MODELS
from tutor.scoring.analysis import analyze
from tutor.scoring.assessment import Assessment
from tutor.scoring.batch import in_parallel
from tutor.scoring.report.proficiency import (
    AREAS,
    NORMS_FILE,
    Area,
    Norms,
    Token,
    area_value,
    fluency,
    paper_weights,
    tokens,
)

READERS, SENTENCES_EACH = 70, 5
PRIOR_TOKENS = 20
"""A unit's figure starts from its area's, which counts as this many tokens: some finals are rare."""
UNITS: dict[Area, tuple[str, ...]] = {
    "sounds": INITIALS[1:] + FINALS,
    "boundaries": ("within", "across"),
    "tones": tuple(f"tone {tone}" for tone in range(1, 6)),
}

Reading = tuple[Assessment, Prompt]
Spoken = Sequence[Sequence[Token]]
"""The tokens of each reader."""


def measure_proficiency_norms(corpus: Path, models: Path) -> None:
    """Write the norms to `models`. The scores come from the models that the package itself holds."""
    norms = _norms(read_by_natives(corpus, "train"), read_by_natives(corpus, "dev"))
    (models / NORMS_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(norms)) + b"\n")


def read_by_natives(corpus: Path, split: Literal["train", "dev"]) -> list[list[Reading]]:
    """For each of some readers, a few of their sentences, scored."""
    by_speaker = defaultdict(list)
    for clip in clips(corpus, split, "sentences"):
        by_speaker[clip.row["speaker"]].append(clip)
    fluent = [own for own in by_speaker.values() if len(own) >= 3]
    chosen = random.Random(0).sample(fluent, min(READERS, len(fluent)))
    sentences = [clip for own in chosen for clip in own[:SENTENCES_EACH]]
    readers = defaultdict(list)
    scored = tqdm(in_parallel(_read, sentences), "Native readings", len(sentences), unit="sentence")
    for clip, reading in zip(sentences, scored, strict=True):
        if reading[0].syllables:
            readers[clip.row["speaker"]].append(reading)
    return list(readers.values())


def _read(clip: Clip) -> Reading:
    prompt = prompt_of(clip)
    return analyze(clip.load(), RATE, prompt), prompt


def _norms(readers: Sequence[Sequence[Reading]], new_readers: Sequence[Sequence[Reading]]) -> Norms:
    known, new = (
        [[token for assessment, _ in readings for token in tokens(assessment)] for readings in group]
        for group in (readers, new_readers)
    )
    shortfalls = _by_unit(known, new, lambda token: 1 - token.goodness)
    goodness = {unit: round(1 - shortfall, 4) for unit, shortfall in shortfalls.items()}
    spreads = {area: _spreads(new, area, goodness) for area in AREAS}
    paces = [[pace for reading in readings if (pace := fluency(*reading))] for readings in readers]
    rates = [np.mean([pace.syllables_per_s for pace in own]) for own in paces if own]
    pauses = [np.mean([pace.pauses_per_100 for pace in own]) for own in paces if own]
    return Norms(
        goodness,
        wrong=_by_unit(known, new, lambda token: not token.ok),
        between_readers={area: between for area, (between, _) in spreads.items()},
        within_reader={area: within for area, (_, within) in spreads.items()},
        syllables_per_s=(round(float(np.percentile(rates, 5)), 2), round(float(np.percentile(rates, 95)), 2)),
        pauses_per_100=round(float(np.percentile(pauses, 90)), 1),
    )


def _by_unit(known: Spoken, new: Spoken, fault: Callable[[Token], float]) -> dict[str, float]:
    """The mean fault in each unit among the known readers, raised to the level of the median new reader."""
    faults = defaultdict(list)
    for token in chain(*known):
        faults[token.unit].append(fault(token))
    means = {}
    for area, units in UNITS.items():
        overall = np.mean([each for unit in units for each in faults[unit]])
        typical = np.median([np.mean([fault(t) for t in reader if t.area == area]) for reader in new])
        for unit in units:
            own = (sum(faults[unit]) + PRIOR_TOKENS * overall) / (len(faults[unit]) + PRIOR_TOKENS)
            means[unit] = round(float(np.clip(own + typical - overall, 0, 1)), 4)
    return means


def _spreads(spoken: Spoken, area: Area, goodness: dict[str, float]) -> tuple[float, float]:
    """Between readers, less what luck alone would give, and within one; both about each unit's own mean."""
    weights, means, variances, luck = paper_weights(), [], [], []
    for reader in spoken:
        own = [t._replace(goodness=t.goodness - goodness[t.unit]) for t in reader if t.area == area]
        if len(own) > 1:
            shares = np.array([weights.of(token.unit) for token in own])
            means.append(area_value(own, weights))
            variances.append(np.var([token.goodness for token in own], ddof=1))
            luck.append(variances[-1] * np.square(shares).sum() / shares.sum() ** 2)
    # From the quartiles: a few readers have microphones or accents that are no standard for a learner.
    spread = np.ptp(np.percentile(means, [25, 75])) / 1.349
    between = max(spread**2 - np.mean(luck), 0)
    return round(float(between) ** 0.5, 4), round(float(np.mean(variances)) ** 0.5, 4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    measure_proficiency_norms(parser.parse_args().corpus, MODELS)
    write_checksums()
