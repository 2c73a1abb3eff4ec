"""The main window: a header with the tabs, and one view under it."""

from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QButtonGroup, QFrame, QMainWindow, QStackedWidget, QWidget

from tutor.resources import ASSETS
from tutor.ui.kit.dropping import accept_files
from tutor.ui.kit.focus import FocusRing
from tutor.ui.kit.widgets import STRETCH, Button, column, confirm, row, shortcut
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
    "practice": Tab("Practice", "mic", "tutor.ui.practice.view", "PracticeView"),
    "listen": Tab("Listen", "listen", "tutor.ui.listen.view", "ListenView"),
    "read": Tab("Read aloud", "book", "tutor.ui.read.view", "ReadView"),
    "progress": Tab("Progress", "chart", "tutor.ui.progress.view", "ProgressView"),
    "teach": Tab("Teach", "teach", "tutor.ui.teach.view", "TeachView"),
    "settings": Tab("Settings", "settings", "tutor.ui.setup.settings", "SettingsView"),
}


class MainWindow(QMainWindow):
    """Views are built when first opened. One with `may_close() -> bool` is asked before quitting."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.views: dict[str, Any] = {}
        self.welcome: WelcomeView | None = None
        self._microphone_problem = ""
        self._waiting_paths: list[Path] = []
        self._dress()
        context.theme.changed.connect(self._dress)
        self.setWindowTitle("Mandarin Tutor")
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        accept_files(self, self.open_paths)
        self.setMinimumSize(1000, 560)
        self._stack, self._header = QStackedWidget(), self._build_header()
        self.setCentralWidget(body := QWidget())
        column(self._header, (self._stack, 1), gap=0, on=body)
        self.messages, self._focus_ring = Messages(body), FocusRing(self)
        context.message.connect(self.messages.add)
        context.tab_asked.connect(self.show_tab)
        context.practice_asked.connect(self._practise)
        context.open_asked.connect(self._choose_files)
        context.learner_changed.connect(self._greet)
        context.recorder.changed.connect(self._show_microphone_problem)
        shortcut(self, "Ctrl+O", self._choose_files)
        shortcut(self, "Ctrl+Q", self.close)
        shortcut(self, "Esc", self.messages.clear)
        self._greet()

    def _dress(self) -> None:
        """Views out of sight leave the window, and take on the new style when they are next shown."""
        for view in self.views.values():
            if view is not self._stack.currentWidget():
                view.setParent(None)
        self.setStyleSheet(self.context.theme.sheet)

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
            button.toggled.connect(lambda on, name=name: self.show_tab(name) if on else None)
            shortcut(header, f"Ctrl+{number}", button.click)
            group.addButton(button)
        self.microphone, self.learners = MicrophoneBar(self.context), LearnerMenu(self.context)
        *tabs, settings = self.tabs.values()
        row(5, *tabs, STRETCH, self.microphone, self.learners, settings, 5, gap=4, margin=9, on=header)
        return header

    def show_tab(self, name: str) -> Any:
        """Returns the view."""
        if name == "voice range":
            return self._show_welcome(VOICE)
        self.tabs[name].setChecked(True)
        if name not in self.views:
            self.views[name] = getattr(import_module(TABS[name].module), TABS[name].view)(self.context)
        self._show(self.views[name])
        return self.views[name]

    def open_paths(self, paths: list[Path]) -> None:
        """During the first run a learner's file waits, so that it is opened under their own name."""
        grading = paths[0].is_dir() or paths[0].suffix == ".handin"
        if self._stack.currentWidget() is self.welcome and not grading:
            self._waiting_paths = paths
        else:
            reading = self._stack.currentWidget() is self.views.get("read")
            opening.open_paths(self.context, self.show_tab, paths, "read" if reading else "practice")

    def _show(self, view: QWidget) -> None:
        if view is not self._stack.currentWidget():
            self.context.player.stop()
            self.context.recorder.release()
            self._header.setVisible(view is not self.welcome)
            if self._stack.indexOf(view) < 0:
                self._stack.addWidget(view)
            self._stack.setCurrentWidget(view)
            if not self._focus_ring.isVisible():
                view.setFocus()

    def _greet(self) -> None:
        if not self.context.learner.welcomed:
            self._show_welcome(NAME)
        elif not self.views:
            self.show_tab("practice")

    def _show_welcome(self, step: int) -> WelcomeView:
        if not self.welcome:
            self.welcome = WelcomeView(self.context)
            self.welcome.finished.connect(self._leave_welcome)
        self._show(self.welcome)
        self.welcome.begin(step)
        return self.welcome

    def _leave_welcome(self) -> None:
        self.show_tab("practice")
        paths, self._waiting_paths = self._waiting_paths, []
        if paths:
            self.open_paths(paths)

    def _practise(self, work: Any) -> None:
        self.show_tab("practice").start(work)

    def _choose_files(self) -> None:
        if paths := opening.choose_files(self):
            self.open_paths(paths)

    def _show_microphone_problem(self) -> None:
        """Each is shown once, and not again after it is dismissed until another has come between."""
        recorder, last = self.context.recorder, self._microphone_problem
        if recorder.problem == last or self._stack.currentWidget() is self.welcome:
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
