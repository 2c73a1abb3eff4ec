"""The parts that every view is built from. Text given to them is always shown as plain text."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeySequence, QPainter, QPaintEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from tutor.ui.kit.theme import GAP, font, theme

Role = Literal["", "hero", "title", "heading", "lead", "muted", "caption", "good", "bad", "warn"]
Kind = Literal["", "primary", "quiet", "danger", "live", "tab", "segment"]
Tint = Literal["plain", "good", "bad", "warn", "accent"]

_ICON_COLOURS = {"primary": "on_accent", "danger": "bad", "live": "good", "quiet": "muted", "tab": "muted"}

STRETCH = None
"""In `row` and `column`: the room that is left over."""
Part = QWidget | QLayout | int | None | tuple[QWidget | QLayout, int]
"""A widget or layout, alone or with its stretch factor; a space in pixels; or `STRETCH`."""


def row(*parts: Part, gap: int = 8, margin: int = 0, on: QWidget | None = None) -> QBoxLayout:
    """Parts side by side; `on` makes it that widget's layout."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margin, on)


def column(*parts: Part, gap: int = GAP, margin: int = 0, on: QWidget | None = None) -> QBoxLayout:
    """Parts from top to bottom; `on` makes it that widget's layout."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margin, on)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margin: int, on: QWidget | None
) -> QBoxLayout:
    box = QBoxLayout(direction, on)
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def clear(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet selects on, such as a label's "role"."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def tooltip(text: str) -> str:
    """Text made safe for a tool tip, which has no plain-text mode."""
    return f"<qt>{html.escape(native_keys(text))}</qt>" if text else ""


def native_keys(text: str) -> str:
    """With each shortcut spelled as this system spells it: "Ctrl+O" is "⌘O" on macOS."""
    native = QKeySequence.SequenceFormat.NativeText
    return re.sub(
        r"Ctrl\+(Shift\+)?\w+", lambda keys: QKeySequence(keys[0]).toString(native) or keys[0], text
    )


def shortcut(view: QWidget, keys: str, action: Callable[[], object]) -> None:
    """A key that works while this view is showing. A text box with the focus keeps its letters."""
    QShortcut(QKeySequence(keys), view).activated.connect(action)


def label(text: str = "", role: Role = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if centred:
        result.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return result


def combo(name: str, choices: Mapping[str, str] | None = None) -> QComboBox:
    """A drop-down list with this accessible name. `choices` maps each item's data to its text."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setItemDelegate(QStyledItemDelegate(box))  # The default one ignores the style sheet.
    box.setMaxVisibleItems(14)
    box.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    box.setMinimumContentsLength(10)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, text in (choices or {}).items():
        box.addItem(text, value)
    return box


