"""A real context and window. Their sound goes to a private server, which only `microphone` starts."""

import atexit
import gc

import pytest
from PySide6.QtCore import QEvent

from testbed import virtual_microphone
from tutor.ui.services.context import Context

# Made while tests are collected, before any of them can start PortAudio on the real devices.
SERVER = virtual_microphone.VirtualMicrophone()
atexit.register(SERVER.close)


@pytest.fixture(autouse=True)
def _collect_on_the_gui_thread():
    """As the app does. A widget that the collector destroys from another thread crashes Qt."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture
def microphone():
    """The running `VirtualMicrophone`. Name it before `context` or `window`."""
    if not virtual_microphone.available():
        pytest.skip("needs: apt install pulseaudio pulseaudio-utils libasound2-plugins libportaudio2")
    SERVER.start()
    yield SERVER
    SERVER.stop()


@pytest.fixture
def context(qapp, home):
    """For a learner who is past the first run."""
    context = Context()
    context.profiles.update(welcomed=True)
    yield context
    context.close()
    context.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def until(qtbot):
    """Call it to wait for a condition, patiently enough for a busy machine."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


@pytest.fixture
def settle(qtbot, context):
    """Call it to wait until the worker has delivered everything."""
    return lambda: qtbot.waitUntil(lambda: not context.worker.busy, timeout=60_000)


@pytest.fixture
def window(qtbot, context):
    """`window.show_tab("listen")` returns that view."""
    from tutor.ui.shell.window import MainWindow

    window = MainWindow(context)
    qtbot.addWidget(window)
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
    return window
