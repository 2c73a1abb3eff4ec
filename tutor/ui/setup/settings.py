"""The current learner's settings. Each takes effect, and is saved, as it is changed."""

from collections.abc import Mapping
from importlib.metadata import version

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from tutor.study.profiles import MAX_NAME_LENGTH
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, combo, label, row, scrolling
from tutor.ui.progress.data import DataPanel
from tutor.ui.services.context import Context
from tutor.ui.setup.voice_dialog import offer_voice
from tutor.ui.setup.welcome import LANGUAGE_CHOICES

_CONTROL_WIDTH = 220


def _setting(title: str, caption: str | QWidget, control: QWidget) -> QLayout:
    words = label(caption, "caption", wrap=True) if isinstance(caption, str) else caption
    return row((column(4, label(title), words, 4, gap=0), 1), control, gap=16)


class SettingsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.choices: dict[str, Segments] = {}
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.name.setAccessibleName("Name")
        self.name.editingFinished.connect(self._rename)
        self.language = combo("First language", LANGUAGE_CHOICES)
        self.language.activated.connect(
            lambda: context.update_learner(first_language=self.language.currentData())
        )
        for control in (self.name, self.language):
            control.setFixedWidth(_CONTROL_WIDTH)
        self._range = label("", "caption", wrap=True)
        left = column(self._learner_card(), self._marking_card())
        right = column(self._display_card(), self._voice_card())
        self.data = DataPanel(context)
        about = label(
            f"Mandarin Tutor {version('mandarin-tutor')}. Code: MIT licence. Models: CC BY-SA 4.0.",
            "caption",
        )
        heading = row(label("Settings", "title"), STRETCH, about)
        cards = (row((left, 1), (right, 1), gap=GAP), Card(self.data, title="Your data"))
        column(heading, *cards, STRETCH, margin=MARGIN, on=(page := QWidget()))
        column(scrolling(page), on=self)
        context.settings_changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.data.refresh()

    def _learner_card(self) -> Card:
        measure = Button("Measure again", lambda: self._context.go_to("voice range"), icon="mic")
        return Card(
            _setting("Name", "It goes on what you hand in to a teacher.", self.name),
            _setting("First language", "The tips start from sounds that you already have.", self.language),
            _setting("Voice range", self._range, measure),
            title="You",
        )

    def _display_card(self) -> Card:
        return Card(
            self._choice("spelling", "Spelling", "pà, or ㄆㄚˋ", {"pinyin": "Pinyin", "zhuyin": "Zhuyin"}),
            self._choice(
                "characters",
                "Characters",
                "汉语, or 漢語",
                {"simplified": "Simplified", "traditional": "Traditional"},
            ),
            self._choice(
                "tone_colours", "Tone colours", "A colour for each tone", {"True": "On", "False": "Off"}
            ),
            self._choice(
                "theme",
                "Theme",
                "Or follow the desktop",
                {"system": "Automatic", "light": "Light", "dark": "Dark"},
            ),
            title="Display",
        )

    def _marking_card(self) -> Card:
        levels = {"lenient": "Lenient", "normal": "Normal", "strict": "Strict"}
        caption = "How close to native a take must be. Assignments are always marked as Normal."
        return Card(self._choice("strictness", "Strictness", caption, levels), STRETCH, title="Marking")

    def _voice_card(self) -> Card:
        manage = Button("Get the voice…", lambda: offer_voice(self._context, self), icon="download")
        caption = "Download it once, or install it from a folder. It then works offline."
        return Card(_setting("Recordings of every syllable", caption, manage), STRETCH, title="Native voice")

    def _choice(self, field: str, title: str, caption: str, choices: Mapping[str, str]) -> QLayout:
        control = self.choices[field] = Segments(title, choices)
        control.chosen.connect(
            lambda value: self._context.update_learner(
                **{field: {"True": True, "False": False}.get(value, value)}
            )
        )
        return _setting(title, caption, control)

    def _rename(self) -> None:
        def refused(reason: str) -> None:
            self._context.tell(reason)
            self._refresh()

        if (name := self.name.text()) != self._context.learner.name:
            self._context.change_profiles(lambda profiles: profiles.update(name=name), failed=refused)

    def _refresh(self) -> None:
        learner = self._context.learner
        if self.isVisible():
            self.data.refresh()
        self.name.setText(learner.name)
        self.language.setCurrentIndex(self.language.findData(learner.first_language))
        for field, control in self.choices.items():
            control.choose(str(getattr(learner, field)))
        known = f"Its middle is near {learner.mid_f0_hz:.0f} Hz." if learner.mid_f0_hz else "Not known yet."
        self._range.setText(f"{known} The tutor follows it as you practise.")
