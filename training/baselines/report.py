"""How the proficiency report places native readers and learners whom the network has never heard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from training.baselines.common import assess, each, table
from training.data.corpus import clips
from training.data.tone_data import prompt_of
from training.models.proficiency_norms import Reading, read_by_natives
from tutor.study.reading import report

STANDINGS = {
    "native": "Within the native range",
    "close": "Close",
    "below": "Below",
    "partial": "Part only",
    "too_short": "Too short",
}


def tables(corpus: Path, work: Path) -> dict[str, str]:
    learners = [clip for clip in clips(corpus, "dev", "learners") if clip.row["path"].startswith("ompal")]
    trials = [(clip.load(), prompt_of(clip)) for clip in learners]
    by_speaker = defaultdict(list)
    for clip, (_, prompt), assessment in zip(learners, trials, each(assess, trials, "Learners"), strict=True):
        by_speaker[clip.row["speaker"]].append((assessment, prompt))
    groups = {
        "Native, dev sentences": read_by_natives(corpus, "dev"),
        "French learners": [*by_speaker.values()],
    }
    rows = [[name, *_row(readers)] for name, readers in groups.items()]
    return {"report": table(["Readers", "Median score", *STANDINGS.values()], rows)}


def _row(readers: Sequence[Sequence[Reading]]) -> list[object]:
    found = [each.proficiency for each in map(report, readers) if each]
    standings = Counter(each.standing for each in found)
    return [
        f"{np.median([each.overall.value for each in found]):.0f}",
        *(standings[key] for key in STANDINGS),
    ]
