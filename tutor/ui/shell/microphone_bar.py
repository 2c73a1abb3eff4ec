"""The level meter, and the choice of microphone."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import Icon, combo, row, smooth_painter
from tutor.ui.services.context import Context
from tutor.ui.services.recorder import Recorder

_PITCH = 6
_TOO_LOUD = 0.9


class LevelMeter(QWidget):
    """A rising row of bars that follows the recorder."""

    def __init__(self, recorder: Recorder, bars: int = 7, height: int = 18) -> None:
        super().__init__()
        self.setAccessibleName("Microphone level")
        self.setFixedSize(bars * _PITCH, height)
        self._bars, self.lit = bars, 0
        recorder.level.connect(self._follow)

    def _follow(self, level: float) -> None:
        if (lit := round(level * self._bars)) != self.lit:
            self.lit = lit
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for bar in range(self._bars):
                part = (bar + 1) / self._bars
                height = self.height() * (0.25 + 0.75 * part)
                colour = "outline" if bar >= self.lit else "warn" if part > _TOO_LOUD else "good"
                painter.setBrush(theme.colour(colour))
                painter.drawRoundedRect(QRectF(bar * _PITCH, self.height() - height, 3.5, height), 1.7, 1.7)


class MicrophoneBar(QWidget):
    def __init__(self, context: Context, *, meter: bool = True) -> None:
        super().__init__()
        self._context = context
        self._icon, self.meter = Icon("mic", size=18), LevelMeter(context.recorder)
        self.chooser = combo("Microphone")
        self.chooser.setProperty("kind", "quiet")
        self.chooser.setMinimumWidth(186)
        self.chooser.view().setMinimumWidth(320)
        self.chooser.activated.connect(lambda: context.update_learner(microphone=self.chooser.currentData()))
        self._listed: object = None
        row(self._icon, self.meter, (self.chooser, 1), gap=4, on=self)
        self.meter.setVisible(meter)
        context.recorder.changed.connect(self._refresh)
        context.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recorder = self._context.recorder
        self._icon.change(
            "mic", "bad" if recorder.problem else "muted" if recorder.state == "off" else "good"
        )
        if (listed := (recorder.names, recorder.device)) != self._listed:
            self._listed = listed
            self.chooser.clear()
            self.chooser.addItem("Default microphone", "")
            for name in recorder.names:
                self.chooser.addItem(name, name)
            self.chooser.setCurrentIndex(max(0, self.chooser.findData(recorder.device)))
