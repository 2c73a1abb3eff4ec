"""One round of "which did you hear?". A contrast has to be heard before it can be said."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.study.listening import GOOD_ROUND, MOST_CHOICES, Question, Topic, make_round
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, EmptyState, column, label, row, shortcut
from tutor.ui.listen.choice import Choice, Tally
from tutor.ui.services.context import Context
from tutor.ui.setup.voice_dialog import offer_voice
from tutor.ui.shell.messages import announce

_PAUSE_AFTER_RIGHT_MS = 900


class Round(Card):
    answered = Signal()
    """An answer is on its way to the history."""
    finished = Signal()
    speaking_asked = Signal()

    topic: Topic
    """Set by `deal`, before it is first shown."""

    def __init__(self, context: Context) -> None:
        super().__init__(margin=20)
        self._context, self._job = context, f"round {id(self)}"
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
        for signal in (context.voice_changed, context.learner_changed):
            signal.connect(lambda: self.deal(self.topic))
        context.settings_changed.connect(self._draw)

    def _build(self) -> None:
        self.title, self.hint, self.tally = label("", "title"), label("", "muted", wrap=True), Tally()
        self.play = Button("Play", self._play, kind="primary", icon="speaker", tip="P")
        self.play.setMinimumSize(150, 46)
        self.choices = [Choice(self._context, str(number + 1)) for number in range(MOST_CHOICES)]
        self.verdict = label("", "lead", centred=True, wrap=True)
        self.source = label("", "caption", centred=True)
        self.next = Button("Next", self._next, icon="next", tip="N")
        self.next.setMinimumSize(100, 46)
        self._asking_page = QWidget()
        column(
            STRETCH,
            row(STRETCH, self.play, self.next, STRETCH),
            self.source,
            row(STRETCH, *((choice, 10) for choice in self.choices), STRETCH, gap=GAP),
            self.verdict,
            STRETCH,
            label("Keys: P plays, the numbers answer, N moves on.", "caption"),
            gap=8,
            on=self._asking_page,
        )
        self._again = Button("Another round", lambda: self.deal(self.topic), icon="again")
        self.say_them = Button("Now say them", self.speaking_asked.emit, kind="primary", icon="mic")
        self.result = EmptyState("listen", "", "", self._again, self.say_them)
        self.no_voice = EmptyState(
            "speaker",
            "",
            "Get it once, and it works offline from then on. Until then, you can test yourself on the tones.",
            Button("Get the voice…", self._offer_voice, kind="primary", icon="download"),
        )
        self.pages = QStackedWidget()
        for page in (
            label("Choosing the words…", "muted", centred=True),
            self._asking_page,
            self.result,
            self.no_voice,
        ):
            self.pages.addWidget(page)
        self.body.addLayout(column(row(self.title, STRETCH, self.tally), self.hint, gap=0))
        self.body.addWidget(self.pages, 1)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.play.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._moving_on.stop()

    def deal(self, topic: Topic) -> None:
        self._moving_on.stop()
        if self.isVisible():
            self._context.player.stop()
        self.topic, self.questions, self.answers, self.position, self._heard = topic, [], [], 0, False
        self.title.setText(topic.title)
        self.hint.setText(topic.hint)
        self._context.worker.run(partial(make_round, topic, self._context.voice), self._dealt, key=self._job)

    def _offer_voice(self) -> None:
        offer_voice(self._context, self, self.topic.drill.items)

    def _dealt(self, questions: list[Question]) -> None:
        self.questions = questions
        needed = "the rest of the native voice" if self._context.voice.installed else "the native voice"
        self.no_voice.title.setText(f"This test needs {needed}")
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self.pages.setCurrentWidget(self._asking_page if questions else self.no_voice)
        self.tally.show_answers([], len(questions))
        self._draw()
        if had_focus:
            self.play.setFocus()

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
        if word := question.word:
            played += f" {self._context.characters(word.hanzi)} ({word.meaning})"
        if not self._answered:
            text = "Which did you hear?" if self._heard else "Press Play, then pick what you heard."
        elif self.answers[-1]:
            text = f"Yes, that was {played}."
        else:
            text = f"That was {played}. Pick each word to hear how they differ."
        self.verdict.setText(text)
        self.source.setText(question.voice)
        self.play.relabel("Play again" if self._heard else "Play")
        self.next.setEnabled(self._answered)
        self.tally.show_answers(self.answers, len(self.questions))

    def _play(self) -> None:
        if self._asking:
            self._moving_on.stop()
            self._context.player.play(self.questions[self.position].sound)
            self._heard = True
            self._draw()

    def _choose(self, index: int) -> None:
        if not self._asking or index >= len((question := self.questions[self.position]).words):
            return
        if self._answered or not self._heard:
            self._compare(question, index)
            return
        context, names = self._context, self.topic.sounds or [word.pinyin for word in question.words]
        self._chosen = index
        self.answers.append(index == question.answer)
        answer = context.learner.id, self.topic.key, names[question.answer], names[index]
        context.worker.run(partial(context.history.save_answer, *answer))
        self.answered.emit()
        self._draw()
        announce(self, self.verdict.text())
        if self.answers[-1]:
            self._moving_on.start()

    def _compare(self, question: Question, index: int) -> None:
        """Outside a question, a tile plays its own word."""
        context = self._context
        self._moving_on.stop()
        if question.sounds:
            context.player.play(question.sounds[index])
            return
        context.worker.run(
            lambda: context.voice.say(question.words[index].prompt).samples,
            lambda sound: context.player.play(sound) if self.isVisible() else None,
            key=f"{self._job} tile",
        )

    def _next(self) -> None:
        self._moving_on.stop()
        if not self._answered:
            return
        self._context.worker.cancel(f"{self._job} tile")
        self.position += 1
        if self._asking:
            self._play()
            if self.focusWidget() not in self.choices:
                self.play.setFocus()
            return
        good = sum(self.answers) >= GOOD_ROUND * len(self.answers)
        self.result.title.setText(f"{sum(self.answers)} of {len(self.answers)} right")
        self.result.text.setText(
            "You can hear this difference. The next step is to say it."
            if good
            else "Ears learn this in small doses. Before you press Play, pick each word to compare them."
        )
        self.pages.setCurrentWidget(self.result)
        (self.say_them if good else self._again).setFocus()
        announce(self, self.result.title.text())
        self.finished.emit()
