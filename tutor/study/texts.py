"""The texts that a learner has pasted to read aloud, and where they left off."""

import msgspec

from tutor.study.history import History

_TITLE_LENGTH = 14


class Desk(msgspec.Struct, frozen=True):
    """What the Read aloud view had open. It is stored, so a new field needs a default."""

    text: str = ""
    """A built-in passage's text, or one of the learner's own."""
    draft: str = ""
    """What was in the editor, and not yet accepted."""


class OwnTexts:
    """One learner's. Its calls touch the disk, and never raise."""

    def __init__(self, history: History, learner: str) -> None:
        self._texts = history.kept(learner, "reading-texts", bool)
        self._desk = history.kept(learner, "reading-desk", Desk)

    def load(self) -> tuple[list[str], Desk]:
        """The texts, oldest first, and what was open."""
        return list(self._texts.all()), self._desk.get("desk") or Desk()

    def add(self, text: str, replacing: str = "") -> None:
        self._texts.put(text, True)
        if replacing not in ("", text):
            self.remove(replacing)

    def remove(self, text: str) -> None:
        self._texts.remove(text)

    def leave(self, desk: Desk) -> None:
        self._desk.put("desk", desk)


def title_of(text: str) -> str:
    """The start of its first line."""
    line = " ".join(text.strip().splitlines()[0].split())
    room = _TITLE_LENGTH * (2 if line[:1] < "\u2e80" else 1)
    return line if len(line) <= room else line[:room] + "…"
