"""Which did you hear? A contrast has to be heard before it can be said."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from tutor.study.drills import Contrast, contrasts
from tutor.study.listening import Question, make_round
from tutor.study.progress import Day, recent_accuracy, results_by_day
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, EmptyState, column, label, row, shortcut
from tutor.ui.listen.choice import Choice, Tally
from tutor.ui.services.context import Context
from tutor.ui.setup.voice_dialog import offer_voice
from tutor.ui.shell.messages import announce

_MOST_CHOICES = 4
_PAUSE_AFTER_RIGHT_MS = 900
_GOOD_ROUND = 0.8


class Quiz(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._contrasts = [contrast for contrast in contrasts().values() if contrast.sounds]
        self.questions: list[Question] = []
        self.answers: list[bool] = []
        self.position = 0
        self._chosen = 0
        self._heard = False
        self._moving_on = QTimer(self, singleShot=True, interval=_PAUSE_AFTER_RIGHT_MS)
        self._moving_on.timeout.connect(self._next)
        self._build()
        for index, choice in enumerate(self.choices):
            choice.clicked.connect(partial(self._choose, index))
            shortcut(self, str(index + 1), choice.click)
        shortcut(self, "P", self._play)
        shortcut(self, "N", self._next)
        self.topics.currentRowChanged.connect(lambda: self._deal())
        for signal in (context.voice_changed, context.learner_changed):
            signal.connect(self._deal)
        context.settings_changed.connect(self._draw)
        # Without a voice only tones can be played, so they are the better place to start.
        keys = [contrast.key for contrast in self._contrasts]
        self.topics.setCurrentRow(0 if context.voice.installed else keys.index("tones"))

    def _build(self) -> None:
        context = self._context
        self.topics = QListWidget()
        self.topics.setAccessibleName("Contrast")
        self.topics.setProperty("kind", "quiet")
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scores = [label("", "caption") for _ in self._contrasts]
        for contrast, score in zip(self._contrasts, self._scores, strict=True):
            item, overlay = QListWidgetItem(contrast.title, self.topics), QWidget()
            overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            row(STRETCH, score, on=overlay)
            self.topics.setItemWidget(item, overlay)
        self.title, self.hint, self.tally = label("", "title"), label("", "muted"), Tally()
        self.play = Button("Play", self._play, kind="primary", icon="speaker", tip="P")
        self.play.setMinimumSize(150, 46)
        self.choices = [Choice(context, str(number + 1)) for number in range(_MOST_CHOICES)]
        self.verdict, self.source = label("", "lead", centred=True), label("", "caption", centred=True)
        self.next = Button("Next", self._next, icon="next", tip="N")
        asking = QWidget()
        column(
            STRETCH,
            row(STRETCH, self.play, STRETCH),
            self.source,
            8,
            row(STRETCH, *((choice, 10) for choice in self.choices), STRETCH, gap=GAP),
            8,
            self.verdict,
            STRETCH,
            row(label("Keys: P plays, the numbers answer, N moves on.", "caption"), STRETCH, self.next),
            on=asking,
        )
        self._again = Button("Another round", self._deal, icon="again")
        self.say_them = Button("Now say them", lambda: context.practise(self.contrast.drill), icon="mic")
        self.result = EmptyState("listen", "", "", self._again, self.say_them)
        self.no_voice = EmptyState(
            "speaker",
            "",
            "Get it once, and it works offline from then on. Until then, you can test yourself on the tones.",
            Button("Get the voice…", lambda: offer_voice(context, self), kind="primary", icon="download"),
        )
        self.pages = QStackedWidget()
        for page in (asking, self.result, self.no_voice):
            self.pages.addWidget(page)
        side = Card(self.topics, margin=6)
        side.setFixedWidth(230)
        heading = row(column(self.title, self.hint, gap=0), STRETCH, self.tally)
        row(side, (Card(heading, (self.pages, 1), margin=20), 1), gap=GAP, on=self)

    @property
    def contrast(self) -> Contrast:
        return self._contrasts[self.topics.currentRow()]

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.play.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._moving_on.stop()

    def _deal(self) -> None:
        self._moving_on.stop()
        if self.isVisible():
            self._context.player.stop()
        self.questions, self.answers, self.position, self._heard = [], [], 0, False
        self.title.setText(self.contrast.title)
        self.hint.setText(self.contrast.hint)
        self._context.worker.run(
            partial(make_round, self.contrast, self._context.voice), self._dealt, key="quiz"
        )
        self._load_scores()

    def _dealt(self, questions: list[Question]) -> None:
        self.questions = questions
        needed = "the rest of the native voice" if self._context.voice.installed else "the native voice"
        self.no_voice.title.setText(f"This test needs {needed}")
        from_result = self._again.hasFocus()
        self.pages.setCurrentIndex(0 if questions else self.pages.indexOf(self.no_voice))
        self.tally.show_answers([], len(questions))
        self._draw()
        if from_result:
            self.play.setFocus()

    def _load_scores(self) -> None:
        def show(results: dict[str, list[Day]]) -> None:
            for contrast, score in zip(self._contrasts, self._scores, strict=True):
                accuracy = recent_accuracy(results.get(contrast.key, ()))
                score.setText("" if accuracy is None else f"{accuracy:.0%}")

        context = self._context
        context.worker.run(
            partial(results_by_day, context.history, context.learner.id, "hear"), show, key="ear"
        )

    @property
    def _asking(self) -> bool:
        return self.position < len(self.questions)

    @property
    def _answered(self) -> bool:
        return self.position < len(self.answers)

    def _draw(self) -> None:
        if not self._asking:
            return
        question = self.questions[self.position]
        marks = {self._chosen: False, question.answer: True} if self._answered else {}
        for index, choice in enumerate(self.choices):
            choice.setVisible(index < len(question.words))
            if index < len(question.words):
                choice.show_word(question.words[index], marks.get(index))
        played = self.choices[question.answer].text()
        if not self._answered:
            text = "Which did you hear?" if self._heard else "Press Play, then pick what you heard."
        elif self.answers[-1]:
            text = f"Yes, that was {played}."
        else:
            text = f"That was {played}. Pick each word to hear how they differ."
        self.verdict.setText(text)
        self.source.setText("Hummed, until you get the native voice" if question.hummed else "")
        self.play.relabel("Play again" if self._heard else "Play")
        self.next.setEnabled(self._answered)
        self.tally.show_answers(self.answers, len(self.questions))

    def _play(self) -> None:
        if self._asking:
            question = self.questions[self.position]
            self._moving_on.stop()
            self._context.player.play(question.sounds[question.answer])
            self._heard = True
            self._draw()

    def _choose(self, index: int) -> None:
        if not self._asking or index >= len(self.contrast.sounds):
            return
        context, contrast, question = self._context, self.contrast, self.questions[self.position]
        if self._answered or not self._heard:
            # Outside a question, a tile plays its own word, so that the words can be compared.
            self._moving_on.stop()
            context.player.play(question.sounds[index])
            return
        self._chosen = index
        self.answers.append(index == question.answer)
        played, chosen = contrast.sounds[question.answer], contrast.sounds[index]
        context.worker.run(
            partial(context.history.save_answer, context.learner.id, contrast.key, played, chosen)
        )
        self._load_scores()
        self._draw()
        announce(self, self.verdict.text())
        if self.answers[-1]:
            self._moving_on.start()

    def _next(self) -> None:
        self._moving_on.stop()
        if not self._answered:
            return
        self.position += 1
        if self._asking:
            self._play()
            if self.focusWidget() not in self.choices:
                self.play.setFocus()
            return
        good = sum(self.answers) >= _GOOD_ROUND * len(self.answers)
        self.result.title.setText(f"{sum(self.answers)} of {len(self.answers)} right")
        self.result.text.setText(
            "You can hear this difference. The next step is to say it."
            if good
            else "Ears learn this in small doses. Before you press Play, pick each word to compare them."
        )
        self.pages.setCurrentWidget(self.result)
        self._again.setFocus()
        announce(self, self.result.title.text())
