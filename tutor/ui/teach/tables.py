"""Tables in the app's look: any model's, and a read-only sheet's."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from tutor.classroom.sheets import Sheet
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()

_ROW_HEIGHT = 34
_COLUMN_WIDTHS = (64, 260)
_MEASURED_ROWS = 40


class Table(QTableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setModel(model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)  # Or Tab could never leave the table.
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)


class SheetModel(QAbstractTableModel):
    """The sheet's first column is the row header, so that it stays in sight while the rest scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet("", [""], [])

    def change(self, sheet: Sheet) -> bool:
        """True if it has a new shape. With the same shape, the selection stays where it is."""
        reshaped = sheet.header != self.sheet.header or len(sheet.rows) != len(self.sheet.rows)
        if reshaped:
            self.beginResetModel()
        self.sheet = sheet
        if reshaped:
            self.endResetModel()
        elif sheet.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
        return reshaped

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.sheet.header) - 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole and across:
            return self._alignment(section)
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.sheet.header[section + 1] if across else str(self.sheet.rows[section][0])
        return tooltip(text) if role == Role.ToolTipRole else shorten(text)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.sheet.rows[index.row()][index.column() + 1]
        if role == Role.DisplayRole:
            return str(entry)
        if role == Role.ForegroundRole and entry.right is not None:
            return theme.colour("good" if entry.right else "bad")
        if role == Role.BackgroundRole and entry.right is False:
            return theme.colour("bad_soft")
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        return tooltip(entry.note or str(entry)) if role == Role.ToolTipRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        prose = self.sheet.header[column + 1] in self.sheet.prose
        return Qt.AlignmentFlag.AlignVCenter | (
            Qt.AlignmentFlag.AlignLeft if prose else Qt.AlignmentFlag.AlignHCenter
        )


class SheetTable(Table):
    def __init__(self, name: str) -> None:
        self._model = SheetModel()
        super().__init__(name, self._model)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        if self._model.change(sheet):
            # Qt would measure each cell through the model, which takes far longer.
            narrowest, widest = _COLUMN_WIDTHS
            measure = self.fontMetrics().horizontalAdvance
            for column, title in enumerate(sheet.header[1:_MEASURED_ROWS], 1):
                longest = max((str(row[column]) for row in sheet.rows[:_MEASURED_ROWS]), key=len, default="")
                width = max(measure(shorten(title)), measure(longest[:60])) + 22
                self.setColumnWidth(column - 1, min(max(width, narrowest), widest))
