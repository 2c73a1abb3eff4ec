"""The pinyin chart: every syllable, to hear in any tone and to practise."""

from functools import partial
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from tutor.audio.voice import Model
from tutor.lists.items import Drill, Item
from tutor.mandarin.scripts import to_zhuyin
from tutor.mandarin.syllables import FINALS, INITIALS, SYLLABLES, printed_final, spell
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, label, row, shortcut
from tutor.ui.services.context import Context

_TONES = ("1", "2", "3", "4")
_FINAL_NAMES = {"ii": "(z)i", "iii": "(zh)i"}


class Chart(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.syllable, self.source = label(), label("Pick a syllable to hear it.", "muted")
        self.syllable.setFont(font(32))
        self.syllable.setMinimumWidth(150)
        self.tones = Segments("Tone", dict.fromkeys(_TONES, ""))
        self.practise = Button("Say it", self._practise, kind="primary", icon="mic", tip="S")
        self._cells: dict[str, QTableWidgetItem] = {}
        self._base = "pa"
        self.table = self._table()
        play = Button("Play", self._play, icon="speaker", tip="P")
        bar = row(8, self.syllable, self.tones, play, 8, self.source, STRETCH, self.practise, gap=10)
        column(Card(bar, margin=10), (self.table, 1), on=self)
        self.table.currentItemChanged.connect(self._select)
        self.table.itemClicked.connect(lambda cell: self._play() if cell.text() else None)
        for tone, button in self.tones.buttons.items():
            button.setMinimumWidth(72)
            shortcut(self, tone, button.click)
        self.tones.chosen.connect(self._play)
        for keys, action in (("P", self._play), ("Return", self._play), ("S", self._practise)):
            shortcut(self, keys, action)
        context.settings_changed.connect(self._restyle)
        theme.changed.connect(self._restyle)
        self._restyle()
        self.table.setCurrentItem(self._cells[self._base])

    def _table(self) -> QTableWidget:
        table = QTableWidget(len(FINALS), len(INITIALS))
        table.setHorizontalHeaderLabels([initial or "–" for initial in INITIALS])
        table.setVerticalHeaderLabels([_FINAL_NAMES.get(f) or printed_final(f) for f in FINALS])
        for (y, final), (x, initial) in product(enumerate(FINALS), enumerate(INITIALS)):
            cell, base = QTableWidgetItem(), spell(initial, final)
            cell.setFlags(Qt.ItemFlag.NoItemFlags)
            if SYLLABLES.get(base) == (initial, final):
                cell.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setData(Qt.ItemDataRole.UserRole, base)
                self._cells[base] = cell
            table.setItem(y, x, cell)
        table.setAccessibleName("Pinyin chart")
        table.setFont(font(13))
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setTextElideMode(Qt.TextElideMode.ElideNone)
        table.setTabKeyNavigation(False)
        table.setCornerButtonEnabled(False)
        table.setAlternatingRowColors(True)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.horizontalHeader().setMinimumSectionSize(52)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(30)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setSectionsClickable(False)
        return table

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.table.setFocus()

    def _item(self, tone: str) -> Item:
        return Item(self._base + tone)

    def _select(self, cell: QTableWidgetItem | None) -> None:
        if cell and cell.text():
            self._base = cell.data(Qt.ItemDataRole.UserRole)
            self._draw()

    def _restyle(self) -> None:
        zhuyin = self._context.learner.spelling == "zhuyin"
        for base, cell in self._cells.items():
            cell.setText(to_zhuyin(base, 1) if zhuyin else base.replace("v", "ü"))
        # Denser than other tables, so that all 22 columns fit, with a selection that stands out among them.
        self.table.setStyleSheet(
            "QTableView::item { padding: 0; } QHeaderView::section:vertical { border: none; }"
            f"QTableView::item:selected {{ background: {theme.colours.solid}; color: white; }}"
        )
        self._draw()

    def _draw(self) -> None:
        for tone, button in self.tones.buttons.items():
            button.relabel(self._context.spelling(self._item(tone).prompt.syllables[0]))
        self.syllable.setText(self.tones.buttons[self.tones.value].text())
        self.syllable.setStyleSheet(f"color: {self._context.tone_colour(int(self.tones.value))}")

    def _play(self) -> None:
        self._draw()
        prompt = self._item(self.tones.value).prompt
        self._context.worker.run(partial(self._context.voice.say, prompt), self._sound, key="chart")

    def _sound(self, model: Model) -> None:
        advice = ". Get the native voice to hear the syllable itself." if model.source == "hum" else ""
        self.source.setText(model.label + advice)
        if self.isVisible():
            self._context.player.play(model.samples)

    def _practise(self) -> None:
        tones = sorted(_TONES, key=lambda tone: tone != self.tones.value)
        title = f"{self._cells[self._base].text()} in four tones"
        self._context.practise(Drill(title, tuple(map(self._item, tones))))
