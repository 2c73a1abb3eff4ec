"""The Read aloud view: the text on the left, and on the right the report or one syllable."""

import random
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.acoustics.sound import RATE
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.study import reading
from tutor.study.reading import Passage, ReadingReport
from tutor.study.texts import Desk, OwnTexts, title_of
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, combo, confirm, label, row, shortcut
from tutor.ui.read.editor import Editor
from tutor.ui.read.listening import ListenButton
from tutor.ui.read.page import Page
from tutor.ui.read.sheet import MarkedText, mark_text
from tutor.ui.read.side import SidePanel
from tutor.ui.read.taking import TakeBar
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored

OWN, TEST = "own", "test"
_KEPT = "kept "  # Starts the key of each of the learner's own texts.
_PARTS = {"0": "Syllables", "1": "Words", "2": "Passage"}
_KEY = "Click a syllable to hear it. A dotted line marks a tone that changes."
_NARROW = 1100


class ReadView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.sheet: MarkedText | None = None
        self._passages = {str(i): passage for i, passage in enumerate(reading.passages())}
        self._store = OwnTexts(context.history, context.learner.id)
        self._restored = False
        self._editing = ""
        """The text that the editor's will replace."""
        self._test: tuple[Passage, ...] = ()
        self._takes: dict[str, tuple[Prompt, Scored]] = {}
        """By text: the reading on show, or those of the self-test's parts."""
        titles = {key: passage.title for key, passage in self._passages.items()}
        self.texts = combo(
            "Text", titles | {TEST: "Self-test in three parts", OWN: "Paste a text of your own…"}
        )
        self.texts.setMinimumWidth(220)
        self.texts.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click, Space still records.
        self.texts.activated.connect(lambda _: self._choose())
        self.bar, self.page, self.editor = TakeBar(context), Page(context), Editor(context)
        self.side = SidePanel(context, self.page)
        self.setFocusProxy(self.page)
        self._title = label("Read aloud", "title")
        header = row(self._title, 12, self.texts, STRETCH, self.bar)
        column(header, (row((self._text_card(), 1), self.side, gap=GAP), 1), margin=MARGIN, on=self)
        self.bar.changed.connect(self._follow_bar)
        self.bar.scored.connect(self._show_take)
        self.editor.accepted.connect(self._use_own)
        context.learner_changed.connect(self._forget)
        context.settings_changed.connect(self._load)
        context.history_changed.connect(self._drop_deleted)
        shortcut(self, "N", self.side.next_mistake.click)
        shortcut(self, "L", self.listen.click)
        context.closing.connect(self._remember)
        self._show(None)
        self._restore()

    def _text_card(self) -> Card:
        self.parts, self._hint = Segments("Part of the self-test", _PARTS), label("", "muted", wrap=True)
        self.parts.chosen.connect(lambda _: self._load())
        self.edit = Button("Edit", self._edit, kind="quiet", icon="edit")
        self.delete = Button("", self._delete, kind="quiet", icon="trash", tip="Delete this text")
        self.listen = ListenButton(self._context, self.page)
        self.next_part = Button("Next part", self._next_part, icon="next")
        self._stack, self._key = QStackedWidget(), label(_KEY, "caption", wrap=True)
        self._stack.addWidget(self.page)
        self._stack.addWidget(self.editor)
        footer = row(self.listen, (self._key, 1), self.edit, self.delete, self.next_part)
        return Card(self.parts, self._hint, (self._stack, 1), footer)

    def score_file(self, path: Path) -> None:
        """Score a recording of the text on show."""
        self.bar.score_file(path)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.side.fit(self.width())
        self._title.setVisible(self.width() >= _NARROW)
        self._key.setText(_KEY * (self.width() >= _NARROW))

    def hideEvent(self, event: QHideEvent) -> None:
        self.listen.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.bar.record.click()
        else:
            super().keyPressEvent(event)

    @property
    def _passage(self) -> Passage:
        if self._test:
            return self._test[int(self.parts.value)]
        key = self.texts.currentData()
        return self._passages.get(key) or Passage("", "", key.removeprefix(_KEPT) * key.startswith(_KEPT))

    def _restore(self) -> None:
        """List the learner's own texts, and open what they had open."""

        def restore(found: tuple[list[str], Desk]) -> None:
            texts, desk = found
            for text in texts:
                self._list(text)
            keys = {passage.text: key for key, passage in self._passages.items()}
            key = OWN if desk.draft else keys.get(desk.text, _KEPT + desk.text)
            self.texts.setCurrentIndex(max(0, self.texts.findData(key)))
            self.editor.box.setPlainText(desk.draft)
            self._restored = True
            self._choose()

        self._context.worker.run(self._store.load, restore, key="read texts")

    def _remember(self) -> None:
        if self._restored:
            draft = self.editor.box.toPlainText()
            desk = Desk(
                "" if self._test else self._passage.text,
                draft if draft.strip() and draft != self._editing else "",
            )
            self._context.worker.run(partial(self._store.leave, desk))

    def _list(self, text: str) -> None:
        if self.texts.findData(_KEPT + text) < 0:
            self.texts.insertItem(self.texts.count() - 1, title_of(text), _KEPT + text)

    def _choose(self) -> None:
        self._takes, self._test = {}, ()
        if self._editing and self.editor.box.toPlainText() == self._editing:
            self.editor.box.clear()
        self._editing = ""
        self.parts.choose("0")
        self._stack.setCurrentWidget(self.page)
        if self.texts.currentData() == TEST:
            self._show(None)
            self._context.worker.run(lambda: reading.self_test(random.Random()), self._start_test, key="read")
        elif self._passage.text:
            self._load()
        else:
            self._edit()
        self._remember()

    def _start_test(self, parts: tuple[Passage, ...]) -> None:
        self._test = parts
        self._load()

    def _next_part(self) -> None:
        self.parts.choose(str(int(self.parts.value) + 1))
        self._load()

    def _edit(self) -> None:
        self._context.worker.cancel("read")
        if text := self._passage.text:
            self._editing = text
            self.editor.box.setPlainText(text)
        self._stack.setCurrentWidget(self.editor)
        self._show(None)
        self.editor.box.setFocus()

    def _use_own(self, text: str) -> None:
        self._context.worker.run(partial(self._store.add, text, self._editing))
        if self._editing:
            self.texts.removeItem(self.texts.findData(_KEPT + self._editing))
        self._list(text)
        self.texts.setCurrentIndex(self.texts.findData(_KEPT + text))
        self.editor.box.clear()
        self._choose()
        self.page.setFocus()

    def _delete(self) -> None:
        text = self._passage.text
        if confirm(
            self, f"Delete “{title_of(text)}”?", "Your readings of it stay in your history.", "Delete"
        ):
            self._context.worker.run(partial(self._store.remove, text))
            self.texts.removeItem(self.texts.currentIndex())
            self.texts.setCurrentIndex(0)
            self._choose()

    def _forget(self) -> None:
        self._remember()
        self._store, self._restored = OwnTexts(self._context.history, self._context.learner.id), False
        self._takes, self._test, self._editing = {}, (), ""
        self.texts.setCurrentIndex(0)
        while self.texts.itemData(last := self.texts.count() - 2).startswith(_KEPT):
            self.texts.removeItem(last)
        self.editor.box.clear()
        self._context.worker.cancel("read")
        self._show(None)
        self._restore()

    def _drop_deleted(self) -> None:
        """The learner may have deleted their history in another view."""
        if not self.isVisible() and not self._test and not self.bar.busy:
            self._takes = {}
            self._load()

    def _show_take(self, prompt: Prompt, take: Scored) -> None:
        if take.assessment.syllables:
            self._takes[prompt.text] = prompt, take
        else:
            self._context.problem(f"{take.assessment.text} That reading does not count against you.")
        self._load()

    def _load(self) -> None:
        """Show the chosen text, with its reading: this one, or else the learner's last."""
        if self._restored and self._stack.currentWidget() is self.page and self._passage.text:
            self.bar.set_prompt(None)
            work = partial(_prepare, self._context, self._passage.text, dict(self._takes), self._test)
            self._context.worker.run(work, lambda prepared: self._show(*prepared), key="read")

    def _show(self, sheet: MarkedText | None, report: ReadingReport | None = None, caption: str = "") -> None:
        if not (sheet and self.sheet and sheet.prompt.text == self.sheet.prompt.text):
            self.page.verticalScrollBar().setValue(0)
        self.sheet = sheet
        self.page.show_cells(sheet.cells if sheet else ())
        self.side.show_sheet(sheet, report, caption)
        self._hint.setText(self._passage.hint)
        self._hint.setVisible(bool(self._passage.hint))
        self._key.setVisible(sheet is not None)
        self.parts.setVisible(bool(self._test))
        for part, passage in zip(_PARTS, self._test, strict=False):
            results = self._takes[passage.text][1].assessment.syllables if passage.text in self._takes else ()
            right = f" {sum(result.ok for result in results)}/{len(results)}"
            self.parts.buttons[part].relabel(_PARTS[part] + right * bool(results))
        for button in (self.edit, self.delete):
            button.setVisible(bool(sheet) and self.texts.currentData().startswith(_KEPT))
        self.listen.set_prompt(sheet.prompt if sheet else None)
        self.next_part.setVisible(bool(self._test and sheet and sheet.take) and self.parts.value != "2")
        self.bar.set_prompt(sheet.prompt if sheet else None)

    def _follow_bar(self) -> None:
        """While it is being read, the text stays put, and has no marks to distract."""
        for control in (
            self.texts,
            self.parts,
            self.edit,
            self.delete,
            self.listen,
            self.next_part,
            self.side,
        ):
            control.setEnabled(not self.bar.busy)
        if self.bar.busy:
            self.listen.stop()
        if self.sheet and self.page.plain != self.bar.busy:
            self.page.set_plain(self.bar.busy)
            self.page.setFocus()


def _prepare(
    context: Context, text: str, takes: dict[str, tuple[Prompt, Scored]], test: tuple[Passage, ...]
) -> tuple[MarkedText, ReadingReport | None, str]:
    """For the worker: the sheet, the report, and a caption that says which reading they are of."""
    prompt, take = takes.get(text) or (parse(text), None)
    caption = ""
    if not take and not test:
        for last in context.history.takes(context.learner.id, say=text, last=1):
            if len(last.assessment.syllables) == len(prompt.syllables):
                take = Scored(np.zeros(0, np.float32), RATE, last.assessment)
                with suppress(TutorError):  # The marks outlast a recording that was cleared or lost.
                    take = Scored(*context.history.sound(last), last.assessment)
                caption = f"Read on {last.at.day} {last.at:%B %Y}" + (
                    "." if len(take.samples) else "; no recording."
                )
    readings = [(take.assessment, prompt)] if take else []
    if test and all(part.text in takes for part in test) and text == test[-1].text:
        readings = [(takes[part.text][1].assessment, takes[part.text][0]) for part in test]
        caption = "All three parts."
    return mark_text(context, prompt, take), reading.report(readings), caption
