"""The rows of a corpus folder, and their sound."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import soundfile

from tutor.acoustics.sound import Floats, mono, resample
from tutor.mandarin.syllables import SYLLABLES

MANDARIN = ("syllables", "words", "sentences")


@dataclass(frozen=True)
class Clip:
    corpus: Path
    folder: str
    row: Mapping[str, str]
    """The columns of its manifest row."""

    @property
    def key(self) -> str:
        """Its path from the corpus folder, which names it in alignments and caches."""
        return f"{self.folder}/{self.row['path']}"

    def load(self) -> Floats:
        """Mono samples at 16 kHz."""
        samples, rate = soundfile.read(self.corpus / self.key, dtype="float32")
        return resample(mono(samples), rate)


def clips(corpus: Path, split: Literal["train", "dev"], *folders: str) -> list[Clip]:
    """One split of these folders. Weights are fitted to "train" alone."""
    found = []
    for folder in folders:
        with (corpus / folder / "manifest.tsv").open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            found += [Clip(corpus, folder, row) for row in rows if row["split"] == split]
    return found


def plain(syllable: str) -> str:
    """A numbered syllable without its tone, or the r of erhua."""
    return syllable[:-1] if syllable[:-1] in SYLLABLES else syllable[:-2]
