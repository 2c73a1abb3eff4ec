"""Yuan and Liberman's GMM-HMM, trained with Kaldi from audio and pinyin alone, to label the corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from training.data.corpus import MANDARIN, clips
from training.data.hmm import recipe
from training.data.hmm.features import PAD_FRAMES, Utterance, extract
from training.data.hmm.kaldi import write_lines
from training.data.hmm.language import BOUNDARY, SILENCE

Phone = tuple[str, int, int]
"""An initial or final, with its first 10 ms frame and the one after its last."""

ALIGNMENTS = {"train": "alignments.tsv", "dev": "alignments-dev.tsv", "erhua": "alignments-erhua.tsv"}
"""The `train` rows of erhua are aligned as plain syllables, so the GMM-HMM does not learn from them."""


def align_corpus(corpus: Path, work: Path) -> Path:
    """Train on the `train` rows, align both splits, and return the file of the `train` rows' alignments.

    A run that was stopped goes on from its last finished stage. A clip that cannot be aligned has no row.
    """
    folder = work / "hmm" / "boundaries"
    for split, name in ALIGNMENTS.items():
        path = work / name
        if not path.exists():
            recipe.train(utterances(corpus, work, "train"), folder)
            spoken = utterances(corpus, work, split)
            aligned = recipe.align(spoken, folder).segments("full.mdl")
            write_lines(path.with_suffix(".part"), ["path\tphones", *_rows(spoken, aligned)])
            path.with_suffix(".part").rename(path)
    return work / ALIGNMENTS["train"]


def utterances(corpus: Path, work: Path, split: Literal["train", "dev", "erhua"]) -> list[Utterance]:
    (work / "hmm").mkdir(parents=True, exist_ok=True)
    chosen = clips(corpus, "train", "erhua") if split == "erhua" else clips(corpus, split, *MANDARIN)
    return extract(chosen, work / "hmm", split)


def clip_phones(segments: Sequence[recipe.Segment], padded_frames: int) -> list[Phone]:
    """Times in the clip as it is on disk. A boundary's frame goes to the phone that follows it."""
    kept = [(i, s) for i, s in enumerate(segments) if s.unit not in (SILENCE, BOUNDARY)]
    last = padded_frames - 2 * PAD_FRAMES
    phones = []
    for place, (index, segment) in enumerate(kept):
        # Even a phone that was put wholly in the padding keeps a frame of the clip.
        room = last - (len(kept) - 1 - place)
        start = segment.start - (segments[index - 1].unit == BOUNDARY) - PAD_FRAMES
        start = min(max(start, phones[-1][2] if phones else 0), room - 1)
        phones.append((segment.unit, start, min(max(segment.end - PAD_FRAMES, start + 1), room)))
    return phones


def _rows(spoken: Sequence[Utterance], aligned: dict[str, list[recipe.Segment]]) -> Iterator[str]:
    for utterance in spoken:
        if utterance.name in aligned:
            phones = clip_phones(aligned[utterance.name], utterance.frames)
            yield f"{utterance.clip.key}\t" + " ".join(f"{p}:{start}:{end}" for p, start, end in phones)


def read_alignments(path: Path) -> dict[str, list[Phone]]:
    """The phones of each clip, by `Clip.key`."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:])
    return {
        key: [(p, int(start), int(end)) for p, start, end in (entry.split(":") for entry in phones.split())]
        for key, phones in rows
    }
