"""One unit: its explanation, and its steps in order."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from tutor.study.coaching import tip_about
from tutor.study.course.outcome import Outcome, still_needed
from tutor.study.course.standing import Standing
from tutor.study.course.units import EXPLANATION, LISTENING, Unit
from tutor.study.drills import ASPIRATION_PAIRS
from tutor.study.listening import topic_of
from tutor.ui.course.map import look_of
from tutor.ui.course.outcome import OutcomeCard
from tutor.ui.course.pictures import PuffPicture, TunePicture
from tutor.ui.kit.theme import GAP, font
from tutor.ui.kit.widgets import STRETCH, Button, Card, Icon, Part, column, label, row, scrolling
from tutor.ui.practice.tongue import TongueDiagrams
from tutor.ui.services.context import Context
from tutor.ui.services.speaking import ModelPlayer
from tutor.ui.setup.voice_dialog import offer_voice

_SIDE_WIDTH = 290


class UnitPage(QWidget):
    """It shows one standing, and is built afresh for the next."""

    step_chosen = Signal(str)
    """A step of the unit."""
    left = Signal()
    resumed_here = Signal()

    def __init__(self, context: Context, standing: Standing, unit: Unit, outcome: Outcome | None) -> None:
        super().__init__()
        self._context, self._standing, self.unit = context, standing, unit
        self._player = ModelPlayer(context, self)
        self.back = Button("Course", self.left.emit, kind="quiet", icon="back", tip="Back to the map")
        self.steps: dict[str, Button] = {}
        self.examples: list[Button] = []
        self.outcome = OutcomeCard()
        reading, side = QWidget(), QWidget()
        column(Card(*self._explanation(), margin=20), *self._tips(), STRETCH, on=reading)
        column(self.outcome, self._steps_card(), self._mastery_card(), STRETCH, on=side)
        self.outcome.show_outcome(outcome)
        (beside := scrolling(side)).setFixedWidth(_SIDE_WIDTH)
        heading = row(
            self.back, label(unit.heading, "title"), STRETCH, label(look_of(standing, unit)[0], "muted")
        )
        column(heading, (row((scrolling(reading), 1), beside, gap=GAP), 1), on=self)

    def hideEvent(self, event: QHideEvent) -> None:
        self._player.stop()

    def _explanation(self) -> Iterator[Part]:
        context, unit = self._context, self.unit
        yield label(unit.goal, "heading", wrap=True)
        for paragraph in unit.explanation:
            (words := label(context.characters(paragraph), wrap=True)).setFont(font(15))
            yield words
        pictures: list[Part] = []
        if unit.contrast and unit.contrast.key in ASPIRATION_PAIRS:
            pictures.append((PuffPicture(unit.contrast.sounds), 20))
        if unit.tunes:
            pictures.append((TunePicture(context, unit.tunes), 20))
        if unit.tongue:
            pictures.append(tongue := TongueDiagrams())
            tongue.setParent(self)  # Or it would show itself as a window of its own.
            tongue.show_places(unit.tongue, marked=False)
        yield from (8, row(*pictures, STRETCH, gap=GAP), 8) if pictures else ()
        for item in unit.examples:
            spelled = "".join(map(context.spelling, item.prompt.syllables))
            text, play = (
                f"{spelled} {context.characters(item.hanzi)}",
                partial(self._player.play, item.prompt),
            )
            self.examples.append(Button(text, play, icon="speaker", tip=item.meaning))
        yield row(*self.examples, STRETCH)
        if not context.voice.installed:
            offer = Button(
                "Get the voice…", lambda: offer_voice(context, self), kind="quiet", icon="download"
            )
            yield row(
                label("Without the native voice, only the tones are hummed.", "caption"), offer, STRETCH
            )

    def _tips(self) -> Iterator[Card]:
        texts = dict.fromkeys(tip_about(*tip, self._context.learner.first_language) for tip in self.unit.tips)
        self.tips = [label(text, wrap=True) for text in texts]
        yield Card(*(row(Icon("tip", "accent"), (tip, 1), gap=GAP) for tip in self.tips), tint="accent")

    def _steps_card(self) -> Card:
        standing, unit, rows = self._standing, self.unit, []
        names = [LISTENING] * bool(topic_of(unit)) + list(unit.steps)
        for name in names:
            done = standing.done(unit, name)
            self.steps[name] = Button(name.capitalize(), partial(self.step_chosen.emit, name), kind="quiet")
            self.steps[name].setAccessibleDescription("done" * done)
            count = label(str(len(unit.steps.get(name, ())) or ""), "caption")
            icon = Icon("check", "good") if done else Icon("listen" if name == LISTENING else "mic", "faint")
            rows.append(row(icon, self.steps[name], STRETCH, count, gap=2))
        # Listening leads the way only at first, so that a learner who has no voice to listen to can go on.
        listen = LISTENING in names and not standing.done(unit, EXPLANATION)
        self.next_step = LISTENING if listen else next(iter(standing.steps_left(unit)), "")
        self.next = Button(
            f"Next: {self.next_step}" if self.next_step else "Back to the course", kind="primary"
        )
        return Card(self.next, column(*rows, gap=0))

    def _mastery_card(self) -> Card:
        standing, unit = self._standing, self.unit
        state = standing.states[unit.key]
        if state == "mastered":
            text = "Mastered. Its words come back for review when they are due."
        elif state == "checking":
            text = still_needed(standing, unit)
        else:
            text = "To master it, take the check, and get new words right on two different days."
        card = Card(label(text, "muted", wrap=True))
        self.resume = Button(
            "Go on from this unit", self.resumed_here.emit, tip="Today's practice starts here"
        )
        card.body.addWidget(self.resume)
        self.resume.setVisible(state in ("ahead", "skipped", "started") and unit is not standing.current)
        return card
