"""A drill: things to say, in order."""

from dataclasses import dataclass

from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt


@dataclass(frozen=True)
class Item:
    pinyin: str
    """In any spelling that `parse` reads. Lists give numbered tones, with spaces between syllables."""
    hanzi: str = ""
    meaning: str = ""

    @property
    def say(self) -> str:
        """The text of its prompt."""
        return f"{self.hanzi} {self.pinyin}".strip()

    @property
    def prompt(self) -> Prompt:
        return parse(self.say)

    @property
    def title(self) -> str:
        """To name it by: "pà 怕"."""
        return f"{self.prompt.marked()} {self.hanzi}".strip()


@dataclass(frozen=True)
class Drill:
    title: str
    items: tuple[Item, ...]
