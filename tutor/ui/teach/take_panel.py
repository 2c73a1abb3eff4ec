"""One cell of the class table: hear the take, see its plots, overrule it, and comment."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from tutor.acoustics.sound import Floats
from tutor.classroom.assignments import MAX_TEXT_LENGTH
from tutor.classroom.gradebook import Attempt, Gradebook, Student
from tutor.classroom.marks import Mark
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, combo, label, row
from tutor.ui.plots import SyllablePlots
from tutor.ui.services.context import Context

_VERDICTS = {"tutor": None, "right": True, "wrong": False}


class TakePanel(QWidget):
    marked = Signal()

    def __init__(self, context: Context, book: Gradebook) -> None:
        super().__init__()
        self._context, self._book = context, book
        self._student, self._item = book.students[0], 0
        self._sound: tuple[Floats, int] | None = None
        self.heading, self.advice = label(role="heading"), label(wrap=True)
        self.takes, self.syllables = combo("Take"), combo("Syllable")
        self._play = Button("Play", self.play, icon="play", tip="Enter, in the table")
        self.memo = Button(
            "Whole memo", self._toggle_memo, icon="wave", tip="Play or stop the whole recording"
        )
        self._card = Card(row(self.heading, STRETCH, self.memo, self._play), self.advice, margin=12)
        self.plots = SyllablePlots()
        self.verdict = Segments("Verdict", {"tutor": "As heard", "right": "Right", "wrong": "Wrong"})
        self.comment = QLineEdit(placeholderText="Comment on this item", maxLength=MAX_TEXT_LENGTH)
        self.comment.setAccessibleName("Comment on this item")
        self._choosers = row(self.takes, self.syllables)
        column(
            self._card,
            row(self.verdict, (self.comment, 1)),
            self._choosers,
            (self.plots, 100),
            STRETCH,
            gap=8,
            on=self,
        )
        self.takes.activated.connect(lambda: self._show_take(play=True))
        self.syllables.activated.connect(self._plot)
        self.verdict.chosen.connect(self._mark)
        for button in self.verdict.buttons.values():
            button.clicked.connect(
                self._mark
            )  # The same verdict again confirms it for takes that came later.
        self.comment.textEdited.connect(self._mark)

    def show_cell(self, student: Student, item: int) -> None:
        self._student, self._item = student, item
        cell, attempts = self._book.cell(student, item), student.attempts.get(item, ())
        self.heading.setText(f"{shorten(student.label)} · {shorten(self._book.assignment.items[item].title)}")
        self.verdict.choose(next(key for key, right in _VERDICTS.items() if right is cell.mark.right))
        self.comment.setText(cell.mark.comment)
        self.memo.setVisible(bool(student.memos))
        self.takes.clear()
        for number, attempt in enumerate(attempts, 1):
            self.takes.addItem(f"Take {number} of {len(attempts)}" + ", the best" * (attempt is cell.best))
        self.takes.setCurrentIndex(attempts.index(cell.best) if cell.best else -1)
        self.takes.setVisible(len(attempts) > 1)
        self._show_take(play=False)

    def play(self) -> None:
        if self._sound:
            self._context.player.play(*self._sound)
        else:
            self._show_take(play=True)

    @property
    def _attempt(self) -> Attempt | None:
        attempts = self._student.attempts.get(self._item)
        return attempts[self.takes.currentIndex()] if attempts else None

    def _show_take(self, *, play: bool) -> None:
        attempt, self._sound = self._attempt, None
        self._context.player.stop()
        self._context.worker.cancel("teach-take")
        results = attempt.assessment.syllables if attempt else ()
        self._play.setEnabled(attempt is not None)
        self.plots.setVisible(bool(results))
        self.syllables.clear()
        for syllable, result in zip(
            self._book.assignment.items[self._item].prompt.syllables, results, strict=False
        ):
            self.syllables.addItem(f"{syllable.marked()} {syllable.hanzi} {'✓' if result.ok else '✗'}")
        self.syllables.setCurrentIndex(next((i for i, result in enumerate(results) if not result.ok), 0))
        self.syllables.setVisible(len(results) > 1)
        if not attempt:
            in_memo = "This item was not found in the memo."
            self.advice.setText(in_memo if self._student.memos else "No take of this item was handed in.")
            self._card.set_tint("plain")
            return
        assessment = attempt.assessment
        verdict = (
            "Could not be judged."
            if not results
            else f"{'Right' if assessment.ok else 'Wrong'}, {assessment.score}."
        )
        self.advice.setText(f"{verdict} {assessment.text}" + " (From a sound file.)" * attempt.from_file)
        self._card.set_tint("warn" if not results else "good" if assessment.ok else "bad")

        def loaded(sound: tuple[Floats, int]) -> None:
            self._sound = sound
            self._plot()
            if play:
                self.play()

        self._context.worker.run(attempt.sound, loaded, key="teach-take")

    def _toggle_memo(self) -> None:
        player = self._context.player
        if player.playing:
            player.stop()
        else:
            self._context.worker.run(
                self._student.whole_memos, lambda sound: player.play(*sound), key="teach-take"
            )

    def _plot(self) -> None:
        if self._sound and self._attempt and (results := self._attempt.assessment.syllables):
            self.plots.show_take(*self._sound, results[self.syllables.currentIndex()])

    def _mark(self) -> None:
        self._book.set_mark(
            self._student, self._item, Mark(_VERDICTS[self.verdict.value], self.comment.text())
        )
        self.marked.emit()
