"""The Listen view: an ear test and the pinyin chart, one at a time."""

from functools import cached_property

from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Segments, column, row
from tutor.ui.listen.chart import Chart
from tutor.ui.listen.quiz import Quiz
from tutor.ui.services.context import Context
from tutor.ui.setup.voice_dialog import offer_voice


class ListenView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.quiz = Quiz(context)
        self.pages = Segments("Listening", {"quiz": "Which did you hear?", "chart": "Pinyin chart"})
        self._stack = QStackedWidget()
        self._stack.addWidget(self.quiz)
        voice = Button("Native voice…", lambda: offer_voice(context, self), kind="quiet", icon="download")
        column(row(self.pages, STRETCH, voice), (self._stack, 1), on=self).setContentsMargins(
            MARGIN, GAP, MARGIN, GAP
        )
        self.pages.chosen.connect(self._turn)

    @cached_property
    def chart(self) -> Chart:
        chart = Chart(self._context)
        self._stack.addWidget(chart)
        return chart

    def _turn(self, page: str) -> None:
        self._context.player.stop()
        self._stack.setCurrentWidget(self.quiz if page == "quiz" else self.chart)
