"""The first run: who the learner is, whether the microphone works, how high their voice lies, and the native voice."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QStackedWidget, QWidget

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
    Icon,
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
NAME, MICROPHONE, VOICE, NATIVE = range(4)
_LOW_HEIGHT = 560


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
        self._last_step = VOICE
        self.get_voice = Button("Get the native voice…", self._offer_voice, kind="primary", icon="download")
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.name.setAccessibleName("Your name")
        self.language = combo("Your first language", LANGUAGE_CHOICES)
        self.language.setPlaceholderText("Choose…")
        self.tiles, self.steps = _ToneTiles(context), QStackedWidget()
        self._add_steps()
        self.status, self._count = label(wrap=True, centred=True), label("", "caption")
        self.status.setMinimumHeight(42)
        self.onward = Button("Continue", self._advance, kind="primary")
        self.skip = Button("Skip this step", self._next_step, kind="quiet")
        self.skip_all = Button("Skip all and start", self._finish, kind="quiet")
        self.cancel = Button("Cancel", kind="quiet", tip="Esc")
        buttons = row(self._count, STRETCH, self.cancel, self.skip, self.onward, self.get_voice)
        self._card, self._banner = Card(self.steps, self.status, buttons), QWidget()
        self._card.setFixedWidth(580)
        logo = label()
        logo.setPixmap(QIcon(str(ASSETS / "icon.svg")).pixmap(44, 44))
        row(logo, label("Mandarin Tutor", "title"), gap=12, on=self._banner)
        rows = (row(STRETCH, part, STRETCH) for part in (self._banner, self._card, self.skip_all))
        self._page = column(STRETCH, *rows, STRETCH, on=self)
        self.setTabOrder(self.language, self.onward)
        context.recorder.changed.connect(self._show_microphone)
        context.voice_changed.connect(self._show_voice)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, or else the main one."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif not event.isAutoRepeat():
            focused = self.focusWidget()
            (focused if isinstance(focused, QAbstractButton) else self.onward).click()

    def resizeEvent(self, event: QResizeEvent) -> None:
        low = self.height() < _LOW_HEIGHT
        self._banner.setVisible(not low)
        self._page.setSpacing(2 if low else 18)
        self._card.body.setContentsMargins(32, 14 if low else 32, 32, 14 if low else 32)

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
            "A few quick steps, then your first word. Nothing leaves this computer.",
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
        step(
            "A native voice to copy",
            "With it you hear every word from a native speaker, and see their pitch beside yours. Without it the "
            "tutor can only hum the tones. It is one download, or comes from your teacher's folder or zip.",
            *(STRETCH, row(STRETCH, Icon("speaker", "accent", 88, disc=True), STRETCH), STRETCH),
        )

    def begin(self, step: int = NAME, *, alone: bool = False) -> None:
        """With `alone`, no other step follows this one."""
        self._heard, self.tiles.done = [], 0
        self._last_step = step if alone else VOICE if self._context.voice.installed else NATIVE
        self._count.setVisible(not alone)
        self.skip_all.setVisible(not alone)
        self._show_step(step)

    def _show_step(self, step: int) -> None:
        learner = self._context.learner
        self._context.worker.cancel("welcome")
        self.steps.setCurrentIndex(step)
        self._count.setText(f"Step {step + 1} of {self._last_step + 1}")
        self.onward.setEnabled(step == NAME)
        self.onward.setVisible(step != NATIVE)
        self.get_voice.setVisible(step == NATIVE)
        self.skip.relabel("Not now" if step == NATIVE else "Skip this step")
        self._tell("")
        if step == NATIVE:
            self._context.recorder.release()
            self.get_voice.setFocus()
        elif step == NAME:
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
            lambda: self._show_step(MICROPHONE) if self.isVisible() else None,
            lambda reason: self._tell(reason, "bad"),
        )

    def _next_step(self) -> None:
        if self.steps.currentIndex() == self._last_step:
            self._finish()
        else:
            self._show_step(self.steps.currentIndex() + 1)

    def _offer_voice(self) -> None:
        from tutor.ui.setup.voice_dialog import offer_voice

        offer_voice(self._context, self)

    def _show_voice(self) -> None:
        if self.steps.currentIndex() == NATIVE and self._context.voice.installed:
            self.get_voice.hide()
            self.onward.show()
            self._ready("The native voice is ready.")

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
                self._ready("Thank you. The tutor now knows your voice.")

        def failed(reason: str) -> None:
            self._tell(reason, "bad")

        self._context.worker.run(lambda: tutor.analyze(samples, rate, say), heard, failed, key="welcome")

    def _ready(self, text: str) -> None:
        self._tell(text, "good")
        self.onward.setEnabled(True)
        self.onward.setFocus()
