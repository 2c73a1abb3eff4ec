"""Choosing lessons of a book's list, or units of the course."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from tutor.classroom.sheets import counted
from tutor.ui.kit.theme import MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, column, label, row


class PickDialog(QDialog):
    """`sizes` has the number of items by name, and `find` gives the names that fit a search."""

    def __init__(
        self,
        title: str,
        sizes: Mapping[str, int],
        find: Callable[[str], Collection[str]],
        otherwise: str,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(480, 440)
        self._names, self._find = list(sizes), find
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.choices = QListWidget()
        self.choices.setAccessibleName(title)
        self.choices.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.choices.addItems([f"{name}   ·   {counted(size, 'item')}" for name, size in sizes.items()])
        self._use = Button("Use", self.accept, kind="primary")
        self._use.setDefault(True)
        buttons = row(STRETCH, Button(otherwise, self.reject), self._use)
        column(label(title, "heading"), self.search, (self.choices, 1), buttons, margin=MARGIN, on=self)
        self.search.textChanged.connect(self._narrow)
        self.choices.itemSelectionChanged.connect(lambda: self._use.setEnabled(bool(self.chosen())))
        self.choices.itemDoubleClicked.connect(self.accept)
        self.finished.connect(self.deleteLater)
        self._narrow("")
        self.search.setFocus()

    def chosen(self) -> list[str]:
        return [name for i, name in enumerate(self._names) if self.choices.item(i).isSelected()]

    def _narrow(self, query: str) -> None:
        fitting = set(self._find(query) if query.strip() else self._names)
        for i, name in enumerate(self._names):
            self.choices.setRowHidden(i, name not in fitting)
        self.choices.clearSelection()
        self.choices.setCurrentRow(-1)
        self.choices.setCurrentRow(next((i for i, name in enumerate(self._names) if name in fitting), -1))
