"""Where the learner pastes a text of their own."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tutor.mandarin.parse import MAX_SYLLABLES, parse
from tutor.ui.kit.theme import font
from tutor.ui.kit.widgets import Button, column, label, row, shortcut
from tutor.ui.services.context import Context
from tutor.ui.shell.messages import announce


class Editor(QWidget):
    accepted = Signal(str)
    """A text that can be read."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.box = QPlainTextEdit()
        self.box.setAccessibleName("Your text")
        self.box.setPlaceholderText("Paste or type characters, pinyin or zhuyin. Numbers and names are fine.")
        self.box.setFont(font(19))
        self.box.setTabChangesFocus(True)
        self.error = label("", "bad", wrap=True)
        self.error.hide()
        self.box.textChanged.connect(self.error.hide)
        self.use = Button("Read this text", self._check, kind="primary", tip="Ctrl+Enter")
        shortcut(self, "Ctrl+Return", self.use.click)
        hint = label(
            f"Up to {MAX_SYLLABLES:,} syllables. To choose a reading: 长(zhǎng).", "caption", wrap=True
        )
        column((self.box, 1), self.error, row((hint, 1), self.use), gap=8, on=self)

    def _check(self) -> None:
        text = self.box.toPlainText()
        self._context.worker.run(
            lambda: parse(text), lambda _: self.accepted.emit(text), self._refuse, key="read"
        )

    def _refuse(self, reason: str) -> None:
        self.error.setText(reason)
        self.error.show()
        announce(self, reason)
