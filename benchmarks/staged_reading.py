"""A reading of a built-in passage for screenshots, joined from a native voice's words and syllables."""

from pathlib import Path

import numpy as np

from training.data.corpus import clips
from tutor.acoustics.sound import RATE, Floats
from tutor.audio.voice_synthesis import trimmed
from tutor.mandarin.parse import parse

SLIPS = {"tian1": "dian1", "ping2": "bing2", "pu2": "bu2", "qi1": "ji1", "cao3": "cao4", "le5": ""}
"""Said in place of what the text has; "" is skipped."""


def staged_reading(corpus: Path, text: str) -> Floats:
    """A neutral tone outside a recorded word is said as a fourth."""
    recorded = {}
    for clip in clips(corpus, "train", "syllables", "words"):
        if clip.row["speaker"] == "yuetan" or clip.row["pinyin"] not in recorded:
            recorded[clip.row["pinyin"]] = clip
    todo, sounds = list(parse(text).syllables), []
    while todo:
        pair = " ".join(syllable.pinyin for syllable in todo[:2])
        count = 2 if pair in recorded and SLIPS.keys().isdisjoint(pair.split()) else 1
        name = (
            pair if count == 2 else SLIPS.get(todo[0].pinyin, f"{todo[0].base}{min(todo[0].spoken_tone, 4)}")
        )
        if name in recorded:
            sound = trimmed(recorded[name].load(), RATE // 100)
            sounds.append(np.pad(sound / np.abs(sound).max(), (0, RATE // 3 * bool(todo[count - 1].after))))
        del todo[:count]
    joined = np.pad(np.concatenate(sounds), RATE // 3)
    return 0.5 * joined + np.random.default_rng(0).normal(0, 3e-4, len(joined))
