"""The box for typing anything to say, which offers likely words for pinyin without tones."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.mandarin.meanings import likely_words
from tutor.ui.kit.widgets import column, label, restyle
from tutor.ui.practice.prompt import spelled
from tutor.ui.services.context import Context

MOST_SYLLABLES = 30
_MOST_OFFERED = 5


def _read(text: str) -> Item | list[Item]:
    """What was typed, or the words that it may stand for."""
    try:
        item = Item(text)
        if len(item.prompt.syllables) > MOST_SYLLABLES:
            raise TutorError(f"For more than {MOST_SYLLABLES} syllables, use the Read aloud tab.")
    except TutorError:
        if words := likely_words(text):
            return [Item(*word) for word in words[:_MOST_OFFERED]]
        raise
    return replace(item, meaning=item.gloss)


class TypeBox(QWidget):
    chosen = Signal(object)
    """An `Item`."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._likely: list[Item] = []
        self.line = QLineEdit(placeholderText="Type anything: nihao, 你好")
        self.line.setAccessibleName("Type something to say, in pinyin or characters")
        self.message, self.offers = label("", "bad", wrap=True), QListWidget()
        self.offers.setAccessibleName("Likely words")
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(self.message, self.offers, self.line, gap=6, on=self)
        self.line.textEdited.connect(self._withdraw)
        self.offers.clicked.connect(lambda index: self._choose(self._likely[index.row()]))
        context.learner_changed.connect(self.clear)
        self._withdraw()

    def clear(self) -> None:
        self.line.clear()
        self._withdraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that its controls pass on go no further: Enter here is not Next."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or event.isAutoRepeat():
            return
        if self._likely:
            self._choose(self._likely[self.offers.currentRow()])
        elif text := self.line.text().strip():
            self._context.worker.run(lambda: _read(text), self._offer, self._tell, key="practice typed")

    def _offer(self, found: Item | list[Item]) -> None:
        if isinstance(found, Item):
            self._choose(found)
            return
        context, self._likely = self._context, found
        for item in found:
            spelling = "".join(spelled(context, item.prompt, spoken=False))
            self.offers.addItem(f"{spelling}  {context.characters(item.hanzi)}  {item.meaning}")
        self._tell("No tones: which word?", "muted")
        self.offers.show()
        row_height = self.offers.sizeHintForRow(0)
        self.offers.setFixedHeight(
            min(len(found), self.window().height() // 4 // row_height) * row_height + 6
        )
        self.offers.setCurrentRow(0)
        self.offers.setFocus()

    def _choose(self, item: Item) -> None:
        self.clear()
        self.chosen.emit(item)

    def _tell(self, text: str, role: str = "bad") -> None:
        restyle(self.message, "role", role)
        self.message.setText(text)
        self.message.show()

    def _withdraw(self) -> None:
        self._context.worker.cancel("practice typed")
        self._likely = []
        self.offers.clear()
        self.offers.hide()
        self.message.hide()
