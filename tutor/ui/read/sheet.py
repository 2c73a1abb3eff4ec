"""All that the view shows of one text. It is put together in the worker, since a text may be long."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import SKIPPED, Prompt
from tutor.scoring.assessment import ReadingEvent, SyllableResult
from tutor.study.reading import sound_name
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored

Highlight = Literal["", "right", "wrong", "unsaid"]

_MAX_WORD_LENGTH = 24
_OPENING = "“‘「『《〈（(【["


class Tile(NamedTuple):
    """A syllable, a word that is skipped, or a note on where the reading left the text."""

    text: str
    syllable: int
    """In the prompt; for a note or a skipped word, the syllable that it comes before."""
    event: ReadingEvent | None = None
    """Only a note has one."""
    above: str = ""
    """The pinyin to be spoken, or that of the other reading that was heard."""
    below: str = ""
    """The part that was wrong; or with no mark, the digits of the number that starts here."""
    mark: Highlight = ""
    tone: int = 0
    changed: bool = False
    """Its tone is not the dictionary's."""
    starts_word: bool = True
    before: str = ""
    """Opening quotation marks and brackets."""
    after: str = ""
    skipped: bool = False
    """It is not Chinese, and is not judged."""
    other_reading: bool = False

    @property
    def is_syllable(self) -> bool:
        return not (self.event or self.skipped)


@dataclass(frozen=True, eq=False)
class MarkedText:
    prompt: Prompt
    cells: tuple[Tile, ...]
    take: Scored | None


def mark_text(context: Context, prompt: Prompt, take: Scored | None = None) -> MarkedText:
    return MarkedText(prompt, tuple(_cells(context, prompt, take)), take)


def _cells(context: Context, prompt: Prompt, take: Scored | None) -> Iterator[Tile]:
    results = take.assessment.syllables if take else ()
    notes = defaultdict(list)
    for event in take.assessment.events if take else ():
        notes[event.index].append(Tile(_note(event), event.index, event))
    # The whole text at once, since a character's traditional form may depend on its word.
    converted = context.characters(prompt.hanzi)
    characters = iter(converted if len(converted) == len(prompt.hanzi) else prompt.hanzi)
    _, words, before = _split_gap(prompt.before, 0)
    yield from words
    for index, syllable in enumerate(prompt.syllables):
        after, words, opening = _split_gap(syllable.after, index + 1)
        yield from notes.pop(index, ())
        hanzi = "".join(islice(characters, len(syllable.hanzi)))
        other = other_reading(context, results[index]) if results else ""
        changed = syllable.spoken_tone != syllable.tone and not other
        digits = syllable.source if syllable.source and not syllable.erhua else ""
        mark, below = _verdict(results[index]) if results else ("", digits)
        yield Tile(
            hanzi or context.spelling(syllable),
            index,
            above=other or (context.spelling(syllable, spoken=True) if hanzi or changed else ""),
            below=below,
            mark=mark,
            tone=results[index].tone.expected if other else syllable.spoken_tone,
            changed=changed,
            starts_word=syllable.starts_word,
            before=before,
            after=after,
            other_reading=bool(other),
        )
        yield from words
        before = opening
    for last in notes.values():
        yield from last


def other_reading(context: Context, result: SyllableResult) -> str:
    """What it was heard and judged as, in the learner's spelling, if that is one of the prompt's variants."""
    return (
        " ".join(map(context.spelling, parse(result.read_as).syllables))
        if result.read_as and result.said
        else ""
    )


def _split_gap(gap: str, index: int) -> tuple[str, list[Tile], str]:
    """The punctuation that closes the syllable before, the skipped words, and what opens the next syllable."""
    if not gap:
        return "", [], ""
    marks = SKIPPED.split(gap)
    closing = [each.rstrip(_OPENING) for each in marks]
    opening = [each[len(closed) :] for each, closed in zip(marks, closing, strict=True)]
    tiles = []
    for i, run in enumerate(SKIPPED.findall(gap)):
        words = [w if len(w) <= _MAX_WORD_LENGTH else w[:_MAX_WORD_LENGTH] + "…" for w in run.split()]
        row = [Tile(word, index, skipped=True) for word in words]
        row[0] = row[0]._replace(before=opening[i], below="skipped")
        tiles += [*row[:-1], row[-1]._replace(after=closing[i + 1])]
    return closing[0], tiles, opening[-1]


def _verdict(result: SyllableResult) -> tuple[Highlight, str]:
    if not result.said or result.ok:
        return "right" if result.said else "unsaid", ""
    parts = (
        (result.initial.score, result.initial.ok, result.initial.expected or "start"),
        (result.final.score, result.final.ok, sound_name("final", result.final.expected)),
        (result.tone.score, result.tone.ok, "tone"),
    )
    return "wrong", min((score, name) for score, ok, name in parts if not ok)[1]


def _note(event: ReadingEvent) -> str:
    texts = {"paused": f"{event.end_s - event.start_s:.0f} s pause", "restarted": "started again"}
    return texts.get(event.kind, event.kind)
