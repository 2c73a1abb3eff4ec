"""Rounds of "which did you hear?", on syllables, tone pairs and words, in several voices."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import tutor
from tutor.acoustics.sound import RATE, Floats, resample
from tutor.audio.voice import word_name
from tutor.audio.voice_synthesis import hum_tones, join_syllables
from tutor.lists.items import Drill, Item
from tutor.resources import asset_table
from tutor.study.checked_voice import CheckedVoice
from tutor.study.course.units import Unit, read_sets, units

QUESTIONS_A_ROUND = 12
"""Two, three or four choices then all come up equally often."""
MOST_CHOICES = 4
GOOD_ROUND = 0.8
SETS_A_ROUND = 6
"""Each recording is checked before it is used, and more would make the learner wait."""
PITCHES = {"": 1.0, ", made deeper": 0.88, ", made higher": 1.13}
"""Played slower or faster, a recording sounds like a larger or smaller person. An ear that has heard only one
voice learns that voice, and not the sound."""
HUM = "Hummed, until you get the native voice"


@dataclass(frozen=True)
class Topic:
    key: str
    """Histories store it."""
    title: str
    hint: str
    sets: tuple[tuple[Item, ...], ...]
    """Words to tell apart. A set of one word asks which tones it has."""
    sounds: tuple[str, ...] = ()
    """A name for each place in a set, where the places have a meaning."""
    tonal: bool = False
    """Whether a hum is enough to tell its words apart."""

    @property
    def drill(self) -> Drill:
        return Drill(self.title, tuple(word for words in self.sets for word in words))


@dataclass(frozen=True)
class Question:
    words: tuple[Item, ...]
    """The choices."""
    answer: int
    sound: Floats
    """At 16 kHz."""
    voice: str
    sounds: tuple[Floats, ...] = ()
    """Of every choice, in the same voice. Empty where the other choices are no real words."""
    word: Item | None = None
    """The word that was played, where the choices give only its tones."""


Rendering = tuple[str, tuple[Floats, ...]]
"""A voice's name, and each word of a set in it."""


@cache
def topics() -> dict[str, Topic]:
    """By key, in the order of the course."""
    found = [topic for unit in units().values() if (topic := topic_of(unit))]
    pairs = tuple(words for topic in found if not topic.sounds for words in topic.sets)
    found.append(Topic("tone pairs", "All tone pairs", "Any of the twenty tunes.", pairs, tonal=True))
    for key, table in asset_table("listening").items():
        sets = read_sets(table["sets"])
        found.append(Topic(key, table["title"], table["hint"], sets, tonal=table["tonal"]))
    return {topic.key: topic for topic in found}


def topic_of(unit: Unit) -> Topic | None:
    if contrast := unit.contrast:
        tonal = contrast.part == "tone"
        return Topic(contrast.key, contrast.title, contrast.hint, contrast.sets, contrast.sounds, tonal)
    if not unit.sounds[0].startswith("pair"):
        return None
    firsts = {sound[-3] for sound in unit.sounds}
    title = f"Tone {firsts.pop()} + any tone" if len(firsts) == 1 else "Any tone + neutral"
    words = tuple((word,) for word in unit.steps["words"])
    return Topic(unit.key, title, "Which two tones does the word have?", words, tonal=True)


def heard_items() -> list[Item]:
    """Every word that a round may play."""
    return list(dict.fromkeys(word for topic in topics().values() for word in topic.drill.items))


def make_round(topic: Topic, voice: CheckedVoice, rng: random.Random | None = None) -> list[Question]:
    """Empty if the voice lacks the recordings. Tones can do without, as hums."""
    rng = rng or random.Random()
    sets = rng.sample(topic.sets, len(topic.sets))
    wanted = QUESTIONS_A_ROUND if len(sets[0]) == 1 else SETS_A_ROUND
    spoken = ((words, each) for words in sets for each in _renderings(words, voice))
    found = list(islice(spoken, wanted))
    if not found and topic.tonal:
        found = [(words, (HUM, tuple(hum_tones(word.prompt) for word in words))) for words in sets[:wanted]]
    pitches = rng.sample([*PITCHES.items()] * (QUESTIONS_A_ROUND // len(PITCHES)), QUESTIONS_A_ROUND)
    questions = []
    # Each set is asked about in several turns running, so that all its words come up.
    for turn in range(QUESTIONS_A_ROUND * bool(found)):
        words, (name, sounds) = found[turn * len(found) // QUESTIONS_A_ROUND]
        change, speed = pitches[turn]
        played = tuple(resample(sound, round(RATE * speed)) for sound in sounds)
        name += change * (name != HUM)
        if len(words) > 1:
            questions.append(Question(words, turn % len(words), played[turn % len(words)], name, played))
        else:
            choices, answer = _tunes(words[0], topic, rng)
            questions.append(Question(choices, answer, played[0], name, word=words[0]))
    return rng.sample(questions, len(questions))


def _renderings(words: tuple[Item, ...], voice: CheckedVoice) -> list[Rendering]:
    """Only voices that have the whole set: a word in another voice could be told by that alone."""
    syllables = [voice.unaltered(word.pinyin) for word in words] if " " not in words[0].pinyin else [None]
    found = _whole("The first speaker", syllables)
    found += _whole("The second speaker", [_recorded_word(word, voice) for word in words])
    if found or " " not in words[0].pinyin:
        return found
    joined = [join_syllables(word.prompt, voice.unaltered) for word in words]
    return _whole("Joined from the first speaker's syllables", joined)


def _whole(name: str, sounds: Sequence[Floats | None]) -> list[Rendering]:
    present = tuple(sound for sound in sounds if sound is not None)
    return [(name, present)] if len(present) == len(sounds) else []


def _recorded_word(word: Item, voice: CheckedVoice) -> Floats | None:
    """Files go by characters alone, so one may hold another reading."""
    name = word_name(word.prompt)
    sound = voice.recording(name) if name else None
    return sound if sound is not None and tutor.analyze(sound, RATE, word.prompt).ok else None


def _tunes(word: Item, topic: Topic, rng: random.Random) -> tuple[tuple[Item, ...], int]:
    """The word's syllables with its own tones and with others of the topic, and which are its own."""
    own = _tones(word)
    # 3 + 3 is said as 2 + 3, so only one of them can be offered.
    by_sound = {tones.replace("33", "23"): tones for tones in (_tones(each) for (each,) in topic.sets)}
    del by_sound[own.replace("33", "23")]
    offered = sorted([own, *rng.sample(sorted(by_sound.values()), MOST_CHOICES - 1)])
    first, second = (syllable[:-1] for syllable in word.pinyin.split())
    choices = (
        Item(f"{first}{a} {second}{b}", meaning=f"{a} + {b.replace('5', 'neutral')}")
        for a, b in map(list, offered)
    )
    return tuple(choices), offered.index(own)


def _tones(word: Item) -> str:
    return "".join(syllable[-1] for syllable in word.pinyin.split())
