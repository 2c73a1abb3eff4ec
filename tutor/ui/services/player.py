"""Playback for the views."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from tutor.acoustics.sound import RATE, Floats
from tutor.audio.devices import Devices
from tutor.audio.playback import Playback
from tutor.errors import TutorError


class Player(QObject):
    """One sound at a time. The recorder does not listen for short takes while it plays."""

    changed = Signal()
    started = Signal(object, float)
    """The samples that are about to be played, and their rate."""
    failed = Signal(str)

    def __init__(self, devices: Devices) -> None:
        super().__init__()
        self._playback = Playback(devices)
        self._then: Callable[[], object] | None = None
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._poll)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self, samples: Floats, rate: float = RATE, then: Callable[[], object] | None = None) -> None:
        """`then` is called when the sound is over or has failed, but not if it is stopped or replaced."""
        self._playback.play(samples, rate)
        self._then = then
        self._timer.start()
        self.started.emit(samples, rate)
        self.changed.emit()

    def stop(self) -> None:
        self._playback.stop()
        self._then = None
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def _poll(self) -> None:
        try:
            if self._playback.still_playing():
                return
        except TutorError as error:
            self.failed.emit(str(error))
        then = self._then
        self.stop()
        if then:
            then()
