"""The HSK lists and the learner's own, with how far each has been learned."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QProgressBar, QWidget

from tutor.study.course import word_lists
from tutor.study.course.word_lists import ListStanding
from tutor.study.own_lists import TYPED, forget, keep
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, clear, column, confirm, label, row, scrolling
from tutor.ui.services.context import Context


class AddDialog(QDialog):
    """It stays open, with its text, until that has been read and kept."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self.setWindowTitle("Add words or a text")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name, self.text = QLineEdit(placeholderText=TYPED), QPlainTextEdit()
        self.name.setAccessibleName("Name of the list")
        self.name.setMaxLength(80)
        self.text.setAccessibleName("Words or a text")
        self.text.setPlaceholderText("One word a line, in characters or pinyin. Or paste a whole text.")
        self.text.setTabChangesFocus(True)
        self.error = label("", "bad", wrap=True)
        self.add = Button("Add", self._add, kind="primary")
        self.add.setDefault(True)
        buttons = row((self.error, 1), Button("Cancel", self.reject), self.add)
        column(row(label("Name"), self.name), (self.text, 1), buttons, margin=MARGIN, on=self)
        self.resize(560, 380)
        self.text.setFocus()
        self.finished.connect(lambda: context.worker.cancel("own list"))

    def _add(self) -> None:
        history, learner = self._context.history, self._context.learner.id
        read = partial(word_lists.read_own, self.name.text().strip() or TYPED, self.text.toPlainText())
        self._context.worker.run_long(
            lambda _: keep(history, learner, read()),
            lambda _: self.accept(),
            self.error.setText,
            key="own list",
        )


class ListsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.rows: dict[str, ListRow] = {}
        self._own, self._hsk = column(gap=GAP), column(gap=GAP)
        self.add = Button("Add words or a text…", self._add, icon="add")
        open_list = Button("Open a list…", context.open_asked.emit, icon="folder", tip="Ctrl+O")
        own = Card(self._own, 4, row(self.add, open_list, STRETCH), STRETCH, title="Your own")
        body = QWidget()
        about = label(
            "Every word that you say from these comes back in Today's practice when it is due.", "muted"
        )
        cards = row((Card(self._hsk, STRETCH, title="HSK"), 1), (own, 1), gap=GAP)
        column(about, cards, STRETCH, on=body)
        column(scrolling(body), on=self)
        context.learner_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        context = self._context
        read = partial(word_lists.list_standings, context.history, context.learner.id)
        context.worker.run(read, self._show, key="word lists")

    def _show(self, lists: list[ListStanding]) -> None:
        clear(self._own)
        clear(self._hsk)
        self.rows = {}
        for each in lists:
            line = self.rows[each.drill.title] = ListRow(each)
            line.practise.clicked.connect(lambda _=False, each=each: self._practise(each))
            line.remove.clicked.connect(lambda _=False, each=each: self._remove(each))
            (self._hsk if each.level else self._own).addWidget(line)
        if not self._own.count():
            hint = "Words that you type in Practice and lists that you open are kept here."
            self._own.addWidget(label(hint, "muted", wrap=True))

    def _practise(self, chosen: ListStanding) -> None:
        context = self._context
        begin = partial(word_lists.begin_list, context.history, context.learner.id, chosen)
        context.worker.run(begin, context.practise, key="word list")

    def _remove(self, chosen: ListStanding) -> None:
        history, learner, title = self._context.history, self._context.learner.id, chosen.drill.title
        if chosen.level:
            self._context.worker.run(partial(word_lists.review_level, history, learner, chosen.level, False))
        elif confirm(self, f"Remove “{title}”?", "Your takes of its words are kept.", "Remove"):
            self._context.worker.run(partial(forget, history, learner, title))
        self.refresh()

    def _add(self) -> None:
        dialog = AddDialog(self._context, self)
        dialog.accepted.connect(self.refresh)
        dialog.open()


class ListRow(QWidget):
    def __init__(self, standing: ListStanding) -> None:
        super().__init__()
        title, count = standing.drill.title, len(standing.drill.items)
        due = f" · {standing.due:,} due" * bool(standing.due and standing.reviewed)
        self.counts = label(f"{standing.right:,} of {count:,} right{due}", "caption")
        bar = QProgressBar(maximum=max(count, 1), value=standing.right)
        bar.setAccessibleName(title)
        self.practise = Button("Practise", icon="mic")
        self.practise.setAccessibleName(f"Practise {title}")
        verb, icon = ("Stop reviewing", "cross") if standing.level else ("Remove", "trash")
        self.remove = Button(kind="quiet", icon=icon, tip=f"{verb} {title}")
        words = column(label(title, wrap=True), bar, self.counts, gap=3)
        row((words, 1), 4, self.practise, self.remove, gap=4, on=self)
        (policy := self.remove.sizePolicy()).setRetainSizeWhenHidden(True)
        self.remove.setSizePolicy(policy)
        self.remove.setVisible(standing.reviewed)
