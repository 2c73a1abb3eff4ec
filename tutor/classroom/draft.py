"""The rows of a list while a teacher edits it. A row may be wrong, and says so."""

from dataclasses import dataclass, replace
from pathlib import Path

from tutor.classroom.assignments import Assignment, check_items, read_assignment, read_models
from tutor.errors import TutorError
from tutor.lists.cells import doubt_about, item_of, try_parse
from tutor.lists.items import Item
from tutor.lists.reader import ReadList, read_item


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
        """The pinyin is filled in afresh, unless what is there fits the new characters."""
        kept = self._read(hanzi, self.item.pinyin)
        return self._read(hanzi, "") if hanzi and self.item.hanzi and (kept.error or kept.doubt) else kept

    def with_pinyin(self, pinyin: str) -> "DraftRow":
        return self._read(self.item.hanzi, pinyin)

    def with_meaning(self, meaning: str) -> "DraftRow":
        return replace(self, item=replace(self.item, meaning=" ".join(meaning.split())))

    def choices(self) -> dict[str, str]:
        """The row's pinyin for each way to read its first doubtful character."""
        prompt = try_parse(self.item.hanzi) if self.doubt else None
        if not prompt:
            return {}
        readings = self.item.pinyin.split()
        for i, syllable in enumerate(prompt.syllables[: len(readings)]):
            if syllable.other_readings or syllable.pinyin != readings[i]:
                return {
                    Item(each).prompt.marked(): " ".join([*readings[:i], each, *readings[i + 1 :]])
                    for each in (readings[i], syllable.pinyin, *syllable.other_readings)
                }
        return {}

    def _read(self, hanzi: str, pinyin: str) -> "DraftRow":
        try:
            prompt = read_item(hanzi, pinyin)
        except TutorError as error:
            return DraftRow(
                Item(pinyin.strip(), hanzi.strip(), self.item.meaning), str(error), model=self.model
            )
        item = item_of(prompt, self.item.meaning)
        stale = self.model and item.pinyin != self.item.pinyin
        doubt = doubt_about(prompt) or (
            "Your recording was made before this change: listen to it." if stale else ""
        )
        return DraftRow(item, doubt=doubt, model=self.model)


BLANK = DraftRow(Item(""), "It has no characters and no pinyin.")


def rows_of_list(found: ReadList) -> list[DraftRow]:
    """Bad rows keep their places, to be put right."""
    doubts = {note.position: note.cause for note in found.notes if note.about_item}
    rows = [DraftRow(item, doubt=doubts.get(i, "")) for i, item in enumerate(found.drill.items)]
    for problem in reversed(found.problems):
        rows.insert(problem.position, DraftRow(problem.written, problem.cause))
    return rows


def rows_of_assignment(path: Path) -> tuple[Assignment, list[DraftRow]]:
    assignment = read_assignment(path)
    check_items(assignment, path)
    models = read_models(path)
    return assignment, [DraftRow(item, model=models.get(i)) for i, item in enumerate(assignment.items)]
