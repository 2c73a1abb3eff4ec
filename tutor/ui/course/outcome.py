"""What the learner is told after an exercise."""

from tutor.study.course.outcome import Outcome
from tutor.ui.kit.widgets import Card, label
from tutor.ui.shell.messages import announce


class OutcomeCard(Card):
    def __init__(self) -> None:
        self.title, self.text = label("", "heading", wrap=True), label(wrap=True)
        super().__init__(self.title, self.text, tint="accent")
        self.hide()

    def show_outcome(self, outcome: Outcome | None) -> None:
        if outcome and outcome.title != self.title.text():
            announce(self, outcome.title)
        self.title.setText(outcome.title if outcome else "")
        self.text.setText("\n\n".join(outcome.lines) if outcome else "")
        self.text.setHidden(not self.text.text())
        self.setHidden(not outcome)
