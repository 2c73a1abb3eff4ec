"""The first run: who the learner is, whether the microphone works, and how high their voice lies."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

import tutor
from tutor.acoustics.sound import Floats
from tutor.mandarin.parse import parse
from tutor.resources import ASSETS
from tutor.scoring.assessment import Assessment
from tutor.study.profiles import LANGUAGES, MAX_NAME_LENGTH, Profiles
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import (
    STRETCH,
    Button,
    Card,
    Part,
    column,
    combo,
    label,
    restyle,
    row,
    smooth_painter,
)
from tutor.ui.services.context import Context
from tutor.ui.shell.microphone_bar import LevelMeter, MicrophoneBar

LANGUAGE_CHOICES = LANGUAGES | {"": "Another language"}
_TONES = {"ma1": "high and level", "ma2": "rising", "ma3": "low", "ma4": "falling"}
NAME, MICROPHONE, VOICE = range(3)


class _ToneTiles(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.done = context, 0
        self.setFixedHeight(112)

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() / len(_TONES)
        with smooth_painter(self) as painter:
            for index, (say, caption) in enumerate(_TONES.items()):
                tile, now = QRectF(index * width + 4, 1, width - 8, 110), index == self.done
                painter.setOpacity(1 if index <= self.done else 0.5)
                painter.setPen(theme.colour("accent") if now else Qt.PenStyle.NoPen)
                painter.setBrush(
                    theme.colour("accent_soft" if now else "good_soft" if index < self.done else "sunken")
                )
                painter.drawRoundedRect(tile, 12, 12)
                painter.setFont(font(32))
                painter.setPen(QColor(self._context.tone_colour(index + 1)))
                spelling = self._context.spelling(parse(say).syllables[0])
                painter.drawText(tile.adjusted(0, 0, 0, -24), Qt.AlignmentFlag.AlignCenter, spelling)
                painter.setFont(font(12))
                painter.setPen(theme.colour("muted"))
                painter.drawText(tile.adjusted(0, 62, 0, 0), Qt.AlignmentFlag.AlignCenter, caption)
                if index < self.done:
                    theme.icon("check", "good").paint(painter, round(tile.right()) - 26, 9, 18, 18)


class WelcomeView(QWidget):
    finished = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._heard: list[Assessment] = []
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.name.setAccessibleName("Your name")
        self.name.returnPressed.connect(self._advance)
        self.language = combo("Your first language", LANGUAGE_CHOICES)
        self.language.setPlaceholderText("Choose…")
        self.tiles, self.steps = _ToneTiles(context), QStackedWidget()
        self._add_steps()
        self.status, self._count = label(wrap=True, centred=True), label("", "caption")
        self.status.setMinimumHeight(42)
        self.onward = Button("Continue", self._advance, kind="primary")
        self.skip = Button("Skip this step", self._next_step, kind="quiet")
        self.skip_all = Button("Skip all and start practising", self._finish, kind="quiet")
        card = Card(self.steps, self.status, row(self._count, STRETCH, self.skip, self.onward), margin=32)
        card.setFixedWidth(580)
        logo = label()
        logo.setPixmap(QIcon(str(ASSETS / "icon.svg")).pixmap(44, 44))
        rows = (
            row(STRETCH, *parts, STRETCH, gap=12)
            for parts in ((logo, label("Mandarin Tutor", "title")), (card,), (self.skip_all,))
        )
        column(STRETCH, *rows, STRETCH, gap=18, on=self)
        self.setTabOrder(self.language, self.onward)
        context.recorder.changed.connect(self._show_microphone)

    def _add_steps(self) -> None:
        def step(title: str, text: str, *parts: Part) -> None:
            column(
                label(title, "title"),
                label(text, "muted", wrap=True),
                10,
                *parts,
                gap=6,
                on=(page := QWidget()),
            )
            self.steps.addWidget(page)

        step(
            "Welcome",
            "Three quick steps, then your first word. Nothing leaves this computer.",
            *(label("Your name"), self.name, 6, label("Your first language, so that the tips fit you")),
            *(self.language, STRETCH),
        )
        step(
            "Can the tutor hear you?",
            "Say “hello”, a hand's length or more from the microphone.",
            *(STRETCH, row(STRETCH, LevelMeter(self._context.recorder, 40, 56), STRETCH), 14),
            *(row(STRETCH, MicrophoneBar(self._context, meter=False), STRETCH), STRETCH),
        )
        step(
            "How high is your voice?",
            "Say these one at a time, in your everyday voice. This is no test: it lets the tutor draw tones "
            "to fit you.",
            *(STRETCH, self.tiles, STRETCH),
        )

    def begin(self, step: int = NAME) -> None:
        learner = self._context.learner
        self._heard, self.tiles.done = [], 0
        self._context.worker.cancel("welcome")
        self.steps.setCurrentIndex(step)
        self._count.setText(f"Step {step + 1} of {self.steps.count()}")
        self.onward.setEnabled(step == NAME)
        self._tell("")
        if step == NAME:
            self.name.clear()
            self.name.setPlaceholderText(learner.name)
            self.language.setCurrentIndex(self.language.findData(learner.first_language or None))
            self.name.setFocus()
        else:
            self.skip.setFocus()
            self._context.recorder.listen(self._microphone_works if step == MICROPHONE else self._hear_tone)
            self._show_microphone()

    def _advance(self) -> None:
        if self.steps.currentIndex() != NAME:
            self._next_step()
            return
        name, language = self.name.text().strip() or self._context.learner.name, self.language.currentData()
        self._context.change_profiles(
            lambda profiles: profiles.update(name=name, first_language=language or ""),
            lambda: self.begin(MICROPHONE) if self.isVisible() else None,
            lambda reason: self._tell(reason, "bad"),
        )

    def _next_step(self) -> None:
        if self.steps.currentIndex() == VOICE:
            self._finish()
        else:
            self.begin(self.steps.currentIndex() + 1)

    def _finish(self) -> None:
        self._context.recorder.cancel()
        self._context.worker.cancel("welcome")
        heard = self._heard

        def remember(profiles: Profiles) -> None:
            profiles.learn_voice(heard)
            profiles.update(welcomed=True)

        self._context.change_profiles(remember, self.finished.emit)

    def _tell(self, text: str, role: str = "muted") -> None:
        restyle(self.status, "role", role)
        self.status.setText(text)

    def _show_microphone(self) -> None:
        recorder = self._context.recorder
        if not self.isVisible() or not recorder.armed:
            return
        if recorder.problem:
            self._tell(recorder.problem, "bad")
        elif self.status.property("role") != "warn":
            self._tell("Starting the microphone…" if recorder.state == "opening" else "Listening…")

    def _microphone_works(self, samples: Floats, rate: int) -> None:
        if abs(samples).max() >= 0.99:
            self._tell("That was too loud for the microphone. Sit further back, or turn it down.", "warn")
            self._context.recorder.listen(self._microphone_works)
        else:
            self._ready("The tutor hears you well.")

    def _hear_tone(self, samples: Floats, rate: int) -> None:
        say = list(_TONES)[len(self._heard)]

        def heard(assessment: Assessment) -> None:
            if assessment.status == "scored":
                self._heard.append(assessment)
                self.tiles.done = len(self._heard)
                self.tiles.update()
                self._tell("")
            else:
                self._tell(assessment.text, "warn")
            if len(self._heard) < len(_TONES):
                self._context.recorder.listen(self._hear_tone)
            else:
                self._ready("Thank you. Your first word is waiting.")

        def failed(reason: str) -> None:
            self._tell(reason, "bad")

        self._context.worker.run(lambda: tutor.analyze(samples, rate, say), heard, failed, key="welcome")

    def _ready(self, text: str) -> None:
        self._tell(text, "good")
        self.onward.setEnabled(True)
        self.onward.setFocus()