def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    """Ask before a step that cannot be undone. Enter and Escape both decline."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Mandarin Tutor", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    accept = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    restyle(accept, "kind", "danger")
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is accept


class Button(QPushButton):
    """`tip` is also the accessible name of a button that has only an icon."""

    def __init__(
        self,
        text: str = "",
        on_click: Callable[[], object] | None = None,
        *,
        kind: Kind = "",
        icon: str = "",
        tip: str = "",
    ) -> None:
        super().__init__()
        self._icon, self._tip = icon, native_keys(tip)
        self.setProperty("kind", kind)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(18, 18))
        self.setToolTip(tooltip(tip))
        self.relabel(text)
        if on_click:
            self.clicked.connect(lambda: on_click())
        self.toggled.connect(self._tint)
        theme.changed.connect(self._follow_theme)

    def showEvent(self, event: QShowEvent) -> None:
        self._tint()

    def _follow_theme(self) -> None:
        if self.isVisible():  # The rest catch up as they are shown.
            self._tint()

    def abbreviate(self, short: bool) -> None:
        """Show the icon alone, where there is no room for the text."""
        name = self.accessibleName()
        self.relabel("" if short else name)
        self.setAccessibleName(name)

    def relabel(self, text: str, icon: str | None = None) -> None:
        self._icon = self._icon if icon is None else icon
        self.setText(" " * bool(self._icon and text) + text.replace("&", "&&"))
        self.setAccessibleName(text or self._tip)
        self._tint()

    def _tint(self) -> None:
        if self._icon:
            colour = "accent" if self.isChecked() else _ICON_COLOURS.get(self.property("kind"), "text")
            if (icon := theme.icon(self._icon, colour)).cacheKey() != self.icon().cacheKey():
                self.setIcon(icon)


class Icon(QWidget):
    """An icon on its own; with `disc`, on a circle of its soft colour."""

    def __init__(self, name: str, colour: str = "muted", size: int = 20, *, disc: bool = False) -> None:
        super().__init__()
        self._name, self._colour, self._disc = name, colour, disc
        self.setFixedSize(size, size)

    def change(self, name: str, colour: str) -> None:
        self._name, self._colour = name, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = self.width() // 4 * self._disc
        with smooth_painter(self) as painter:
            if self._disc:
                painter.setBrush(theme.colour(f"{self._colour}_soft"))
                painter.drawEllipse(self.rect())
            area = self.rect().adjusted(inset, inset, -inset, -inset)
            theme.icon(self._name, self._colour).paint(painter, area)


def smooth_painter(widget: QWidget) -> QPainter:
    """An antialiased painter with no pen, for a `with` statement."""
    painter = QPainter(widget)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


class Card(QFrame):
    """A rounded panel with its parts in a column, `body`, under an optional heading."""

    def __init__(self, *parts: Part, title: str = "", tint: Tint = "plain", margin: int = 16) -> None:
        super().__init__()
        self.setProperty("card", tint)
        heading = [label(title, "heading")] if title else []
        self.body = column(*heading, *parts, gap=8, margin=margin, on=self)

    def set_tint(self, tint: Tint) -> None:
        restyle(self, "card", tint)


class Chip(QWidget):
    """A small pill, such as "tone 4" with a tick. `ok` adds a tick or a cross to the colour."""

    def __init__(self, text: str = "", ok: bool | None = None) -> None:
        super().__init__()
        self.setFont(font(13, bold=True))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.change(text, ok)

    def change(self, text: str, ok: bool | None = None) -> None:
        self.text, self.ok = text, ok
        self.setAccessibleName(text + {None: "", True: ": right", False: ": wrong"}[ok])
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        width = QFontMetrics(self.font()).horizontalAdvance(self.text)
        return QSize(width + (22 if self.ok is None else 39), 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = {None: "muted", True: "good", False: "bad"}[self.ok]
        with smooth_painter(self) as painter:
            painter.setBrush(theme.colour("surface"))
            painter.setPen(theme.colour(colour, 0.4))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 12.5, 12.5)
            painter.setPen(theme.colour(colour))
            painter.drawText(QRectF(11, 0, self.width(), 25), Qt.AlignmentFlag.AlignVCenter, self.text)
            if self.ok is not None:
                theme.icon("check" if self.ok else "cross", colour).paint(
                    painter, self.width() - 24, 5, 16, 16
                )


class Segments(QFrame):
    """A choice among a few, side by side. `choices` maps each value to its text."""

    chosen = Signal(str)
    """By the user; `choose` is silent."""

    def __init__(self, name: str, choices: Mapping[str, str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.buttons = {value: Button(text, kind="segment") for value, text in choices.items()}
        self._group = group = QButtonGroup(self)
        for button in self.buttons.values():
            button.setCheckable(True)
            group.addButton(button)
        group.buttonToggled.connect(self._toggled)  # The arrow keys check a button without a click.
        row(*self.buttons.values(), gap=0, margin=3, on=self)
        self.choose(next(iter(choices)))

    @property
    def value(self) -> str:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def choose(self, value: str) -> None:
        with QSignalBlocker(self._group):
            self.buttons[value].setChecked(True)

    def _toggled(self, button: QWidget, checked: bool) -> None:
        if checked:
            self.chosen.emit(self.value)


class EmptyState(QWidget):
    """What a view shows before it has anything: why, and what to do next."""

    def __init__(self, icon: str, title: str, text: str, *actions: QWidget) -> None:
        super().__init__()
        self.title, self.text = (
            label(title, "heading", centred=True),
            label(text, "muted", wrap=True, centred=True),
        )
        self.text.setMaximumWidth(440)
        disc = Icon(icon, "accent", 64, disc=True)
        parts: list[tuple[Part, ...]] = [(disc,), (self.title,), ((self.text, 100),), actions]
        column(STRETCH, *(row(STRETCH, *each, STRETCH) for each in parts), STRETCH, on=self)
