"""The rows of a list while a teacher edits it. A row may be wrong, and says so."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from tutor.classroom.assignments import (
    MAX_TITLE_LENGTH,
    Assignment,
    Cue,
    check_items,
    earlier_version,
    new_id,
    read_assignment,
    read_models,
    same_items,
    write_assignment,
)
from tutor.errors import TutorError
from tutor.lists.cells import item_of
from tutor.lists.doubts import doubt_about, doubts
from tutor.lists.items import Drill, Item
from tutor.lists.reader import ReadList, Remark, read_item


@dataclass(frozen=True)
class DraftRow:
    item: Item
    """With an `error`, its cells as they were typed."""
    error: str = ""
    doubt: str = ""
    model: bytes | None = None
    """The teacher's own recording, as FLAC."""

    @property
    def pinyin(self) -> str:
        """As it is shown and edited: with marks, unless they would hide a pause or a changed 不."""
        if self.error:
            return self.item.pinyin
        prompt = self.item.prompt
        return prompt.marked() if prompt.pinyin == self.item.pinyin else self.item.pinyin

    def with_hanzi(self, hanzi: str) -> "DraftRow":
        """The pinyin is filled in afresh, unless a person gave it and it fits the new characters."""
        kept = self._read(hanzi, "" if self.item.guessed and hanzi else self.item.pinyin)
        return self._read(hanzi, "") if hanzi and self.item.hanzi and (kept.error or kept.doubt) else kept

    def with_pinyin(self, pinyin: str) -> "DraftRow":
        return self._read(self.item.hanzi, pinyin)

    def with_meaning(self, meaning: str) -> "DraftRow":
        return replace(self, item=replace(self.item, meaning=" ".join(meaning.split())))

    def with_speaker(self, speaker: str) -> "DraftRow":
        return replace(self, item=replace(self.item, speaker=" ".join(speaker.split())))

    def choices(self) -> dict[str, "DraftRow"]:
        """The row for each way to read its first doubtful character. The rest stays as it is."""
        found = doubts(self.item.prompt) if self.doubt and not self.error else ()
        choices = {}
        for doubt in found[:1]:
            for reading in doubt.readings:
                item = self.item.with_reading(doubt.syllable, reading)
                left = (each.text for each in doubts(item.prompt) if each.syllable > doubt.syllable)
                name = Item(reading).prompt.marked()
                choices[f"{doubt.hanzi} {name}"] = replace(
                    self, item=item, doubt=" ".join(dict.fromkeys(left))
                )
        return choices

    def _read(self, hanzi: str, pinyin: str) -> "DraftRow":
        try:
            prompt = read_item(hanzi, pinyin)
        except TutorError as error:
            typed = replace(self.item, pinyin=pinyin.strip(), hanzi=hanzi.strip(), guessed=False, given=())
            return DraftRow(typed, str(error), model=self.model)
        item = replace(item_of(prompt, self.item.meaning), speaker=self.item.speaker, lesson=self.item.lesson)
        stale = self.model and item.pinyin != self.item.pinyin
        doubt = doubt_about(prompt) or (
            "Your recording was made before this change: listen to it." if stale else ""
        )
        return DraftRow(item, doubt=doubt, model=self.model)


BLANK = DraftRow(Item(""), "It has no characters and no pinyin.")


def rows_of_list(found: ReadList) -> list[DraftRow]:
    """Bad rows keep their places, to be put right."""
    notes = {note.position: note.cause for note in found.notes if note.about_item}
    rows = [DraftRow(item, doubt=notes.get(i, "")) for i, item in enumerate(found.drill.items)]
    for problem in reversed(found.problems):
        rows.insert(problem.position, DraftRow(problem.written, problem.cause))
    return rows


def only_lessons(found: ReadList, names: Sequence[str]) -> ReadList:
    """With their own bad rows, and the doubts about their own items."""
    wanted, items = set(names), found.drill.items
    kept = [i for i, item in enumerate(items) if item.lesson in wanted]

    def moved(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
        return tuple(replace(each, position=bisect_left(kept, each.position)) for each in remarks)

    return replace(
        found,
        drill=Drill(", ".join(names)[:MAX_TITLE_LENGTH], tuple(items[i] for i in kept)),
        problems=moved(each for each in found.problems if each.written.lesson in wanted),
        notes=moved(
            each for each in found.notes if each.about_item and items[each.position].lesson in wanted
        ),
    )


def rows_of_assignment(path: Path) -> tuple[Assignment, list[DraftRow]]:
    assignment = read_assignment(path)
    check_items(assignment, path)
    models = read_models(path)
    cue_numbers = count(len(assignment.items))
    numbered = ((next(cue_numbers) if i is None else i, item) for i, item in assignment.lines())
    return assignment, [DraftRow(item, model=models.get(number)) for number, item in numbered]


def save_draft(
    path: Path,
    rows: Sequence[DraftRow],
    terms: dict[str, Any],
    *,
    opened: Assignment | None = None,
    afresh: bool = False,
) -> Assignment:
    """`terms` are fields of an `Assignment`. Unless `afresh`, the same items stay the same assignment as the one
    `opened`, or as saved before. One that was saved before and not opened also lends its recordings."""
    role = terms.get("role", "")
    own: list[DraftRow] = []
    cues: list[tuple[int, DraftRow]] = []
    for row in rows:
        if role and row.item.speaker not in (role, ""):
            cues.append((len(own), row))
        else:
            own.append(row)
    if role and not any(row.item.speaker for row in own):
        speakers = ", ".join(Drill("", tuple(row.item for row in rows)).speakers) or "not named"
        raise TutorError(f"No line is {role}'s. The speakers are {speakers}.")
    items = tuple(row.item for row in own)
    models = {i: row.model for i, row in enumerate([*own, *(row for _, row in cues)]) if row.model}
    if opened and same_items(opened.items, items):
        key = opened.id
    else:
        key, earlier = earlier_version(path, terms["title"], items)
        models = (read_models(earlier) if earlier else {}) | models
    corrects = () if afresh else _corrected(opened or _assignment_in(path), key, terms["title"], items)
    lines = tuple(Cue(before, row.item) for before, row in cues)
    assignment = Assignment(
        id=new_id() if afresh else key, items=items, cues=lines, corrects=corrects, **terms
    )
    write_assignment(path, assignment, models)
    return assignment


def _assignment_in(path: Path) -> Assignment | None:
    with suppress(TutorError):
        return read_assignment(path)
    return None


def _corrected(earlier: Assignment | None, key: str, title: str, items: Sequence[Item]) -> tuple[str, ...]:
    """The ids whose takes carry over. With the same title and most of the same items, it is a correction."""
    if not earlier or earlier.id == key:
        return earlier.corrects if earlier else ()
    stayed = {item.say for item in earlier.items} & {item.say for item in items}
    same = earlier.title == title and 2 * len(stayed) > len(items)
    return tuple(each for each in (*earlier.corrects, earlier.id) if each != key) if same else ()
