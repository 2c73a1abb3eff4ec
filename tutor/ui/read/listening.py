"""Hearing the whole text in the native voice, while the page follows along."""

from tutor.mandarin.prompt import Prompt
from tutor.ui.kit.widgets import Button
from tutor.ui.read.page import Page
from tutor.ui.services.context import Context
from tutor.ui.services.speaking import ModelPlayer


class ListenButton(Button):
    def __init__(self, context: Context, page: Page) -> None:
        super().__init__("Listen", icon="speaker", tip="Hear the text, from the chosen syllable on (L)")
        self._context, self._page = context, page
        self._prompt: Prompt | None = None
        self._offered_voice = False
        self.player = ModelPlayer(context, self)
        self.player.reached.connect(page.follow)
        self.player.changed.connect(self._follow_player)
        self.clicked.connect(self._toggle)

    def set_prompt(self, prompt: Prompt | None) -> None:
        if not (prompt and self._prompt and prompt.text == self._prompt.text):
            self.stop()
        self._prompt = prompt
        self.setVisible(prompt is not None)

    def stop(self) -> None:
        self.player.stop()

    def _toggle(self) -> None:
        if self.player.playing or not self._prompt:
            self.stop()
        elif not (self._context.voice.installed or self._offered_voice):
            from tutor.ui.setup.voice_dialog import offer_voice

            self._offered_voice = True  # Whoever declines it hears the tones hummed from then on.
            offer_voice(self._context, self)
        else:
            place = self._page.current
            self.player.play(self._prompt, start=0 if place is None else self._page.cells[place].syllable)

    def _follow_player(self) -> None:
        self.relabel(*(("Stop", "stop") if self.player.playing else ("Listen", "speaker")))
        if not self.player.playing:
            self._page.follow(0, 0)
