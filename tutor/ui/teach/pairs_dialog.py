"""Choosing minimal pairs to add to a list."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from tutor.classroom.pairs import suggest_pairs
from tutor.lists.items import Item
from tutor.study.drills import contrasts
from tutor.ui.kit.theme import MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, column, combo, label, row
from tutor.ui.services.context import Context


class PairsDialog(QDialog):
    def __init__(self, context: Context, items: Sequence[Item], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Minimal pairs")
        self.resize(540, 480)
        self._context, self._items = context, items
        self._sets: list[tuple[Item, ...]] = []
        self.contrast = combo(
            "Contrast", {key: each.title for key, each in contrasts().items() if each.sounds}
        )
        self.choices = QListWidget()
        self.choices.setAccessibleName("Suggested pairs")
        self._hint = label(role="muted", wrap=True)
        add = Button("Add ticked pairs", self.accept, kind="primary", icon="add")
        add.setDefault(True)
        column(
            row(label("Minimal pairs for", "heading"), (self.contrast, 1)),
            self._hint,
            (self.choices, 1),
            row(STRETCH, Button("Cancel", self.reject), add),
            margin=MARGIN,
            on=self,
        )
        self.contrast.currentIndexChanged.connect(self._suggest)
        self.finished.connect(lambda: context.worker.cancel("pairs"))
        self._suggest()

    def chosen(self) -> list[Item]:
        """The words of the ticked sets that the list does not hold yet."""
        ticked = (
            words
            for i, words in enumerate(self._sets)
            if self.choices.item(i).checkState() == Qt.CheckState.Checked
        )
        listed = {item.pinyin for item in self._items}
        return [word for words in ticked for word in words if word.pinyin not in listed]

    def _suggest(self) -> None:
        contrast = contrasts()[self.contrast.currentData()]
        self._hint.setText(f"{contrast.hint} Partners for words in your list come first.")
        self._context.worker.run(lambda: suggest_pairs(contrast, self._items), self._show, key="pairs")

    def _show(self, sets: list[tuple[Item, ...]]) -> None:
        self._sets = sets
        self.choices.clear()
        for words in sets:
            entry = QListWidgetItem("   /   ".join(f"{word.title} {word.meaning}".strip() for word in words))
            entry.setCheckState(Qt.CheckState.Checked)
            self.choices.addItem(entry)
        if not sets:
            self._hint.setText("Your list already holds every pair for this contrast. Choose another.")
