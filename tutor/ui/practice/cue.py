"""In a dialogue, the other speaker's line."""

from collections.abc import Callable

from tutor.acoustics.sound import Floats
from tutor.lists.items import Item
from tutor.ui.kit.widgets import Button, Card, label, row, shortcut
from tutor.ui.practice.prompt import spelled
from tutor.ui.services.context import Context
from tutor.ui.services.speaking import ModelPlayer


class CueBar(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(tint="accent", margin=4)
        self._context, self.player = context, ModelPlayer(context, self)
        self.item: Item | None = None
        self.recording: tuple[Floats, int] | None = None
        """The teacher's own, which is played in place of the native voice."""
        self.again = Button("", self.play, kind="quiet", icon="chat", tip="Hear the other speaker again (D)")
        self.words, self._meaning = label(wrap=True), label("", "muted", wrap=True)
        self.body.addLayout(row(self.again, (self.words, 3), (self._meaning, 2), 6))
        shortcut(self, "D", self.again.click)
        context.settings_changed.connect(lambda: self.show_line(self.item))
        self.hide()

    def show_line(self, item: Item | None) -> None:
        if item is not self.item:
            self.player.stop()
            self.recording = None
        self.item = item
        self.setVisible(item is not None)
        if item:
            spelling = "".join(spelled(self._context, item.prompt))
            self.again.relabel(item.speaker[:20])
            self.words.setText(f"{self._context.characters(item.hanzi)}  {spelling}".strip())
            self._meaning.setText(item.meaning)

    def play(self, then: Callable[[], object] | None = None) -> None:
        """`then` follows the line, or is called at once where there is none."""
        if self.recording and self.isVisible():
            self._context.player.play(*self.recording, then)
        elif self.item and self.isVisible():
            self.player.play(self.item.prompt, then=then)
        elif then:
            then()
