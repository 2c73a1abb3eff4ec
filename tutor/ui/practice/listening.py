"""The button that says whether the tutor is listening, and that keeps it listening between takes."""

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from tutor.acoustics.sound import Floats
from tutor.ui.context import Context
from tutor.ui.widgets import Button, restyle

_UNATTENDED_MS = 120_000
_ATTENTION = {
    QEvent.Type.WindowActivate: True,
    QEvent.Type.WindowUnblocked: True,
    QEvent.Type.WindowDeactivate: False,
    QEvent.Type.WindowBlocked: False,
}
_TEXTS = {
    "off": "Start listening",
    "opening": "One moment…",
    "ready": "Wait…",
    "listening": "Listening…",
    "hearing": "Hearing you…",
    "recording": "Recording…",
}


class ListeningButton(Button):
    """Every take is saved, so it listens only while it is in sight in the active window, and stops when the
    learner seems to have left."""

    take = Signal(object, int)
    paused = Signal(object, int)
    """With a word that may or may not be finished."""

    def __init__(self, context: Context) -> None:
        super().__init__("", self.switch, icon="mic", tip="Start or stop listening (Space)")
        self._recorder, self._player = context.recorder, context.player
        self._wanted, self._active, self._syllables = True, True, 1
        self._unattended = QTimer(self, singleShot=True, interval=_UNATTENDED_MS)
        self._unattended.timeout.connect(self.switch)
        self.setFixedWidth(170)
        context.recorder.changed.connect(self._show_state)
        self._show_state()

    def expect(self, syllables: int) -> None:
        """Start afresh for a new prompt, dropping whatever is being said for the last one."""
        self._syllables = syllables
        self.resume()

    def resume(self) -> None:
        if self._wanted and self._active and self.isVisible():
            self._listen()
            self._unattended.start()

    def switch(self, on: bool | None = None) -> None:
        self._wanted = not self._recorder.armed if on is None else on
        if self._wanted:
            self._active = True
            self.resume()
        else:
            self._rest()

    def showEvent(self, event: QShowEvent) -> None:
        self._active = self._active or self.isActiveWindow()
        self.resume()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._unattended.isActive():
            self._rest()

    def event(self, event: QEvent) -> bool:
        if event.type() in _ATTENTION:
            self._active = _ATTENTION[event.type()]
            if not self._active and self._unattended.isActive():
                self._rest()
            elif not self._recorder.armed:
                self.resume()
        return super().event(event)

    def _listen(self) -> None:
        self._recorder.listen(self._heard, syllables=self._syllables, on_pause=self.paused.emit)

    def _rest(self) -> None:
        self._unattended.stop()
        self._recorder.release()

    def _heard(self, samples: Floats, rate: int) -> None:
        self._listen()
        self.take.emit(samples, rate)

    def _show_state(self) -> None:
        state, problem = self._recorder.state if self._recorder.armed else "off", self._recorder.problem
        kind = (
            "primary"
            if state == "off"
            else "live"
            if state in ("listening", "hearing") and not problem
            else ""
        )
        restyle(self, "kind", kind)
        text = (
            "No sound"
            if problem
            else "Playing…"
            if state == "ready" and self._player.playing
            else _TEXTS[state]
        )
        self.relabel(text, "warn" if problem else "wave" if state == "hearing" else "mic")
