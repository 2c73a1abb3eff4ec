"""The main window: a header with the tabs, and one view under it."""

from importlib import import_module
from typing import Any, NamedTuple

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QFrame, QMainWindow, QStackedWidget, QWidget

from tutor.resources import ASSETS
from tutor.ui.context import Context
from tutor.ui.messages import Messages
from tutor.ui.microphone_bar import MicrophoneBar
from tutor.ui.widgets import STRETCH, Button, column, row, shortcut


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
    "settings": Tab("Settings", "settings", "tutor.ui.settings", "SettingsView"),
}


class MainWindow(QMainWindow):
    """Views are built when first opened. One with `may_close() -> bool` is asked before quitting."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.views: dict[str, Any] = {}
        self.setWindowTitle("Mandarin Tutor")
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        self.setAcceptDrops(True)
        self._stack = QStackedWidget()
        self.setCentralWidget(body := QWidget())
        column(self._header(), (self._stack, 1), gap=0, on=body)
        self.messages = Messages(body)
        context.message.connect(self.messages.add)
        context.tab_asked.connect(self.show_tab)
        context.practice_asked.connect(self._practise)
        shortcut(self, "Ctrl+Q", self.close)

    def _header(self) -> QFrame:
        self.tabs: dict[str, Button] = {}
        group = QButtonGroup(self)
        for number, (name, tab) in enumerate(TABS.items(), 1):
            button = self.tabs[name] = Button(tab.title, kind="tab", icon=tab.icon, tip=f"Ctrl+{number}")
            button.setCheckable(True)
            button.clicked.connect(lambda _=False, name=name: self.show_tab(name))
            shortcut(self, f"Ctrl+{number}", button.click)
            group.addButton(button)
        self.microphone = MicrophoneBar(self.context)
        header = QFrame()
        header.setObjectName("header")
        row(*self.tabs.values(), STRETCH, self.microphone, gap=4, margin=9, on=header)
        return header

    def show_tab(self, name: str) -> Any:
        """Returns the view."""
        self.tabs[name].setChecked(True)
        if name not in self.views or self.views[name] is not self._stack.currentWidget():
            self.context.player.stop()
            self.context.recorder.release()
            if name not in self.views:
                self.views[name] = getattr(import_module(TABS[name].module), TABS[name].view)(self.context)
                self._stack.addWidget(self.views[name])
            self._stack.setCurrentWidget(self.views[name])
        return self.views[name]

    def _practise(self, work: Any) -> None:
        self.show_tab("practice").start(work)
