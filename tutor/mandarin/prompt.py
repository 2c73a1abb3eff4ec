"""What the learner is asked to say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tutor.mandarin.syllables import NEUTRAL, SYLLABLES, with_mark

_PUNCTUATION = (
    r"\s!\"'(),\-./:;?\[\]_{|}~¡«·»¿\u2010-\u2027\u2039\u203a\u2e3a\u3001-\u3003\u3008-\u3011\u3014-\u301f"
    r"\u30fb\ufe10-\ufe19\ufe30-\ufe5e！＂＇（），－．／：；？［］＿｛-･"
)
SKIPPED = re.compile(f"(?:[^{_PUNCTUATION}]|(?<=\\w)[ '’.-](?=[^\\W_]))+")
"""Finds, in `Prompt.before` and `Syllable.after`, what is not punctuation and yet has no Mandarin reading."""


@dataclass(frozen=True)
class Syllable:
    """One syllable of a prompt."""

    base: str
    """A key of `SYLLABLES`, without the r of erhua."""
    tone: int
    """The dictionary tone; 5 is neutral."""
    spoken_tone: int
    """The tone to be spoken, after sandhi."""
    other_tones: tuple[int, ...] = ()
    """Further tones that are right here: another grouping of third tones, or an optional neutral tone."""
    sandhi: str = ""
    """Why it is not said as on its own: "third", "half_third", "yi", "bu", or "" if it is."""
    erhua: bool = False
    hanzi: str = ""
    """Its characters as the prompt wrote them (two for erhua), or "" for pinyin alone."""
    starts_word: bool = True
    after: str = ""
    """The punctuation, line breaks and skipped words that follow it in the prompt."""
    other_readings: tuple[str, ...] = ()
    """Where the reading is a guess that may well be wrong: how else the character may be read here."""
    given: bool = False
    """The prompt had pinyin for it beside its character."""
    source: str | None = None
    """What the prompt wrote, where that is not `hanzi`: "20" for the first syllable of 二十, and "" for the rest."""

    @property
    def initial(self) -> str:
        return SYLLABLES[self.base][0]

    @property
    def final(self) -> str:
        return SYLLABLES[self.base][1]

    @property
    def pinyin(self) -> str:
        """With the dictionary tone as a number: "nar3"."""
        return f"{self.base}{'r' * self.erhua}{self.tone}"

    def marked(self, *, spoken: bool = False) -> str:
        """With the dictionary tone, or the tone to be spoken, as a mark: "nǎr"."""
        return with_mark(self.base, self.spoken_tone if spoken else self.tone) + "r" * self.erhua


@dataclass(frozen=True)
class Variant:
    """Another right way to read some syllables of a prompt: shuí for shéi, or liǎng qiān for èr líng líng líng."""

    start: int
    end: int
    """The syllables that it stands in for; exclusive."""
    syllables: tuple[Syllable, ...]
    """One or more, with the tones to be spoken where they stand."""


@dataclass(frozen=True)
class Prompt:
    """A syllable, a word or a passage."""

    text: str
    """As it was typed. Parsing it again gives the same prompt."""
    syllables: tuple[Syllable, ...]
    variants: tuple[Variant, ...] = ()
    """Readings with other sounds that are right too. Any two cover the same syllables, or none in common."""
    before: str = ""
    """The punctuation and skipped words before its first syllable."""

    @property
    def skipped(self) -> tuple[str, ...]:
        """What it holds that is not judged, such as names in Latin letters."""
        gaps = (self.before, *(syllable.after for syllable in self.syllables))
        return tuple(word for gap in gaps if gap for word in SKIPPED.findall(gap))

    def written(self, notes: Mapping[int, str] | None = None) -> str:
        """Its characters, digits and punctuation, with `notes` of pinyin in brackets after those syllables."""
        parts = [self.before]
        for i, syllable in enumerate(self.syllables):
            noted = notes and i in notes and syllable.source is None
            parts.append(syllable.hanzi if syllable.source is None else syllable.source)
            parts.append(f"({notes[i]}){syllable.after}" if notes and noted else syllable.after)
        return "".join(parts)

    @property
    def pinyin(self) -> str:
        return " ".join(syllable.pinyin for syllable in self.syllables)

    @property
    def hanzi(self) -> str:
        return "".join(syllable.hanzi for syllable in self.syllables)

    def marked(self, *, spoken: bool = False) -> str:
        """As a textbook prints it, in words, without punctuation or capitals: "xī'ān hěn dà"."""
        text = ""
        for syllable in self.syllables:
            gap = " " if syllable.starts_word else "'" * (syllable.base[0] in "aeo")
            text += gap + syllable.marked(spoken=spoken)
        return text.lstrip(" '")

    def shape(self, index: int) -> str:
        """The form that a syllable's tone takes where it stands: "1", "2", "3", "3low", "4", "5high" or "5low"."""
        syllable = self.syllables[index]
        if syllable.spoken_tone == NEUTRAL:
            return "5high" if index and self.syllables[index - 1].spoken_tone == 3 else "5low"
        runs_on = index + 1 < len(self.syllables) and not syllable.after.strip()
        return "3low" if syllable.spoken_tone == 3 and runs_on else str(syllable.spoken_tone)
