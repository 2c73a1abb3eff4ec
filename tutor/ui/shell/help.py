"""Help, opened at the tab that is in use. Its texts are in assets/help.toml."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QListWidget, QWidget

from tutor.resources import asset_table
from tutor.ui.kit.theme import font
from tutor.ui.kit.widgets import STRETCH, Button, clear, column, label, native_keys, row, scrolling


class HelpDialog(QDialog):
    def __init__(self, topic: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Help")
        self._pages = asset_table("help")
        self.topics = QListWidget()
        self.topics.setAccessibleName("Help topics")
        self.topics.setFixedWidth(190)
        self.topics.addItems([page["title"] for page in self._pages.values()])
        self._body = column(gap=8, margin=8, on=(content := QWidget()))
        text = scrolling(content)
        text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        close = Button("Close", self.reject)
        row(column((self.topics, 1), close), (text, 1), gap=14, margin=16, on=self)
        self.topics.currentRowChanged.connect(self._show)
        self.topics.setCurrentRow(list(self._pages).index(topic) if topic in self._pages else 0)
        self.resize(min(840, parent.width() - 40), min(600, parent.height() - 30))

    def _show(self, place: int) -> None:
        page, grid = list(self._pages.values())[place], QGridLayout()
        clear(self._body)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(1, 1)
        for line, (term, meaning) in enumerate(page["terms"]):
            name = label(native_keys(term))
            name.setFont(font(14, bold=True))
            grid.addWidget(name, line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(native_keys(meaning), wrap=True), line, 1)
        parts = (label(page["title"], "title"), label(page["text"], "muted", wrap=True), 4, grid, STRETCH)
        self._body.addLayout(column(*parts, gap=8))
