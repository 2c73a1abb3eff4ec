"""Rounds of "which did you hear?"."""

import random
from dataclasses import dataclass

from tutor.acoustics.sound import Floats
from tutor.audio.voice_synthesis import hum_tones
from tutor.lists.items import Item
from tutor.study.checked_voice import CheckedVoice
from tutor.study.drills import Contrast

QUESTIONS_A_ROUND = 12
"""Two, three or four choices then all come up equally often."""


@dataclass(frozen=True)
class Question:
    words: tuple[Item, ...]
    """One for each sound of the contrast."""
    sounds: tuple[Floats, ...]
    """Of each word, at 16 kHz."""
    answer: int
    hummed: bool


def make_round(contrast: Contrast, voice: CheckedVoice, rng: random.Random | None = None) -> list[Question]:
    """Empty if the voice lacks the recordings. Tones can do without, as hums.

    A set is used only if one native speaker said all of it. A redrawn syllable, or a word from the other
    speaker, could be told from its neighbours by the kind of sound alone.
    """
    rng = rng or random.Random()
    sets = []
    for words in contrast.sets:
        recordings = tuple(sound for word in words if (sound := voice.unaltered(word.pinyin)) is not None)
        if len(recordings) == len(words):
            sets.append((words, recordings))
    hummed = not sets and contrast.part == "tone"
    if hummed:
        hums = tuple(hum_tones(word.prompt) for word in contrast.sets[0])
        sets = [(words, hums) for words in contrast.sets]
    if not sets:
        return []
    answers = [n % len(contrast.sounds) for n in range(QUESTIONS_A_ROUND)]
    rng.shuffle(answers)
    rng.shuffle(sets)
    return [Question(*sets[n % len(sets)], answer, hummed) for n, answer in enumerate(answers)]
