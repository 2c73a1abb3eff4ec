"""The button that says whether the tutor is listening, and that keeps it listening between takes."""

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from tutor.acoustics.sound import Floats
from tutor.ui.kit.widgets import Button, restyle
from tutor.ui.services.context import Context

_UNATTENDED_MS = 120_000
_ATTENTION = {
    QEvent.Type.WindowActivate: True,
    QEvent.Type.WindowUnblocked: True,
    QEvent.Type.WindowDeactivate: False,
    QEvent.Type.WindowBlocked: False,
}
_LOOKS = {
    "off": ("Start listening", "mic", "primary"),
    "opening": ("One moment…", "mic", ""),
    "problem": ("No sound", "warn", ""),
    "ready": ("Playing…", "speaker", ""),
    "listening": ("Listening…", "mic", "live"),
    "hearing": ("Hearing you…", "wave", "live"),
    "recording": ("Recording…", "mic", "live"),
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

    def stay_awake(self) -> None:
        """The learner is still here."""
        if self._unattended.isActive():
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
        state: str = self._recorder.state
        if not self._recorder.armed:
            state = "off"
        elif self._recorder.problem:
            state = "problem"
        elif state == "ready" and not self._player.playing:  # Only for a moment after each take.
            state = "listening"
        text, icon, kind = _LOOKS[state]
        restyle(self, "kind", kind)
        self.relabel(text, icon)
