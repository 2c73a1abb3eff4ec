"""Starting the window."""

import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.ui.shell import system

if TYPE_CHECKING:
    from tutor.ui.shell.window import MainWindow

_SIZE = (1280, 720)
_COLLECT_EVERY_MS = 500


def launch(paths: Sequence[Path] | None) -> int:
    """Run the app until its window is closed. `paths` are files to open."""
    window = start(paths)
    from PySide6.QtWidgets import QApplication

    # SIGHUP comes when the terminal that started the app is closed. Windows has none.
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(number, lambda *_: QApplication.exit())
    try:
        return QApplication.exec()
    finally:
        stop(window)


def start(paths: Sequence[Path] | None = None) -> "MainWindow":
    """Show the window, with the models loading behind it."""
    system.check_qt(window=True)
    # Collection runs on a timer instead: in whichever thread it fell due, it could destroy a widget there.
    gc.disable()
    # The GUI thread gives up the interpreter at many calls into Qt, and must get it back quickly each time.
    sys.setswitchinterval(0.0005)
    from PySide6.QtCore import QSize, QTimer
    from PySide6.QtGui import QFontMetrics
    from PySide6.QtWidgets import QApplication

    from tutor.ui.services.context import Context
    from tutor.ui.services.worker import describe
    from tutor.ui.shell.application import Application
    from tutor.ui.shell.window import MainWindow

    application = QApplication.instance() or Application()
    QApplication.setDesktopFileName("mandarin-tutor")
    context = Context()
    sys.excepthook = lambda kind, error, traceback: context.problem(describe(error))
    window = MainWindow(context)
    window.resize(QSize(*_SIZE).boundedTo(window.screen().availableSize()))
    window.show()
    if not QFontMetrics(window.font()).inFontUcs4(ord("怕")):
        cure = f"Run: {system.apt_line([system.FONT_PACKAGE])}" if sys.platform == "linux" else "Install one."
        context.problem(f"This computer has no Chinese font, so characters show as boxes. {cure}")
    if isinstance(application, Application):
        application.files_opened.connect(window.open_paths)
        application.activated.connect(context.reload_learners)
        # When the user logs out of Windows or macOS, the process may be ended before `exec` returns.
        application.aboutToQuit.connect(context.close)
    if paths:
        window.open_paths(list(paths))
    context.worker.run(_load_models)
    context.worker.run(_load_views, lambda _: gc.freeze())
    gc.freeze()
    collector = QTimer(window)
    collector.timeout.connect(_collect)
    collector.start(_COLLECT_EVERY_MS)
    return window


def stop(window: "MainWindow") -> None:
    """Finish saving, and destroy the widgets in order. Left to the interpreter's exit, that can crash."""
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    window.context.close()  # First, since a view that is hidden lets go of the take that it is recording.
    window.hide()
    for widget in (*window.views.values(), window):
        widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _load_models() -> None:
    from tutor.scoring.analysis import warm_up

    warm_up()


def _load_views() -> None:
    """So that neither opening a tab nor the first text with a number need wait for imports."""
    from tutor.mandarin.numerals import read_number
    from tutor.ui.shell.window import TABS

    for tab in TABS.values():
        import_module(tab.module)
    read_number("1")


def _collect() -> None:
    _, young, old = gc.get_count()
    gc.collect(2 if old >= 10 else 1 if young >= 10 else 0)
