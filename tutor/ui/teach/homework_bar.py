"""Above the prompt while a learner works on an assignment: what is left, when it is due, and Hand in."""

from datetime import date

from PySide6.QtWidgets import QDialog
from shiboken6 import isValid

from tutor.classroom.homework import Homework, HomeworkStanding, when_due
from tutor.ui.kit.widgets import Button, Card, Chip, column, label, row
from tutor.ui.services.context import Context
from tutor.ui.teach.homework_dialogs import HandInDialog, ReplyDialog

_MOST_CHARACTERS = 100


class HomeworkBar(Card):
    def __init__(self, context: Context, homework: Homework) -> None:
        super().__init__(tint="accent", margin=6)
        self._context, self._homework = context, homework
        self._standing: HomeworkStanding | None = None
        self._item = 0
        assignment = homework.assignment
        self.left, self.attempts, self.note = label(role="heading"), Chip(), label(wrap=True)
        self.due = label(when_due(assignment.due, date.today()), "caption")
        self.hand_in = Button("Hand in", self._preview, icon="export", tip="See what your teacher will get")
        self.reply = Button("Reply", self._show_reply, icon="teach")
        self._more = Button(on_click=self._show, kind="quiet", icon="down", tip="Show the whole text")
        self._more.setCheckable(True)
        state = column(self.left, self.due, gap=0)
        self.body.addLayout(
            row(6, state, 8, (self.note, 1), self._more, self.attempts, self.reply, self.hand_in)
        )
        self.due.setVisible(assignment.due is not None)
        self.reply.setVisible(homework.reply is not None)
        self._show()
        self.refresh()

    def show_item(self, index: int) -> None:
        self._item = index
        self._show()

    def refresh(self) -> None:
        def loaded(standing: HomeworkStanding) -> None:
            if isValid(self):  # The learner may have moved on to another drill.
                self._standing = standing
                self._show()
                if self._homework.reply_unread:
                    self._show_reply()

        self._context.worker.run(self._homework.standing, loaded, key="homework-standing")

    def _show(self) -> None:
        standing, assignment, reply = self._standing, self._homework.assignment, self._homework.reply
        answer = reply.items[self._item] if reply and self._item < len(reply.items) else None
        note = (
            f"Your teacher: {answer.comment}"
            if answer and answer.comment
            else " ".join(assignment.instructions.split())
        )
        long = len(note) > _MOST_CHARACTERS
        self.note.setText(note[:_MOST_CHARACTERS] + "…" if long and not self._more.isChecked() else note)
        self._more.setVisible(long)
        self.hand_in.setEnabled(standing is not None and any(item.takes for item in standing.items))
        self.attempts.setVisible(standing is not None and assignment.attempts is not None)
        if standing:
            total, left = len(standing.items), standing.items[self._item].attempts_left
            self.left.setText(
                f"{standing.left} of {total} left"
                if standing.left
                else f"Done: {standing.right} of {total} right"
            )
            self.attempts.change(
                f"{left} attempt{'s' * (left != 1)} left here" if left else "No attempts left: just practice"
            )

    def _preview(self) -> None:
        def show(standing: HomeworkStanding) -> None:
            if isValid(self):
                self._run(HandInDialog(self._context, self._homework, standing, self.window()))

        self._context.worker.run(self._homework.standing, show)

    def _show_reply(self) -> None:
        self._homework.reply_unread = False
        if self._homework.reply:
            self._run(ReplyDialog(self._homework.reply, self.window()))

    def _run(self, dialog: QDialog) -> None:
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
