"""The button that says whether the tutor is listening, and that keeps it listening between takes."""

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from tutor.acoustics.endpointer import Ending
from tutor.acoustics.sound import Floats
from tutor.ui.kit.widgets import Button, restyle, tooltip
from tutor.ui.services.context import Context

_UNATTENDED_MS = 120_000
_LONGEST_HOLD_MS = 60_000
_AFTER_RELEASE_MS = 150
"""People let go as they finish, and the last of their sound is still on its way."""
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
    "waiting": ("Go on…", "clock", "live"),
    "hold": ("Hold Space", "mic", "primary"),
    "recording": ("Speak now…", "wave", "live"),
}


class ListeningButton(Button):
    """Every take is saved, so it listens only while it is in sight in the active window, and stops when the
    learner seems to have left. With `by_hand` on, a take is what is said while it or Space is held down."""

    ending = Signal(object, int)
    """An `Ending` and its rate."""

    def __init__(self, context: Context) -> None:
        super().__init__(icon="mic")
        self._recorder, self._player = context.recorder, context.player
        self._wanted, self._active, self._held, self._syllables = True, True, False, 1
        self._unattended = QTimer(self, singleShot=True, interval=_UNATTENDED_MS)
        self._unattended.timeout.connect(lambda: self.switch(False))
        self._letting_go = QTimer(self, singleShot=True)
        self._letting_go.timeout.connect(self._end_hold)
        self.by_hand = Button(
            "Hold to talk",
            kind="quiet",
            icon="hand",
            tip="For a noisy room: listen only while Space is down (T)",
        )
        self.by_hand.setCheckable(True)
        self.by_hand.toggled.connect(self._change_mode)
        self.pressed.connect(self.press)
        self.released.connect(self.let_go)
        self.setFixedWidth(156)
        context.recorder.changed.connect(self._show_state)
        self._change_mode()

    def expect(self, syllables: int) -> None:
        """Start afresh for a new prompt, dropping whatever is being said for the last one."""
        self._syllables = syllables
        self.resume()

    def resume(self) -> None:
        if self._wanted and self._active and self.isVisible():
            self._held = False
            self._unattended.start()
            self._listen()

    def accept(self) -> None:
        """The take that was last offered is complete: listen for another."""
        if self._on:
            self._listen()

    def stay_awake(self) -> None:
        """The learner is still here."""
        if self._on:
            self._unattended.start()

    def switch(self, on: bool) -> None:
        self._wanted = on
        if on:
            self._active = True
            self.resume()
        else:
            self._rest()

    def press(self) -> None:
        if not (self.by_hand.isChecked() and self._on):
            self.switch(not self._on)
            return
        self._letting_go.start(_LONGEST_HOLD_MS)
        if not self._held:
            self._held = True
            self._recorder.hold(self._heard)

    def let_go(self) -> None:
        if self._held:
            self._letting_go.start(_AFTER_RELEASE_MS)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._active = self._active or self.isActiveWindow()
        self.resume()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._on:
            self._rest()

    def event(self, event: QEvent) -> bool:
        if event.type() in _ATTENTION:
            self._active = _ATTENTION[event.type()]
            if not self._active and self._on:
                self._rest()
            elif not self._on:
                self.resume()
        return super().event(event)

    @property
    def _on(self) -> bool:
        return self._unattended.isActive()

    def _change_mode(self) -> None:
        by_hand = self.by_hand.isChecked()
        self.setToolTip(
            tooltip("Hold this or Space while you speak" if by_hand else "Start or stop listening (Space)")
        )
        self.resume()
        self._show_state()

    def _listen(self) -> None:
        if self.by_hand.isChecked():
            self._recorder.cancel()
            self._recorder.open()
        else:
            self._recorder.follow(self.ending.emit, self._syllables)
        self._show_state()

    def _rest(self) -> None:
        self._unattended.stop()
        self._recorder.release()
        self._held = False
        self._show_state()

    def _end_hold(self) -> None:
        if self._held:
            self._held = False
            self._recorder.finish()

    def _heard(self, samples: Floats, rate: int) -> None:
        self._held = False
        self.ending.emit(Ending(samples, "end"), rate)

    def _show_state(self) -> None:
        state: str = self._recorder.state
        if not self._on:
            state = "off"
        elif self._recorder.problem:
            state = "problem"
        elif state == "ready" and self.by_hand.isChecked():
            state = "hold"
        elif state == "ready" and not self._player.playing:  # Only for a moment after each take.
            state = "listening"
        text, icon, kind = _LOOKS[state]
        restyle(self, "kind", kind)
        self.relabel(text, icon)
