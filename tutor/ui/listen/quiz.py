"""The ear test: its topics with their scores, beside a round on the chosen one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from tutor.study.listening import topics
from tutor.study.progress import hearing
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Card, label, row
from tutor.ui.listen.round import Round
from tutor.ui.services.context import Context


class Quiz(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.round = Round(context)
        self.topics = QListWidget()
        self.topics.setAccessibleName("Topic")
        self.topics.setProperty("kind", "quiet")
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scores = {key: label("", "caption") for key in topics()}
        for key, score in self._scores.items():
            item, overlay = QListWidgetItem(topics()[key].title, self.topics), QWidget()
            overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            row(STRETCH, score, on=overlay)
            self.topics.setItemWidget(item, overlay)
        side = Card(self.topics, margin=6)
        side.setFixedWidth(240)
        row(side, (self.round, 1), gap=GAP, on=self)
        self.topics.currentRowChanged.connect(lambda place: self.round.deal(list(topics().values())[place]))
        self.round.speaking_asked.connect(lambda: context.practise(self.round.topic.drill))
        self.round.answered.connect(self._load_scores)
        context.learner_changed.connect(self._load_scores)
        # Without a voice only tones can be played, so they are the better place to start.
        self.choose("b/p" if context.voice.installed else "tones")

    def choose(self, topic: str) -> None:
        self.topics.setCurrentRow(list(topics()).index(topic))

    def showEvent(self, event: QShowEvent) -> None:
        self._load_scores()

    def _load_scores(self) -> None:
        def show(shares: dict[str, float]) -> None:
            for key, score in self._scores.items():
                score.setText(f"{shares[key]:.0%}" if key in shares else "")

        context = self._context
        context.worker.run(partial(hearing, context.history, context.learner.id), show, key="ear")
