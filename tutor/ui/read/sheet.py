"""All that the view shows of one text. It is put together in the worker, since a text may be long."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import ReadingEvent, SyllableResult
from tutor.study.reading import sound_name
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored

Highlight = Literal["", "right", "wrong", "unsaid"]

_OPENING = "“‘「『《〈（(【["


class Tile(NamedTuple):
    """A syllable, or a note on where the reading left the text."""

    text: str
    syllable: int
    """In the prompt; for a note, the syllable that it comes before."""
    event: ReadingEvent | None = None
    """Only a note has one."""
    above: str = ""
    """The pinyin to be spoken."""
    below: str = ""
    """The part that was wrong."""
    mark: Highlight = ""
    tone: int = 0
    changed: bool = False
    """Its tone is not the dictionary's."""
    starts_word: bool = True
    before: str = ""
    """Opening quotation marks and brackets."""
    after: str = ""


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
    before = ""
    for index, syllable in enumerate(prompt.syllables):
        after = syllable.after.rstrip(_OPENING)
        yield from notes.pop(index, ())
        hanzi, changed = (
            "".join(islice(characters, len(syllable.hanzi))),
            syllable.spoken_tone != syllable.tone,
        )
        mark, below = _verdict(results[index]) if results else ("", "")
        yield Tile(
            hanzi or context.spelling(syllable),
            index,
            above=context.spelling(syllable, spoken=True) if hanzi or changed else "",
            below=below,
            mark=mark,
            tone=syllable.spoken_tone,
            changed=changed,
            starts_word=syllable.starts_word,
            before=before,
            after=after,
        )
        before = syllable.after[len(after) :]
    for last in notes.values():
        yield from last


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
