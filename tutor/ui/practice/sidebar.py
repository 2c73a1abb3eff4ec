"""The choice of drill, its items with their marks, and the box for typing anything else."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate

from tutor.classroom.session import Session
from tutor.errors import TutorError
from tutor.study.drills import contrasts
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import Button, column, label
from tutor.ui.practice.chooser import Chooser
from tutor.ui.practice.prompt import spelled
from tutor.ui.practice.type_box import TypeBox
from tutor.ui.services.context import Context

_MOST_SPELLED = 3
"""Of more syllables, a row has room for the characters alone."""
Index = QModelIndex | QPersistentModelIndex


class _Items(QAbstractListModel):
    """Rows are worked out as they come into sight, so a list of any length opens at once."""

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__()
        self._context, self.session = context, session

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.session.drill.items)

    def texts(self, row: int) -> tuple[str, str, str]:
        item = self.session.drill.items[row]
        try:
            prompt = item.prompt
        except TutorError:
            return item.pinyin, item.hanzi, item.meaning
        words = "".join(spelled(self._context, prompt, spoken=False)).strip()
        if len(prompt.syllables) > _MOST_SPELLED and prompt.hanzi:
            words = ""
        return words, self._context.characters(prompt.hanzi), item.meaning

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        mark = {None: "not tried", True: "right", False: "wrong"}[self.session.marks.get(index.row())]
        return ", ".join([*filter(None, self.texts(index.row())), mark])


class _Row(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(100, 36)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        items, area = index.model(), option.rect
        assert isinstance(items, _Items)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        if chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(theme.colour("accent_soft" if chosen else "sunken"))
            painter.drawRoundedRect(area.adjusted(0, 1, 0, -1), 8, 8)
        spot = QRect(area.x() + 9, area.y() + 10, 16, 16)
        if (ok := items.session.marks.get(index.row())) is None:
            painter.setBrush(theme.colour("accent" if chosen else "outline"))
            painter.drawEllipse(spot.adjusted(5, 5, -5, -5))
        else:
            theme.icon(*(("check", "good") if ok else ("cross", "bad"))).paint(painter, spot)
        x = area.x() + 34
        looks = ((font(15, bold=chosen), "text", 50), (font(15), "text", 26), (font(12), "muted", 0))
        for text, (face, colour, least) in zip(items.texts(index.row()), looks, strict=True):
            painter.setFont(face)
            painter.setPen(theme.colour(colour))
            room = area.right() - 6 - x
            if text and room > 24:
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
                painter.drawText(x, area.y() + 23, shown)
                x += max(least, painter.fontMetrics().horizontalAdvance(shown) + 10)
        painter.restore()


class _List(QListView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and down move through the drill; the other keys are the view's."""
        if event.text() or event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Return):
            event.ignore()
        else:
            super().keyPressEvent(event)


class Sidebar(QFrame):
    item_chosen = Signal(int)

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.chooser = Chooser()
        self.hint = label("", "caption", wrap=True)
        self.hint.setContentsMargins(4, 0, 4, 0)
        self._model, self.items = _Items(context, session), _List()
        self.items.setAccessibleName("Items of the drill")
        self.items.setProperty("kind", "quiet")
        self.items.setMinimumHeight(38)
        self.items.setUniformItemSizes(True)
        self.items.setLayoutMode(QListView.LayoutMode.Batched)
        self.items.setBatchSize(500)
        self.items.setItemDelegate(_Row(self))
        self.items.setModel(self._model)
        self.items.selectionModel().currentRowChanged.connect(self._row_changed)
        self.refresh()
        self.typed = TypeBox(context)
        open_file = Button("Open a list or sound…", context.open_asked.emit, icon="folder", tip="Ctrl+O")
        column(self.chooser, self.hint, (self.items, 1), self.typed, open_file, gap=8, margin=14, on=self)
        self.abbreviate(False)

    def abbreviate(self, short: bool) -> None:
        self.setFixedWidth(224 if short else 256)

    def show_session(self, session: Session) -> None:
        self._model.beginResetModel()
        self._model.session = session
        self._model.endResetModel()
        self.refresh()
        hints = (contrast.hint for contrast in contrasts().values() if contrast.drill == session.drill)
        self.hint.setText(session.exercise.why or next(hints, ""))
        self.hint.setVisible(bool(self.hint.text()))
        self.chooser.show_session(session)

    def refresh(self) -> None:
        """After the session's index or marks have changed."""
        self.items.setCurrentIndex(self._model.index(self._model.session.index))
        self.items.viewport().update()

    def _row_changed(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() != self._model.session.index:
            self.item_chosen.emit(index.row())
