"""What a learner sees of a hand-in before saving it, and of the teacher's reply."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget
from shiboken6 import isValid

from tutor.classroom.assignments import MAX_TITLE_LENGTH, ItemReply, Reply, file_name
from tutor.classroom.homework import Homework, HomeworkStanding, ItemStanding
from tutor.classroom.sheets import Entry, Sheet, counted
from tutor.lists.items import Item
from tutor.study.records import Learner
from tutor.ui.kit.theme import MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, Chip, column, label, restyle, row, scrolling
from tutor.ui.services.context import Context
from tutor.ui.teach.files import ask_where_to_save
from tutor.ui.teach.tables import SheetTable

_HOLDS = (
    "The file holds {takes}, when each was made, your name, a random id and the pitch of your voice. "
    "It holds nothing else from your history, and goes nowhere until you send it."
)


class HandInDialog(QDialog):
    def __init__(
        self, context: Context, homework: Homework, standing: HomeworkStanding, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hand in")
        self.resize(560, min(540, parent.height()))
        self._context, self._homework, self._standing = context, homework, standing
        assignment, learner = homework.assignment, context.learner
        self.table = SheetTable("What the hand-in holds")
        rows = [
            [Entry(item.title), *_entries(each)]
            for item, each in zip(assignment.items, standing.items, strict=True)
        ]
        self.table.show_sheet(Sheet("", ["Item", "Takes", "Best score"], rows))
        self.table.clicked.connect(lambda index: self._play(index.row()))
        self.table.activated.connect(lambda index: self._play(index.row()))
        self.name = QLineEdit(
            "" if learner.name == Learner("").name else learner.name, maxLength=MAX_TITLE_LENGTH
        )
        self.name.setAccessibleName("Your name")
        self.name.setPlaceholderText("As your teacher knows you")
        takes = sum(len(item.takes) for item in standing.items)
        percent = assignment.percent(item.credit for item in standing.items)
        holds = _HOLDS.format(takes=counted(takes, "recording"))
        self.status = label(holds + _left_out(standing.lost), "muted", wrap=True)
        self._save = Button("Save hand-in", self._ask_where, kind="primary", icon="export")
        self._save.setDefault(True)
        self._save.setEnabled(bool(self.name.text()))
        self.name.textChanged.connect(lambda text: self._save.setEnabled(bool(text.strip())))
        column(
            row((label(assignment.title, "heading", wrap=True), 1), _result(percent, assignment.pass_mark)),
            label("Choose a row to hear its best take.", "caption"),
            (self.table, 1),
            self.status,
            row(label("Your name"), (self.name, 1)),
            row(STRETCH, Button("Not yet", self.reject), self._save),
            margin=MARGIN,
            on=self,
        )
        self.name.setFocus()

    def save(self, path: Path) -> None:
        learner, name, context = self._context.learner, self.name.text(), self._context

        def saved(unread: int) -> None:
            text = f"Saved {path.name}. Send that file to your teacher.{_left_out(unread)}"
            context.tell(text, "problem" if unread else "good")
            if isValid(self):
                self.accept()

        def failed(text: str) -> None:
            if isValid(self):
                self.status.setText(text)
                restyle(self.status, "role", "bad")
            else:
                context.problem(text)

        context.worker.run(lambda: self._homework.hand_in(path, learner, name, self._standing), saved, failed)

    def _ask_where(self) -> None:
        name = file_name("hand-in", self._homework.assignment.title, self.name.text())
        if path := ask_where_to_save(self, "Save your hand-in", name, "Hand-in"):
            self.save(path)

    def _play(self, item: int) -> None:
        context = self._context
        if take := self._standing.items[item].best:
            context.worker.run(lambda: context.history.sound(take), lambda sound: context.player.play(*sound))


class ReplyDialog(QDialog):
    """Every comment is shown whole. What needs work or has a comment comes first."""

    def __init__(self, reply: Reply, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Your teacher's reply")
        self.resize(620, min(540, parent.height()))
        assignment = reply.assignment
        answers = list(zip(assignment.items, reply.items, strict=True))
        to_read = [
            (item, each) for item, each in answers if each.comment or each.right is False or each.overruled
        ]
        plain = [pair for pair in answers if not (pair[1].comment or pair[1].overruled)]
        cards = [Card(label(reply.comment, wrap=True), tint="accent", margin=12)] if reply.comment else []
        cards += [_answer_card(item, each) for item, each in to_read]
        for title, right in (("Not marked", None), ("Right", True)):
            if names := " · ".join(item.title for item, each in plain if each.right is right):
                cards.append(Card(label(names, wrap=True), title=title, margin=12))
        column(*cards, STRETCH, gap=8, on=(content := QWidget()))
        area = scrolling(content)
        area.setAccessibleName("Your teacher's verdicts")
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        column(
            row(
                (label(assignment.title, "heading", wrap=True), 1),
                _result(reply.percent, assignment.pass_mark),
            ),
            (area, 1),
            row(STRETCH, Button("Close", self.accept, kind="primary")),
            margin=MARGIN,
            on=self,
        )


def _answer_card(item: Item, answer: ItemReply) -> Card:
    verdict = {True: "right", False: "not yet", None: "not marked"}[answer.right]
    verdict += ", says your teacher" * answer.overruled + f", {answer.credit}% earned" * bool(answer.credit)
    texts = ("" if answer.right else answer.advice, f"Your teacher: {answer.comment}" * bool(answer.comment))
    heading = row((label(item.title, "heading", wrap=True), 1), Chip(verdict, answer.right))
    return Card(heading, *(label(text, wrap=True) for text in texts if text), margin=12)


def _entries(item: ItemStanding) -> list[Entry]:
    return [
        Entry(len(item.takes) or None),
        Entry(item.best.assessment.score, item.passed) if item.best else Entry(None),
    ]


def _left_out(lost: int) -> str:
    return f" Left out: {counted(lost, 'take')} whose recording is missing from this computer." * bool(lost)


def _result(percent: int, pass_mark: int) -> Chip:
    return Chip(f"{percent}% right; {pass_mark}% passes", percent >= pass_mark)
