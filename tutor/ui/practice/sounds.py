"""The three sounds to compare: a native voice, the learner's take, and that take made right."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

import tutor
from tutor.acoustics.resynthesis import slow_down
from tutor.acoustics.sound import RATE, Floats, resample
from tutor.audio.voice import Voice
from tutor.errors import TutorError
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.ui.kit.widgets import Button, row, shortcut, tooltip
from tutor.ui.services.context import Context
from tutor.ui.services.speaking import SLOWER
from tutor.ui.services.takes import Scored

_MARGIN_S = 0.2
_NAMES = {
    "recorded": "Native",
    "redrawn": "Native (redrawn)",
    "joined": "Native (joined)",
    "hum": "Hum the tone",
    "teacher": "Teacher",
}


@dataclass(frozen=True)
class Reference:
    """What to imitate for one prompt."""

    samples: Floats
    """At 16 kHz."""
    source: str
    description: str
    assessment: Assessment | None
    """To lay over the learner's; None for a hum."""


def find_reference(voice: Voice, prompt: Prompt, teachers: tuple[Floats, int] | None) -> Reference:
    """For the worker. The teacher's own recording comes before the reference voice."""
    if teachers:
        samples, source, description = resample(*teachers), "teacher", "Your teacher's recording"
    else:
        model = voice.say(prompt)
        samples, source, description = model.samples, model.source, model.label
    try:
        assessment = None if source == "hum" else tutor.analyze(samples, RATE, prompt)
    except TutorError:  # It can still be played.
        assessment = None
    return Reference(
        samples, source, description, assessment if assessment and assessment.syllables else None
    )


class SoundBar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.reference: Reference | None = None
        self._take: Scored | None = None
        self.native = Button("Native", self.play_reference, icon="speaker")
        self.me = Button("Me", self._play_take, icon="play", tip="Your take (M)")
        self.corrected = Button(
            "Me, corrected", self._play_corrected, icon="sparkle", tip="Your own voice, made right (C)"
        )
        self.slow = Button("Slow", kind="quiet", icon="clock", tip="Play slowly, at the same pitch (S)")
        self.overlay = Button(
            "Compare", kind="quiet", icon="chart", tip="Draw the native voice over yours (O)"
        )
        self.get_voice = Button("Get a native voice", kind="quiet", icon="download", tip="Get a native voice")
        for switch in (self.slow, self.overlay):
            switch.setCheckable(True)
        self.overlay.setChecked(True)
        buttons = (self.native, self.me, self.corrected, self.slow, self.overlay)
        for key, button in zip("NMCSO", buttons, strict=True):
            shortcut(self, key, button.click)
        row(*buttons, self.get_voice, gap=6, on=self)
        self.setMinimumWidth(300)  # In a wide font its buttons give way, and Next stays on the screen.
        self.get_voice.hide()
        self.set_reference(None)
        self.set_take(None)

    def set_reference(self, reference: Reference | None) -> None:
        """While there is none, the buttons keep their places."""
        self.reference = reference
        if reference:
            self.native.relabel(_NAMES[reference.source])
            self.native.setToolTip(tooltip(f"{reference.description} (N)"))
            self.overlay.setVisible(reference.source != "hum")
            self.get_voice.setVisible(reference.source == "hum")

    def set_take(self, take: Scored | None) -> None:
        self._take = take
        self.me.setEnabled(take is not None)
        self.corrected.setEnabled(bool(take and any(s.feedback for s in take.assessment.syllables)))

    def abbreviate(self, short: bool, *, shortest: bool = False) -> None:
        for button in (self.slow, self.overlay, self.get_voice):
            button.abbreviate(short)
        self.corrected.abbreviate(shortest)

    def stop(self) -> None:
        self._context.worker.cancel("practice sound")
        self._context.player.stop()

    def play_reference(self) -> None:
        if reference := self.reference:
            self._play(lambda: (reference.samples, RATE))

    def _play_take(self) -> None:
        if take := self._take:
            self._play(lambda: (_spoken_part(take), take.rate))

    def _play_corrected(self) -> None:
        def corrected(take: Scored) -> tuple[Floats, int]:
            from tutor.scoring.correction import correct

            sound = correct(take.samples, take.rate, take.assessment)
            return sound[round(max(0, take.assessment.syllables[0].start_s - _MARGIN_S) * RATE) :], RATE

        if take := self._take:
            self._play(lambda: corrected(take))

    def _play(self, make: Callable[[], tuple[Floats, int]]) -> None:
        slow = self.slow.isChecked()

        def prepare() -> tuple[Floats, int]:
            return (slow_down(resample(*make()), SLOWER), RATE) if slow else make()

        def play(sound: tuple[Floats, int]) -> None:
            if self.isVisible():
                self._context.player.play(*sound)

        self._context.worker.run(prepare, play, key="practice sound")


def _spoken_part(take: Scored) -> Floats:
    if not (said := [syllable for syllable in take.assessment.syllables if syllable.said]):
        return take.samples
    start_s, end_s = max(0, said[0].start_s - _MARGIN_S), said[-1].end_s + _MARGIN_S
    return take.samples[round(start_s * take.rate) : round(end_s * take.rate)]
