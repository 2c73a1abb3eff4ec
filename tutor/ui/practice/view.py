"""Moving through a drill, and carrying on where the learner left it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from tutor.acoustics.sound import Floats
from tutor.audio.files import read_sound
from tutor.classroom import homework as homeworks
from tutor.classroom.session import Session, Work
from tutor.lists.items import Drill, Item
from tutor.study import own_lists
from tutor.study.bookmarks import Bookmarks, Place
from tutor.study.drills import drill_for
from tutor.study.exercise import Exercise, as_dialogue
from tutor.study.schedule import todays_practice
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import Button, column, label, row, scrolling, shortcut
from tutor.ui.practice.background import Background, find_background
from tutor.ui.practice.hands_free import HandsFree
from tutor.ui.practice.sidebar import Sidebar
from tutor.ui.practice.stage import Stage
from tutor.ui.practice.taking import Taking, Turn
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored
from tutor.ui.teach.homework_bar import HomeworkBar

_ROOMY_WIDTH, _NARROW_WIDTH, _LOW_HEIGHT = 1240, 1020, 520


class PracticeView(QWidget):
    finished = Signal(object, object)
    """An exercise of the course, and its marks."""
    lesson_unread = Signal()
    """Today's practice starts a unit whose explanation the learner has not seen."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.session = _first_lesson()
        self._begun, self._learner = False, context.learner.id
        self.homework_bar: HomeworkBar | None = None
        self.counter = label("", "muted")
        self.hands_free = HandsFree(lambda: self.stage.sounds.play_reference(), self.move_on)
        self._back = Button("", lambda: self.go(self.session.index - 1), icon="back", tip="Previous (Up)")
        self.next = Button("Next", self.move_on, kind="primary", tip="Enter")
        self.next.setFixedWidth(84)
        self.counter.setContentsMargins(8, 0, 8, 0)
        self.sidebar = Sidebar(context, self.session)
        self.stage = Stage(context, self.hands_free, self.counter, self._back, self.next)
        self._taking = Taking(context, self.stage)
        self._page = column((self.stage, 1), on=(page := QWidget()))
        row(self.sidebar, (scrolling(page), 1), gap=0, on=self)
        self._connect()
        self._meet_learner()

    def _connect(self) -> None:
        context, stage = self._context, self.stage
        self.sidebar.chooser.chosen.connect(self.start)
        self.sidebar.chooser.today_chosen.connect(lambda: self._open_today(asked=True))
        self.sidebar.item_chosen.connect(self.go)
        self.sidebar.typed.chosen.connect(self._say_typed)
        self._taking.scored.connect(self._show_take)
        stage.sounds.get_voice.clicked.connect(self._offer_voice)
        stage.speaking.connect(self.hands_free.wait)
        stage.easier_chosen.connect(lambda item: self.go(self.session.index, detour=item))
        stage.listening.by_hand.clicked.connect(self._keep_by_hand)
        self.hands_free.clicked.connect(lambda on: stage.listening.switch(True) if on else None)
        context.learner_changed.connect(self._meet_learner)
        context.settings_changed.connect(self.sidebar.refresh)
        context.voice_changed.connect(self._find_background)
        shortcut(self, "H", self.hands_free.click)
        shortcut(self, "Ctrl+L", self.sidebar.typed.line.setFocus)

    def start(self, work: Work) -> None:
        if isinstance(work, Drill):
            self.sidebar.chooser.show_session(
                Session.of(work)
            )  # The list itself, though one part is practised.
            work = as_dialogue(work)
        self._begin(Session.of(work))

    def go(self, index: int, *, detour: Item | None = None) -> None:
        session, count = self.session, len(self.session.drill.items)
        session.index, session.detour = min(max(index, 0), count - 1), detour
        prompt, test = session.item.prompt, session.exercise.test
        self._taking.turn = Turn(session, None if detour else session.index, prompt)
        self.hands_free.cancel()
        self.sidebar.refresh()
        self.counter.setText(f"{session.index + 1} of {count}")
        self._back.setEnabled(session.index > 0 and not test)
        self.next.relabel("Finish" if session.at_end else "Skip" if test else "Next")
        if self.homework_bar:
            self.homework_bar.show_item(session.index)
        self.stage.show_prompt(prompt, session.item.meaning, session.guide, test=test)
        self._find_background()
        self._keep_place(session)

    def move_on(self) -> None:
        session, count = self.session, len(self.session.drill.items)
        if not session.at_end:
            self.go(session.index + (not session.detour))
            return
        self.hands_free.setChecked(False)
        if session.left and not session.exercise.key:
            self.go(session.left[0])
            self._context.tell(
                f"Right so far: {count - len(session.left)} of {count}. Here is the first one left."
            )
            return
        if not session.homework and session.drill.title != own_lists.TYPED:
            bookmarks = self._bookmarks
            self._context.worker.run(lambda: bookmarks.finish(session.exercise))
        if session.exercise.key:
            self._taking.turn = session.bookmarks = None
            self.finished.emit(session.exercise, dict(session.marks))
            if self.session is session:
                self._begun = False
                self.stage.hide()
                self._open_today(asked=False)
        else:
            advice = (
                "Hand it in when you are ready." if session.homework else "Choose another drill on the left."
            )
            self.stage.verdict.show_note("check", "good", f"Finished: {count} of {count} right.", advice)

    def score(self, samples: Floats, rate: int, *, from_file: bool = False) -> None:
        self._taking.score(samples, rate, from_file=from_file)

    def score_file(self, path: Path) -> None:
        """A sound file in place of the microphone."""

        def score(sound: tuple[Floats, int]) -> None:
            if turn is self._taking.turn:
                self.score(*sound, from_file=True)

        if not self._begun:
            self._begin(self.session, resume=False)
        turn = self._taking.turn
        self._context.worker.run(lambda: read_sound(path), score)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the control with the focus had no use for."""
        once: dict[int, Callable[[], object]] = {
            Qt.Key.Key_Space: self.stage.listening.press,
            Qt.Key.Key_Return: self.move_on,
            Qt.Key.Key_Enter: self.move_on,
        }
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if event.key() in steps:
            self.stage.choose_syllable(self.stage.syllable + steps[event.key()])
        elif event.key() not in once:
            event.ignore()
        elif self._begun and not event.isAutoRepeat():
            once[event.key()]()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.stage.listening.let_go()

    def resizeEvent(self, event: QResizeEvent) -> None:
        short, narrow, low = (
            self.width() < _ROOMY_WIDTH,
            self.width() < _NARROW_WIDTH,
            self.height() < _LOW_HEIGHT,
        )
        self.stage.sounds.abbreviate(short, shortest=narrow)
        self.stage.listening.by_hand.abbreviate(short)
        self.hands_free.abbreviate(narrow)
        self.sidebar.abbreviate(narrow)
        side = GAP if narrow else MARGIN
        self._page.setContentsMargins(side, 4 if low else 12, side, 8 if low else 16)
        self.stage.body.setSpacing(6 if low else GAP)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.sidebar.items.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._find_own()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hands_free.setChecked(False)
        self.hands_free.cancel()

    @property
    def _bookmarks(self) -> Bookmarks:
        return Bookmarks(self._context.history, self._learner)

    def _begin(self, session: Session, *, resume: bool = True) -> None:
        """With `resume`, it goes on to where the learner was, unless they move first."""
        self.session, self._begun = session, True
        self._context.worker.cancel("practice plan")
        if self.homework_bar:
            self.homework_bar.hide()
            self.homework_bar.deleteLater()
        self.homework_bar = HomeworkBar(self._context, session.homework) if session.homework else None
        if self.homework_bar:
            self._page.insertWidget(0, self.homework_bar)
        if session.exercise.test:
            self.hands_free.setChecked(False)
        self.hands_free.setVisible(not session.exercise.test)
        self.hands_free.setEnabled(not session.exercise.test)
        self.sidebar.show_session(session)
        self.stage.show()
        self.go(session.index)
        if self.isVisible():
            self.setFocus()
        if session.homework:
            self._follow_standing(session, resume=resume)
        else:
            self._restore(session, resume=resume)

    def _restore(self, session: Session, *, resume: bool) -> None:
        bookmarks, turn = self._bookmarks, self._taking.turn

        def restore(place: Place) -> None:
            if place.exercise is not session.exercise:  # Today's practice, as it was left.
                if session is self.session:
                    self._begin(Session(place.exercise))
                return
            session.marks, session.bookmarks = place.marks | session.marks, bookmarks
            self.sidebar.refresh()
            if resume and turn is self._taking.turn and place.marks and place.index != session.index:
                self.go(place.index)
            self._keep_place(session)

        self._context.worker.run(lambda: bookmarks.begin(session.exercise), restore)

    def _keep_place(self, session: Session) -> None:
        if (bookmarks := session.bookmarks) and session.marks:
            place = Place(session.exercise, session.index, dict(session.marks))
            self._context.worker.run(lambda: bookmarks.save(place))

    def _keep_by_hand(self, on: bool) -> None:
        kept = self._context.kept("practice-settings", bool)
        self._context.worker.run(lambda: kept.put("hold to talk", on))

    def _show_take(self, turn: Turn, take: Scored) -> None:
        session, scored = turn.session, take.assessment.status == "scored"
        if session.homework:
            self._follow_standing(session)
        elif scored and turn.index is not None:
            session.mark(turn.index, take.assessment.ok)
            self.sidebar.refresh()
            self._keep_place(session)
        if turn is self._taking.turn:
            self.stage.show_take(take)
            self.hands_free.after(take.assessment, test=session.exercise.test)
            if scored:
                self.stage.listening.stay_awake()

    def _meet_learner(self) -> None:
        self._learner = self._context.learner.id
        self._begun, self.session = False, _first_lesson()
        self._taking.turn = None
        self.stage.hide()
        self.sidebar.chooser.forget()
        kept = self._context.kept("practice-settings", bool)
        self._context.worker.run(
            lambda: bool(kept.get("hold to talk")), self.stage.listening.by_hand.setChecked
        )
        self._open_today(asked=False)
        self._find_own()

    def _open_today(self, *, asked: bool) -> None:
        """Unless it was asked for, a newcomer gets pà, and someone who was interrupted gets that back."""
        history, learner, bookmarks = self._context.history, self._learner, self._bookmarks

        def look() -> tuple[Session, bool]:
            if begun := (None if asked else bookmarks.interrupted()) or bookmarks.half_done_today():
                return Session(begun), False
            if not asked and not history.takes(learner, last=1):
                return _first_lesson(), False
            plan = todays_practice(history, learner)
            return Session(plan.exercise), bool(plan.introduces)

        def begin(found: tuple[Session, bool]) -> None:
            self._begin(found[0])
            if found[1] and not asked and self.isVisible():
                self.lesson_unread.emit()

        def failed(reason: str) -> None:
            self._context.problem(reason)
            self._begin(_first_lesson())

        self._context.worker.run(look, begin, failed, key="practice plan")

    def _find_own(self) -> None:
        history, learner = self._context.history, self._learner

        def find() -> list[Work]:
            return [*homeworks.received(history, learner), *own_lists.own_drills(history, learner)]

        self._context.worker.run(find, self.sidebar.chooser.offer, key="practice lists")

    def _find_background(self) -> None:
        if not (turn := self._taking.turn):
            return

        def show(found: Background) -> None:
            if turn is self._taking.turn:
                self.stage.show_background(found)
                if not self.stage.take:
                    self.stage.cue.play(self.hands_free.begin_item)

        context, session = self._context, replace(self.session)
        find = partial(find_background, context.history, context.voice, self._learner, session)
        context.worker.run(find, show, key="practice background")

    def _follow_standing(self, session: Session, *, resume: bool = False) -> None:
        """An assignment's marks go by its own pass mark and attempts, and last from one day to the next."""
        turn = self._taking.turn

        def show(standing: homeworks.HomeworkStanding) -> None:
            session.marks = dict(standing.marks)
            if session is self.session and self.homework_bar:
                self.sidebar.refresh()
                self.homework_bar.refresh()
                if resume and turn is self._taking.turn and standing.next_index:
                    self.go(standing.next_index)

        if session.homework:
            self._context.worker.run(session.homework.standing, show)

    def _offer_voice(self) -> None:
        from tutor.ui.setup.voice_dialog import offer_voice

        offer_voice(self._context, self, self.session.drill.items)

    def _say_typed(self, item: Item) -> None:
        history, learner = self._context.history, self._learner

        def begin(words: Drill) -> None:
            says = [each.say for each in words.items]
            if learner == self._learner and item.say in says:
                self._begin(replace(Session.of(words), index=says.index(item.say)), resume=False)

        self._context.worker.run(lambda: own_lists.add_words(history, learner, [item]), begin)


def _first_lesson() -> Session:
    return Session(Exercise(drill_for("b/p")), index=1)
