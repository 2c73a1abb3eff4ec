"""The corpus as the tone models see it: pitch, syllable spans and the tones that were spoken."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from tqdm import tqdm

from training.data.caching import pickled
from training.data.corpus import MANDARIN, Clip, clips
from training.data.hmm import ALIGNMENTS, Phone, read_alignments
from tutor.acoustics.cochleagram import frame_power
from tutor.acoustics.pitch import Pitch, track_pitch
from tutor.acoustics.sound import Floats
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.scoring.evidence.tone_gmms import Spans


@dataclass(frozen=True)
class Spoken:
    clip: Clip
    prompt: Prompt
    pitch: Pitch
    power: Floats
    spans: Spans

    @property
    def tones(self) -> list[int]:
        """After sandhi; 0 where more than one tone is right, so that the label is not known."""
        return [0 if syllable.other_tones else syllable.spoken_tone for syllable in self.prompt.syllables]


def prompt_of(clip: Clip) -> Prompt:
    """With the characters where they agree with the pinyin, since 一 and 不 need them."""
    pinyin = parse(clip.row["pinyin"])
    try:
        both = parse(f"{clip.row.get('hanzi', '')} {clip.row['pinyin']}")
    except TutorError:
        return pinyin
    return both if len(both.syllables) == len(pinyin.syllables) > 1 else pinyin


def spans_of(prompt: Prompt, phones: Sequence[Phone]) -> Spans:
    last = np.cumsum([1 + bool(syllable.initial) for syllable in prompt.syllables]) - 1
    starts, ends = np.array([phone[1:] for phone in phones]).T
    first = np.r_[0, last[:-1] + 1]
    return Spans.from_frames(starts[first], starts[last], ends[last])


def _tracks(samples: Floats) -> tuple[Pitch, Floats]:
    return track_pitch(samples), frame_power(samples)


def spoken_clips(corpus: Path, work: Path, split: Literal["train", "dev"]) -> list[Spoken]:
    """Every aligned clip of the split. The pitch is tracked once, and kept in `work`."""
    alignments = read_alignments(work / ALIGNMENTS[split])
    aligned = [clip for clip in clips(corpus, split, *MANDARIN) if clip.key in alignments]
    tracks = pickled(
        work / f"pitch-{split}.pickle",
        lambda: {clip.key: _tracks(clip.load()) for clip in tqdm(aligned, "Pitch", unit="clip")},
    )
    return [
        Spoken(clip, prompt := prompt_of(clip), *tracks[clip.key], spans_of(prompt, alignments[clip.key]))
        for clip in aligned
    ]
