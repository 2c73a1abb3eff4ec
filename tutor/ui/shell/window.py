"""The main window: a header with the tabs, and one view under it."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtGui import QCloseEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QMainWindow, QWidget

from tutor.resources import ASSETS
from tutor.study.profiles import Profiles
from tutor.ui.kit.dropping import accept_files
from tutor.ui.kit.focus import FocusRing
from tutor.ui.kit.pages import Pages
from tutor.ui.kit.steps import Steps
from tutor.ui.kit.widgets import STRETCH, Button, column, confirm, row, scrolling, shortcut
from tutor.ui.services.context import Context
from tutor.ui.setup.welcome import NAME, VOICE, WelcomeView
from tutor.ui.shell import opening
from tutor.ui.shell.learner_menu import LearnerMenu
from tutor.ui.shell.messages import Messages
from tutor.ui.shell.microphone_bar import MicrophoneBar


class Tab(NamedTuple):
    title: str
    icon: str
    module: str
    view: str


TABS = {
    "course": Tab("Course", "map", "tutor.ui.course.view", "CourseView"),
    "practice": Tab("Practice", "mic", "tutor.ui.practice.view", "PracticeView"),
    "listen": Tab("Listen", "listen", "tutor.ui.listen.view", "ListenView"),
    "read": Tab("Read aloud", "book", "tutor.ui.read.view", "ReadView"),
    "progress": Tab("Progress", "chart", "tutor.ui.progress.view", "ProgressView"),
    "teach": Tab("Teach", "teach", "tutor.ui.teach.view", "TeachView"),
    "settings": Tab("Settings", "settings", "tutor.ui.setup.settings", "SettingsView"),
}
_SMALLEST = (860, 420)
"""A screen of 1366 by 768 at 150% leaves about 910 by 440."""
_NARROW_WIDTH, _LOW_HEIGHT = 1200, 580


class MainWindow(QMainWindow):
    """Views are built when first opened. One with `may_close() -> bool` is asked before quitting."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.views: dict[str, Any] = {}
        self.welcome: WelcomeView | None = None
        self._microphone_problem = ""
        self._waiting_paths: list[Path] = []
        self._tab, self._after_welcome, self._adder = "practice", "course", ""
        self._opening, self._dressing = Steps(self), Steps(self)
        self.setStyleSheet(context.theme.sheet)
        context.theme.changed.connect(self._change_dress)
        self.setWindowTitle("Mandarin Tutor")
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        accept_files(self, self.open_paths)
        self.setMinimumSize(*_SMALLEST)
        self._stack, self._header = Pages(), self._build_header()
        self.setCentralWidget(body := QWidget())
        column(self._header, (scrolling(self._stack), 1), gap=0, on=body)
        self.messages, self._focus_ring = Messages(body), FocusRing(self)
        context.message.connect(self.messages.add)
        context.tab_asked.connect(self.show_tab)
        context.practice_asked.connect(self._practise)
        context.open_asked.connect(self._choose_files)
        context.learner_changed.connect(self._greet)
        context.recorder.changed.connect(self._show_microphone_problem)
        shortcut(self, "Ctrl+O", self._choose_files)
        shortcut(self, "Ctrl+Q", self.close)
        shortcut(self, "Esc", self._escape)
        shortcut(self, "F1", self.show_help)
        self.learners.adding.connect(self._note_adding)
        self._greet()

    def _change_dress(self) -> None:
        self._dressing.run(self._dress())

    def _dress(self) -> Iterator[None]:
        """Views out of sight leave the window, and take on the new style when they are next shown."""
        self.setUpdatesEnabled(False)
        for view in list(self.views.values()):
            if view is not self._stack.current:
                view.setParent(None)
                yield
        self.setStyleSheet(self.context.theme.sheet)
        yield
        self.setUpdatesEnabled(True)

    def _build_header(self) -> QFrame:
        self.tabs: dict[str, Button] = {}
        header, group = QFrame(), QButtonGroup(self)
        header.setObjectName("header")
        for number, (name, tab) in enumerate(TABS.items(), 1):
            text = "" if name == "settings" else tab.title
            button = self.tabs[name] = Button(
                text, kind="tab", icon=tab.icon, tip=f"{tab.title} (Ctrl+{number})"
            )
            button.setCheckable(True)
            button.toggled.connect(
                lambda on, name=name: self._choose_tab(name) if on and name != self._tab else None
            )
            shortcut(header, f"Ctrl+{number}", button.click)
            group.addButton(button)
        self.microphone, self.learners = MicrophoneBar(self.context), LearnerMenu(self.context)
        *tabs, settings = self.tabs.values()
        self.help = Button("", self.show_help, kind="quiet", icon="help", tip="Help (F1)")
        self._header_row = row(
            *tabs, STRETCH, self.microphone, self.learners, self.help, settings, gap=4, on=header
        )
        return header

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_header()

    def _fit_header(self) -> None:
        """In a narrow window only the open tab has its name."""
        narrow, edge = self.width() < _NARROW_WIDTH, 4 if self.height() < _LOW_HEIGHT else 9
        self._header_row.setContentsMargins(14, edge, 14, edge)
        for name, button in self.tabs.items():
            if name != "settings":
                button.abbreviate(narrow and name != self._tab)

    def show_help(self) -> None:
        from tutor.ui.shell.help import HelpDialog

        dialog = HelpDialog(self._tab, self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def show_tab(self, name: str) -> Any:
        """Returns the view."""
        if name == "voice range":
            return self._show_welcome(VOICE)
        self._tab, self._adder = name, ""
        self.tabs[name].setChecked(True)
        self._fit_header()
        self._show(self._view(name))
        return self.views[name]

    def _view(self, name: str) -> Any:
        if name not in self.views:
            view = self.views[name] = getattr(import_module(TABS[name].module), TABS[name].view)(self.context)
            if name == "practice":
                view.finished.connect(self._report_to_course)
                view.lesson_unread.connect(self.tabs["course"].click)
        return self.views[name]

    def _choose_tab(self, name: str) -> None:
        """As `show_tab`, but a view that is slow to make does not hold the window up."""
        if name in self.views:
            self.show_tab(name)
        else:
            self._tab = name
            self._opening.run(self._prepare(name))

    def _prepare(self, *names: str) -> Iterator[None]:
        for name in names:
            view = self._view(name)
            yield
            self._stack.add_page(view)
            yield
            if name == self._tab and self.context.learner.welcomed:
                self.show_tab(name)
                yield

    def open_paths(self, paths: list[Path]) -> None:
        """During the first run a learner's file waits, so that it is opened under their own name."""
        for_anyone = paths[0].is_dir() or paths[0].suffix.lower() in (".handin", ".zip")
        if self._stack.current is self.welcome and not (for_anyone or self.context.learner.welcomed):
            self._waiting_paths = paths
        else:
            sound_tab = self._tab if self._tab in ("read", "teach") else "practice"
            opening.open_paths(self.context, self.show_tab, paths, sound_tab)

    def _show(self, view: QWidget) -> None:
        if view is not self._stack.current:
            self.context.player.stop()
            self.context.recorder.release()
            self._header.setVisible(view is not self.welcome)
            self._stack.show_page(view)
            if not self._focus_ring.isVisible():
                view.setFocus()

    def _greet(self) -> None:
        if not self.context.learner.welcomed:
            self._show_welcome(NAME)
        elif self._stack.current in (None, self.welcome):
            self.show_tab(self._tab)

    def _show_welcome(self, step: int) -> WelcomeView:
        if not self.welcome:
            self.welcome = WelcomeView(self.context)
            self.welcome.finished.connect(self._leave_welcome)
            self.welcome.cancel.clicked.connect(self._cancel_welcome)
        self._show(self.welcome)
        self._after_welcome = "course" if step == NAME else self._tab
        self.welcome.cancel.setVisible(any(learner.welcomed for learner in self.context.profiles.learners()))
        self.welcome.begin(step, alone=step != NAME)
        return self.welcome

    def _leave_welcome(self) -> None:
        paths, self._waiting_paths = self._waiting_paths, []
        if paths:
            self.show_tab("practice")
            self.open_paths(paths)
        else:
            self._tab = self._after_welcome
            self._opening.run(self._prepare(*dict.fromkeys((self._tab, "practice"))))

    def _note_adding(self) -> None:
        self._adder = self.context.learner.id

    def _cancel_welcome(self) -> None:
        """Back to whoever was here before. A learner who was added just now is removed again."""
        context, adder, self._waiting_paths = self.context, self._adder, []
        if (learner := context.learner).welcomed:
            self.show_tab(self._tab)
            return

        def go_back(profiles: Profiles) -> None:
            profiles.switch(adder or next(each.id for each in profiles.learners() if each.welcomed))
            if adder and any(each.id == learner.id for each in profiles.learners()):
                profiles.delete(learner.id)

        context.change_profiles(go_back)

    def _escape(self) -> None:
        if self.messages.cards:
            self.messages.clear()
        elif self.welcome and self.welcome.cancel.isVisible():
            self.welcome.cancel.click()

    def _practise(self, work: Any) -> None:
        self.show_tab("practice").start(work)

    def _report_to_course(self, exercise: Any, marks: dict[int, bool]) -> None:
        self.show_tab("course").exercise_finished(exercise, marks)

    def _choose_files(self) -> None:
        if paths := opening.choose_files(self):
            self.open_paths(paths)

    def _show_microphone_problem(self) -> None:
        """Each is shown once, and not again after it is dismissed until another has come between."""
        recorder, last = self.context.recorder, self._microphone_problem
        if recorder.problem == last or self._stack.current is self.welcome:
            return
        if last in self.messages.cards:
            self.messages.remove(last)
            self._microphone_problem = ""
        if recorder.problem:
            self._microphone_problem = recorder.problem
            self.messages.add(recorder.problem, "problem")

    def closeEvent(self, event: QCloseEvent) -> None:
        agreed = all(view.may_close() for view in self.views.values() if hasattr(view, "may_close"))
        event.setAccepted(agreed and (self.context.history.flush() or self._may_lose_takes()))

    def _may_lose_takes(self) -> bool:
        detail = f"They cannot be written to {self.context.history.folder}, and will be lost if you quit now."
        return confirm(self, "Some takes are not saved yet.", detail, "Quit anyway")
