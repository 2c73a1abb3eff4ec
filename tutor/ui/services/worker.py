"""Work off the GUI thread. Results, failures and progress all come back to it through one signal."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from tutor.errors import TutorError, cure_for

ProgressCallback = Callable[[float], None]
"""Takes the fraction done. It raises `Cancelled` once the job is cancelled."""

_PROGRESS_EVERY_S = 0.05
_CLOSING_WAIT_S = 3.0


class Cancelled(Exception):
    """Unwinds a job that is no longer wanted."""


class Job:
    """After `cancel`, none of the job's callbacks is called, even if its result is already on the way."""

    def __init__(self) -> None:
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True


def describe(error: BaseException) -> str:
    """A failure in words for the user."""
    if isinstance(error, TutorError):
        return str(error)
    if isinstance(error, ImportError):
        return cure_for(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return f"Something went wrong inside the tutor ({type(error).__name__}: {error})."


class Worker(QObject):
    """Callbacks run in the GUI thread. A job with a `key` cancels the one before it with the same key, so
    that a slow answer never lands on a newer question."""

    failed = Signal(str)
    """For jobs that have no `failed` of their own. The window shows it."""
    _returned = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._queue = ThreadPoolExecutor(1, "worker")
        self._keyed: dict[str, Job] = {}
        self._open: dict[Job, threading.Thread | None] = {}
        self._closed = False
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether any job is running, or has a result yet to deliver."""
        return bool(self._open)

    def run[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        *,
        key: str = "",
    ) -> Job:
        """Queue a short job, such as scoring a word, a query or a save. They run one at a time, in order."""
        job = self._begin(key)
        if not self._closed:
            self._open[job] = None
            self._queue.submit(self._perform, job, work, done, failed)
        return job

    def run_long[T](
        self,
        work: Callable[[ProgressCallback], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        *,
        progress: Callable[[float], object] | None = None,
        key: str = "",
    ) -> Job:
        """Start a job that takes seconds in a thread of its own, so that takes do not wait behind it."""
        job, due = self._begin(key), 0.0

        def report(fraction: float) -> None:
            nonlocal due
            if job.cancelled:
                raise Cancelled
            if progress and time.monotonic() >= due:
                due = time.monotonic() + _PROGRESS_EVERY_S
                self._returned.emit((job, progress, fraction, False))

        if not self._closed:
            arguments = (job, lambda: work(report), done, failed)
            thread = self._open[job] = threading.Thread(target=self._perform, args=arguments, daemon=True)
            thread.start()
        return job

    def cancel(self, key: str) -> None:
        if job := self._keyed.pop(key, None):
            job.cancel()

    def close(self) -> None:
        """Finish the short jobs, which may be saving a take, and cancel the long ones. Deliver nothing."""
        self._closed = True
        threads = {job: thread for job, thread in self._open.items() if thread}
        for job in threads:
            job.cancel()
        self._queue.shutdown()
        deadline = time.monotonic() + _CLOSING_WAIT_S
        for thread in threads.values():
            thread.join(max(0.0, deadline - time.monotonic()))
        self._open.clear()

    def _begin(self, key: str) -> Job:
        job = Job()
        if key:
            self.cancel(key)
            self._keyed[key] = job
        return job

    def _perform(self, job: Job, work: Callable[[], Any], done: Any, failed: Any) -> None:
        try:
            outcome = (None, None) if job.cancelled else (done, work())
        except Cancelled:
            outcome = (None, None)
        except Exception as error:
            outcome = (failed or self.failed.emit, describe(error))
        if not self._closed:
            self._returned.emit((job, *outcome, True))

    def _deliver(self, message: tuple[Job, Any, Any, bool]) -> None:
        job, callback, value, last = message
        if last:
            self._open.pop(job, None)
        if callback and not job.cancelled and not self._closed:
            callback(value)
