"""A drill: things to say, in order."""

import re
from dataclasses import dataclass, replace

from tutor.mandarin import meanings
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt


@dataclass(frozen=True)
class Item:
    """Assignments store these as JSON, so a new field needs a default."""

    pinyin: str
    """In any spelling that `parse` reads. Lists give numbered tones, with spaces between syllables."""
    hanzi: str = ""
    meaning: str = ""
    speaker: str = ""
    """Who says this line of a dialogue."""
    lesson: str = ""
    guessed: bool = False
    """No person gave the pinyin. It is then only for show: every right reading of the characters passes."""
    given: tuple[int, ...] = ()
    """The syllables of a guessed item that a person did give, and that therefore decide."""

    @property
    def say(self) -> str:
        """The text of its prompt."""
        if not (self.guessed and self.hanzi):
            return f"{self.hanzi} {self.pinyin}".strip()
        if not self.given:
            return self.hanzi
        notes = {i: pinyin for i, pinyin in enumerate(self.pinyin.split()) if i in self.given}
        return parse(self.hanzi).written(notes)

    @property
    def prompt(self) -> Prompt:
        return parse(self.say)

    @property
    def title(self) -> str:
        """To name it by: "pà 怕"."""
        return f"{self.prompt.marked()} {self.hanzi}".strip()

    @property
    def gloss(self) -> str:
        """Its own meaning, or else the dictionary's; "" for what is not one word."""
        if self.meaning:
            return self.meaning
        prompt = self.prompt
        return meanings.meaning(prompt.hanzi, prompt.pinyin)

    def with_reading(self, index: int, pinyin: str) -> "Item":
        """With one syllable as a person chose it, in numbered pinyin. What was guessed of the rest stays so."""
        syllables = self.prompt.pinyin.split()
        syllables[index] = pinyin
        given = tuple(sorted({*self.given, index}))
        guessed = self.guessed and len(given) < len(syllables)
        return replace(self, pinyin=" ".join(syllables), guessed=guessed, given=given if guessed else ())


@dataclass(frozen=True)
class Drill:
    title: str
    items: tuple[Item, ...]

    @property
    def lessons(self) -> tuple[str, ...]:
        """The names of its lessons, in order; () for a list that has none."""
        return tuple(dict.fromkeys(item.lesson for item in self.items if item.lesson))

    @property
    def speakers(self) -> tuple[str, ...]:
        """Those who speak in it, in order; () for what is not a dialogue."""
        return tuple(dict.fromkeys(item.speaker for item in self.items if item.speaker))

    def lesson(self, name: str) -> "Drill":
        """One of its `lessons`, as a drill of its own."""
        return Drill(name, tuple(item for item in self.items if item.lesson == name))

    def find_lessons(self, query: str) -> tuple[str, ...]:
        """The lesson of just this name, or else those whose names hold it. "lesson 1" is not in "Lesson 12"."""
        wanted, names = query.strip().casefold(), self.lessons
        pattern = re.compile("(?<!\\d)" + re.escape(wanted) + "(?!\\d)" * wanted[-1:].isdigit())
        exact = tuple(name for name in names if name.casefold() == wanted)
        return exact or tuple(name for name in names if pattern.search(name.casefold()))
