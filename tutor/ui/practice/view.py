"""Moving through a drill, and sending each take to be scored against the prompt it was said for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

import tutor
from tutor.acoustics.sound import Floats
from tutor.audio.files import read_sound
from tutor.classroom import homework as homeworks
from tutor.classroom.homework import Homework
from tutor.classroom.session import Session
from tutor.errors import TutorError
from tutor.lists.items import Drill, Item
from tutor.mandarin.parse import parse
from tutor.scoring.assessment import Assessment
from tutor.study.drills import drill_for
from tutor.study.schedule import todays_practice
from tutor.study.takes import sounds_finished, speaker_of
from tutor.ui.kit.theme import MARGIN
from tutor.ui.kit.widgets import Button, column, label, row, scrolling, shortcut
from tutor.ui.plots.contour import GHOSTS
from tutor.ui.practice.hands_free import HandsFree
from tutor.ui.practice.sidebar import Sidebar, Work
from tutor.ui.practice.sounds import Reference, find_reference
from tutor.ui.practice.stage import Stage
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored, score_and_save
from tutor.ui.teach.homework_bar import HomeworkBar

MOST_TYPED_SYLLABLES = 30
_ROOMY_WIDTH = 1150
_TYPED = "Your own words"


class PracticeView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.session = _first_lesson()
        self._turn = 0
        """Counts the prompts shown. An answer from the worker is drawn only in the turn that asked for it."""
        self._begun = False
        self._typed: tuple[Item, ...] = ()
        self.homework_bar: HomeworkBar | None = None
        self.counter = label("", "muted")
        self.hands_free = HandsFree(lambda: self.stage.sounds.play_reference(), self.move_on)
        self._back = Button("", lambda: self.go(self.session.index - 1), icon="back", tip="Previous (Up)")
        self.next = Button("Next", self.move_on, kind="primary", tip="Enter")
        self.next.setFixedWidth(84)
        self.counter.setContentsMargins(8, 0, 8, 0)
        self.sidebar = Sidebar(context, self.session)
        self.stage = Stage(context, self.hands_free, self.counter, self._back, self.next)
        self._page = column((self.stage, 1), on=(page := QWidget()))
        self._page.setContentsMargins(MARGIN, 12, MARGIN, 16)
        row(self.sidebar, (scrolling(page), 1), gap=0, on=self)
        self._connect()
        self._meet_learner()

    def _connect(self) -> None:
        self.sidebar.work_chosen.connect(self.start)
        self.sidebar.item_chosen.connect(self.go)
        self.sidebar.typed.returnPressed.connect(self._say_typed)
        self.stage.listening.take.connect(self.score)
        self.stage.listening.paused.connect(self._score_if_finished)
        self.stage.sounds.get_voice.clicked.connect(self._offer_voice)
        self.stage.speech_began.connect(self.hands_free.hold)
        self.hands_free.clicked.connect(lambda on: self.stage.listening.switch(True) if on else None)
        self._context.learner_changed.connect(self._meet_learner)
        self._context.settings_changed.connect(self.sidebar.refresh)
        self._context.voice_changed.connect(self._find_background)
        shortcut(self, "H", self.hands_free.click)
        shortcut(self, "Ctrl+L", self.sidebar.typed.setFocus)

    def start(self, work: Work) -> None:
        self._begin(Session(work.drill, work) if isinstance(work, Homework) else Session(work))
        if isinstance(work, Homework):
            self._follow_standing(resume=True)

    def go(self, index: int) -> None:
        session, count = self.session, len(self.session.drill.items)
        session.index = min(max(index, 0), count - 1)
        self._turn += 1
        self.hands_free.hold()
        self.sidebar.refresh()
        self.counter.setText(f"{session.index + 1} of {count}")
        self._back.setEnabled(session.index > 0)
        self.next.relabel("Finish" if session.at_end else "Next")
        if self.homework_bar:
            self.homework_bar.show_item(session.index)
        self.stage.show_prompt(session.item.prompt, session.item.meaning)
        self._find_background()

    def move_on(self) -> None:
        session, count = self.session, len(self.session.drill.items)
        if not session.at_end:
            self.go(session.index + 1)
            return
        self.hands_free.setChecked(False)
        if left := session.left:
            self.go(left[0])
            self._context.tell(f"Right so far: {count - len(left)} of {count}. Here is the first one left.")
        else:
            advice = (
                "Hand it in when you are ready." if session.homework else "Choose another drill on the left."
            )
            self.stage.verdict.show_note("check", "good", f"Finished: {count} of {count} right.", advice)

    def score(
        self, samples: Floats, rate: int, *, from_file: bool = False, known: Assessment | None = None
    ) -> None:
        self._context.worker.cancel("practice pause")
        session, index, turn = self.session, self.session.index, self._turn

        def show(take: Scored) -> None:
            if take.assessment.status == "scored" and not session.homework:
                session.marks[index] = take.assessment.ok
                self.sidebar.refresh()
            if turn == self._turn:
                self.stage.show_take(take)
                self.hands_free.after(take.assessment)
                if take.assessment.status == "scored":
                    self.stage.listening.stay_awake()

        def failed(reason: str) -> None:
            if turn == self._turn:
                self.stage.verdict.show_note("warn", "warn", "That take could not be scored.", reason)

        assignment = (session.homework.id, index) if session.homework else None
        prompt = session.item.prompt
        score_and_save(
            self._context,
            samples,
            rate,
            prompt,
            show,
            failed,
            assignment=assignment,
            from_file=from_file,
            known=known,
        )
        self._follow_standing()

    def _score_if_finished(self, samples: Floats, rate: int) -> None:
        """At a pause in a word, the recogniser decides whether to answer now or to keep listening."""
        context, prompt, turn = self._context, self.session.item.prompt, self._turn
        speaker = speaker_of(context.learner, assignment=bool(self.session.homework))

        def decide(assessment: Assessment) -> None:
            if turn == self._turn and context.recorder.paused and sounds_finished(assessment):
                self.stage.listening.resume()
                self.score(samples, rate, known=assessment)

        analyse = partial(tutor.analyze, samples, rate, prompt, speaker=speaker)
        context.worker.run(analyse, decide, lambda _: None, key="practice pause")

    def score_file(self, path: Path) -> None:
        """A sound file in place of the microphone."""

        def score(sound: tuple[Floats, int]) -> None:
            if turn == self._turn:
                self.score(*sound, from_file=True)

        if not self._begun:
            self._begin(self.session)
        turn = self._turn
        self._context.worker.run(lambda: read_sound(path), score)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the control with the focus had no use for."""
        actions: dict[Qt.Key, Callable[[], object]] = {
            Qt.Key.Key_Space: self.stage.listening.switch,
            Qt.Key.Key_Return: self.move_on,
            Qt.Key.Key_Enter: self.move_on,
            Qt.Key.Key_Left: lambda: self.stage.choose_syllable(self.stage.syllable - 1),
            Qt.Key.Key_Right: lambda: self.stage.choose_syllable(self.stage.syllable + 1),
        }
        action = next((action for key, action in actions.items() if key == event.key()), None)
        if action and not self.sidebar.typed.hasFocus():
            action()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.stage.sounds.abbreviate(self.width() < _ROOMY_WIDTH)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.sidebar.items.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hands_free.setChecked(False)

    def _begin(self, session: Session) -> None:
        self.session, self._begun = session, True
        if self.homework_bar:
            self.homework_bar.hide()
            self.homework_bar.deleteLater()
        self.homework_bar = HomeworkBar(self._context, session.homework) if session.homework else None
        if self.homework_bar:
            self._page.insertWidget(0, self.homework_bar)
        self.sidebar.show_session(session)
        self.stage.show()
        self.go(session.index)
        self.setFocus()

    def _meet_learner(self) -> None:
        """A newcomer starts on pà, and anyone else on today's practice."""
        history, learner = self._context.history, self._context.learner.id
        self._begun, self._typed, self.session = False, (), _first_lesson()
        self._turn += 1
        self.stage.hide()
        self.sidebar.forget_opened()

        def look() -> tuple[Drill, list[Homework], bool]:
            plan = todays_practice(history, learner)
            return plan.drill, homeworks.received(history, learner), bool(history.takes(learner, last=1))

        def offer(found: tuple[Drill, list[Homework], bool]) -> None:
            today, assignments, returning = found
            if not self._begun:
                self._begin(Session(today) if returning else self.session)
            self.sidebar.offer([today, *assignments])

        def failed(reason: str) -> None:
            self._context.problem(reason)
            offer((self.session.drill, [], False))

        self._context.worker.run(look, offer, failed, key="practice plan")

    def _find_background(self) -> None:
        context, learner = self._context, self._context.learner.id
        prompt, homework, index = self.session.item.prompt, self.session.homework, self.session.index

        def find() -> tuple[list[Assessment], Reference]:
            reference = find_reference(context.voice, prompt, homework.model(index) if homework else None)
            try:
                takes = context.history.takes(learner, say=prompt.text, last=GHOSTS)
            except TutorError:  # Already reported, and no reason to go without the reference.
                takes = []
            return [take.assessment for take in takes], reference

        def show(found: tuple[list[Assessment], Reference]) -> None:
            self.stage.show_background(*found)
            self.hands_free.begin_item()

        context.worker.run(find, show, key="practice background")

    def _follow_standing(self, *, resume: bool = False) -> None:
        """An assignment's marks go by its own pass mark and attempts, and last from one day to the next."""
        session, turn = self.session, self._turn

        def show(standing: homeworks.HomeworkStanding) -> None:
            session.marks = {i: item.passed for i, item in enumerate(standing.items) if item.takes}
            if session is self.session and self.homework_bar:
                self.sidebar.refresh()
                self.homework_bar.refresh()
                if resume and turn == self._turn and standing.next_index:
                    self.go(standing.next_index)

        if session.homework:
            self._context.worker.run(session.homework.standing, show)

    def _offer_voice(self) -> None:
        from tutor.ui.setup.voice_dialog import offer_voice

        offer_voice(self._context, self, self.session.drill.items)

    def _say_typed(self) -> None:
        if not (text := self.sidebar.typed.text().strip()):
            return
        try:
            if len(parse(text).syllables) > MOST_TYPED_SYLLABLES:
                raise TutorError(f"For more than {MOST_TYPED_SYLLABLES} syllables, use the Read aloud tab.")
        except TutorError as error:
            self.sidebar.error.setText(str(error))
            self.sidebar.error.show()
            return
        self.sidebar.typed.clear()
        self._typed = tuple(dict.fromkeys((*self._typed, Item(text))))
        marks = self.session.marks if self.session.drill.title == _TYPED else {}
        self._begin(Session(Drill(_TYPED, self._typed), None, self._typed.index(Item(text)), marks))


def _first_lesson() -> Session:
    return Session(drill_for("b/p"), index=1)
