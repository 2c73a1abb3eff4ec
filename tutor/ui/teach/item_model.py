"""The list editor's rows, for Qt. One more row, always blank, waits at the end."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from tutor.classroom.draft import BLANK, DraftRow
from tutor.lists.tables import MAX_ITEMS, too_many_items
from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import tooltip
from tutor.ui.teach.tables import TOP, Index, Role

HANZI, PINYIN, MEANING, SPEAKER, MODEL, CHECK = range(6)
_TITLES = ("Characters", "Pinyin", "Meaning", "Speaker", "Your voice", "To check")
_UNDO_STEPS = 50


class ItemModel(QAbstractTableModel):
    changed = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: tuple[DraftRow, ...] = ()
        self._earlier: list[tuple[DraftRow, ...]] = []

    def row_at(self, row: int) -> DraftRow:
        return self.rows[row] if 0 <= row < len(self.rows) else BLANK

    def replace_all(self, rows: Sequence[DraftRow]) -> None:
        if len(rows) > MAX_ITEMS:
            self.refused.emit(str(too_many_items()))
        else:
            self._remember()
            self._reset(tuple(rows))

    def replace_row(self, row: int, new: DraftRow) -> None:
        """The row just past the end adds one."""
        adding = row == len(self.rows)
        self._remember()
        if adding:
            self.beginInsertRows(TOP, row + 1, row + 1)
        self.rows = (*self.rows[:row], new, *self.rows[row + 1 :])
        if adding:
            self.endInsertRows()
        self.dataChanged.emit(self.index(row, HANZI), self.index(row, CHECK))
        self.changed.emit()

    def undo(self) -> None:
        if self._earlier:
            self._reset(self._earlier.pop())

    def _remember(self) -> None:
        self._earlier = [*self._earlier[-_UNDO_STEPS:], self.rows]

    def _reset(self, rows: tuple[DraftRow, ...]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()
        self.changed.emit()

    def rowCount(self, parent: Index = TOP) -> int:
        return min(len(self.rows) + 1, MAX_ITEMS)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return _TITLES[section] if orientation == Qt.Orientation.Horizontal else str(section + 1)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = super().flags(index)
        return usual | Qt.ItemFlag.ItemIsEditable if index.column() <= SPEAKER else usual

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = index.column()
        if index.row() == len(self.rows):
            hints: dict[int, Any] = {
                Role.DisplayRole: "Add a word…",
                Role.ForegroundRole: theme.colour("muted"),
            }
            return "" if role == Role.EditRole else hints.get(role) if column == HANZI else None
        row = self.rows[index.row()]
        if role in (Role.DisplayRole, Role.EditRole):
            return _text(row, column)
        if role == Role.ToolTipRole:
            return tooltip(_text(row, column))
        if column == PINYIN and row.item.guessed and role == Role.ForegroundRole:
            return theme.colour("muted")
        if column == CHECK and (row.error or row.doubt):
            icon, colour = ("cross", "bad") if row.error else ("warn", "warn")
            looks: dict[int, Any] = {
                Role.DecorationRole: theme.icon(icon, colour),
                Role.ForegroundRole: theme.colour(colour),
            }
            return looks.get(role)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, text = self.row_at(index.row()), str(value).strip()
        if role != Role.EditRole or text == _text(row, index.column()):
            return False
        edit = (row.with_hanzi, row.with_pinyin, row.with_meaning, row.with_speaker)[index.column()]
        self.replace_row(index.row(), edit(text))
        return True


def _text(row: DraftRow, column: int) -> str:
    if column == PINYIN:
        return row.pinyin
    recorded = "recorded" if row.model else ""
    return (row.item.hanzi, "", row.item.meaning, row.item.speaker, recorded, row.error or row.doubt)[column]
