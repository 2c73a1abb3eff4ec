"""The words for a step of a unit, for its check, and for mending a habit."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, zip_longest

from tutor.lists.items import Drill, Item
from tutor.study.course.standing import Standing
from tutor.study.course.units import CHECK, Unit, unit_for, units, written_sounds
from tutor.study.exercise import Exercise, Guide
from tutor.study.mastery import SoundStanding
from tutor.study.sounds import name_of, sounds_in
from tutor.study.tallies import FRESH_AFTER_DAYS

Guided = tuple[Item, Guide]

MENDING_ITEMS, SOUND_ITEMS = 6, 10
BACK_TO_SYLLABLES = 0.35
"""A sound that is right less often than this is drilled in minimal sets, and otherwise in words."""

STEP_HINTS = {
    "syllables": "Say each set side by side. Its words differ in little but the sound of this unit.",
    "words": "The same sounds, in everyday words.",
    "sentences": "Now in sentences. Listen first, then say each in one go.",
    "dialogue": "Answer the other speaker. Then you change parts.",
    CHECK: "New words, with one take each and no model first.",
}


def exercise_of(title: str, why: str, key: str, words: Iterable[Guided], *, test: bool = False) -> Exercise:
    """An item that comes twice keeps its first place."""
    guides: dict[Item, Guide] = {}
    for item, guide in words:
        guides.setdefault(item, guide)
    return Exercise(Drill(title, tuple(guides)), why, tuple(guides.values()), key, test)


def step_exercise(standing: Standing, unit: Unit, step: str) -> Exercise:
    title, words = f"{unit.title}, {step}", step_words(standing, unit, step, unit.goal)
    return exercise_of(title, STEP_HINTS[step], f"{unit.key}/{step}", words, test=step == CHECK)


def step_words(standing: Standing, unit: Unit, step: str, note: str) -> list[Guided]:
    items = _check_items(standing, unit) if step == CHECK else unit.steps[step]
    if step != "dialogue":
        return [(item, Guide(note + _reminder(item), syllable_with(item, unit.sounds))) for item in items]
    lines = [(line, Guide(note, cue=cue)) for line, cue in zip(items, (None, *items), strict=False)]
    return lines[1::2] + lines[::2]


def mending_words(standing: Standing, unit: Unit, habits: Sequence[SoundStanding]) -> list[Guided]:
    """`habits` are those that the unit puts right, the worst first."""
    sounds, worst = [habit.sound for habit in habits], habits[0]
    if unit.contrast and worst.accuracy < BACK_TO_SYLLABLES:
        sets = sorted(unit.contrast.sets, key=lambda words: max(_last_said(standing, w) for w in words))
        items = list(chain(*sets[: -(-MENDING_ITEMS // len(sets[0]))]))
        note = f"An easier step. {habit_text(worst)}."
    else:
        items, note = _new_words(standing, unit, sounds, MENDING_ITEMS), f"{habit_text(worst)}."
    return [(item, Guide(note, syllable_with(item, sounds))) for item in items]


def sound_exercise(standing: Standing, sound: str) -> Exercise:
    """New words for one sound that the learner has picked."""
    unit = unit_for(sound) or next(iter(units().values()))
    items = _new_words(standing, unit, [sound], SOUND_ITEMS)
    words = ((item, Guide(syllable=syllable_with(item, [sound]))) for item in items)
    return exercise_of(f"Words with {name_of(sound)}", "Those that you have not said lately.", "", words)


def habit_text(habit: SoundStanding) -> str:
    """Such as "Your p was right in 2 of its last 10 tries, and was heard as b"."""
    kind, right = habit.sound.partition(" ")[0], round(habit.accuracy * habit.tries)
    heard = name_of(f"{'tone' if kind == 'change' else kind.replace('inner', 'initial')} {habit.heard}")
    how = f"was right in {right} of its last {habit.tries} tries"
    return f"Your {name_of(habit.sound)} {how}" + f", and was heard as {heard}" * (
        bool(habit.heard) and kind != "erhua"
    )


def syllable_with(item: Item, sounds: Collection[str]) -> int | None:
    """The first that has one of these sounds. None where they are those of a whole word."""
    own = {sound for sound in sounds if not sound.startswith(("pair", "whole"))}
    return next((n for n, found in enumerate(sounds_in(item.prompt)) if own.intersection(found)), None)


def _reminder(item: Item) -> str:
    hidden = (s for s in item.prompt.syllables if s.final.startswith("v") and "v" not in s.base)
    return next((f" The u of {syllable.marked()} is ü." for syllable in hidden), "")


def _check_items(standing: Standing, unit: Unit) -> Sequence[Item]:
    """Its own words the first time. After that, other new ones for the sounds that are still in doubt."""
    own = unit.steps[CHECK]
    if not standing.done(unit, CHECK):
        return own
    return _new_words(standing, unit, standing.unmastered(unit) or unit.sounds, len(own))


def _new_words(standing: Standing, unit: Unit, sounds: Sequence[str], count: int) -> list[Item]:
    """For each sound in turn, the words that have rested longest, the unit's own before those of others."""

    def order(item: Item) -> tuple[int, bool, int]:
        last = _last_said(standing, item)
        return max(last, standing.today.toordinal() - FRESH_AFTER_DAYS), item not in own, last

    own = set(unit.items)
    choices = [sorted(_words_with(sound, unit), key=order)[:count] for sound in sounds]
    return list(dict.fromkeys(filter(None, chain(*zip_longest(*choices)))))[:count]


def _last_said(standing: Standing, item: Item) -> int:
    card = standing.cards.get(item.pinyin)
    return card.day if card else 0


@cache
def _words_with(sound: str, unit: Unit) -> list[Item]:
    """Other units lend theirs, but not those of their checks."""
    own = [item for item in unit.items if any(sound in found for found in sounds_in(item.prompt))]
    return list(dict.fromkeys([*own, *_words_by_sound().get(sound, ())]))


@cache
def _words_by_sound() -> dict[str, list[Item]]:
    found: dict[str, list[Item]] = {}
    for unit in units().values():
        for item in (*unit.steps.get("syllables", ()), *unit.steps["words"]):
            if not {"不", "一"}.intersection(item.hanzi):  # Their written tones are not the spoken ones.
                for sound in set(chain(*written_sounds(item))):
                    found.setdefault(sound, []).append(item)
        for item in unit.steps["sentences"]:  # A sentence is lent only to be judged as a whole.
            found.setdefault(written_sounds(item)[-1][-1], []).append(item)
    return found
