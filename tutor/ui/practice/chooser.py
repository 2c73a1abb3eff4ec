"""The choice of what to practise: a drill, and within it a lesson, or a part in a dialogue."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from tutor.classroom.homework import Homework
from tutor.classroom.session import Session, Work
from tutor.lists.items import Drill
from tutor.study.drills import contrasts
from tutor.study.exercise import Exercise, part_title, playing_part
from tutor.study.schedule import TITLE as TODAY
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import column, combo

_MOST_UNKEPT = 5


def _drill(work: Work) -> Drill:
    return work if isinstance(work, Drill) else work.drill


def _name(work: Work) -> tuple[str, str]:
    """What tells one entry from another."""
    return ("assignment", work.id) if isinstance(work, Homework) else ("drill", _drill(work).title)


def _lesson(whole: Drill, name: str) -> Drill:
    return replace(whole.lesson(name), title=part_title(whole, name)) if name else whole


class Chooser(QWidget):
    chosen = Signal(object)
    """A `Work`."""
    today_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offered: list[Work] = []
        self._unkept: list[Work] = []
        self._works: list[Work | None] = []
        self._current: Work = Drill("", ())
        self._whole = self._dialogue = Drill("", ())
        self.drills, self.lessons, self.parts = combo("Drill"), combo("Lesson"), combo("Your part")
        self.drills.setFont(font(15, bold=True))
        self.drills.view().setIconSize(QSize(16, 16))
        self.lessons.setEditable(True)
        self.lessons.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if (completer := self.lessons.completer()) and (line := self.lessons.lineEdit()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            line.setPlaceholderText("Pick or search a lesson")
        column(self.drills, self.lessons, self.parts, gap=6, on=self)
        self.drills.activated.connect(self._choose_drill)
        self.lessons.activated.connect(
            lambda row: self.chosen.emit(_lesson(self._whole, self.lessons.itemData(row)))
        )
        self.parts.activated.connect(self._choose_part)

    def offer(self, works: list[Work]) -> None:
        """What is the learner's own: their assignments and lists."""
        gone = set(map(_name, self._offered)) | set(map(_name, works))
        self._offered, self._unkept = works, [work for work in self._unkept if _name(work) not in gone]
        self._list()

    def forget(self) -> None:
        self._offered, self._unkept = [], []

    def show_session(self, session: Session) -> None:
        plain = session.exercise == Exercise(session.drill)
        self._current = session.homework or (session.drill if plain else session.exercise)
        self._list()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter here is not Next. In the search box it takes the first lesson that fits."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif self.lessons.hasFocus() and (found := self._whole.find_lessons(self.lessons.currentText())):
            self.chosen.emit(_lesson(self._whole, found[0]))

    def _choose_drill(self, row: int) -> None:
        if work := self._works[row]:
            self.chosen.emit(work)
        else:
            self.today_chosen.emit()

    def _choose_part(self, row: int) -> None:
        speaker = self.parts.itemData(row)
        self.chosen.emit(playing_part(self._dialogue, speaker) if speaker else Exercise(self._dialogue))

    def _list(self) -> None:
        built_in: list[Work] = [contrast.drill for contrast in contrasts().values()]
        current, known = self._current, [*self._offered, *self._unkept]
        entry = next((work for work in known if isinstance(work, Drill) and self._is_part_of(work)), current)
        if isinstance(entry, Drill) and entry.title == _drill(current).title:
            entry = current
        # The entry may be newer than what was offered, as the typed words are.
        self._offered = [entry if _name(work) == _name(entry) else work for work in self._offered]
        if (
            _name(entry) not in map(_name, [*self._offered, *built_in, Drill(TODAY, ())])
            and _drill(entry).items
        ):
            others = (work for work in self._unkept if _name(work) != _name(entry))
            self._unkept = [entry, *others][:_MOST_UNKEPT]
        own = [*self._offered, *self._unkept]
        self._works = [None, *own, *built_in]
        self.drills.clear()
        self.drills.addItem(theme.icon("clock", "muted"), TODAY)
        for place, work in enumerate([*own, *built_in], 1):
            self.drills.addItem(_drill(work).title[:80] or "Untitled list")
            if place <= len(own):
                self.drills.setItemIcon(
                    place, theme.icon("teach" if isinstance(work, Homework) else "file", "muted")
                )
            if _name(work) == _name(entry):
                self.drills.setCurrentIndex(place)
        self._list_parts(entry if isinstance(entry, Drill) else Drill("", ()))

    def _is_part_of(self, whole: Drill) -> bool:
        return not isinstance(self._current, Homework) and _drill(self._current).title.startswith(
            part_title(whole, "")
        )

    def _list_parts(self, whole: Drill) -> None:
        title, names = _drill(self._current).title, whole.lessons
        inside = (name for name in names if f"{title} · ".startswith(part_title(whole, name) + " · "))
        lesson = next(inside, "")
        self._whole, self._dialogue = whole, _lesson(whole, lesson)
        self.lessons.clear()
        for name in ("", *names):
            self.lessons.addItem(name or "All lessons", name)
        self.lessons.setCurrentIndex(self.lessons.findData(lesson) if lesson else -1)
        self.lessons.setVisible(len(names) > 1)
        self.parts.clear()
        self.parts.addItem("You say every line", "")
        for speaker in self._dialogue.speakers:
            self.parts.addItem(f"You are {speaker}", speaker)
            if title == part_title(self._dialogue, speaker):
                self.parts.setCurrentIndex(self.parts.count() - 1)
        self.parts.setVisible(len(self._dialogue.speakers) > 1)
