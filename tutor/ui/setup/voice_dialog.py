"""Getting the reference voice."""

from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from tutor.audio.voice import CREDIT
from tutor.audio.voice_install import (
    MEAN_FILE_BYTES,
    Outcome,
    download,
    install_from,
    names_for,
    pause_left_s,
)
from tutor.classroom.homework import received
from tutor.lists.items import Item
from tutor.study.needed_words import soonest_needed
from tutor.ui.kit.widgets import STRETCH, Button, Card, Icon, column, label, restyle, row
from tutor.ui.services.context import Context
from tutor.ui.services.worker import ProgressCallback

_JOB = "voice"


def offer_voice(context: Context, parent: QWidget, items: Sequence[Item] = ()) -> None:
    """Open the dialog without blocking. `items` are words to fetch besides drills' and assignments'."""
    window = parent.window()
    dialog = next((each for each in window.findChildren(VoiceDialog) if each.working), None)
    (dialog or VoiceDialog(context, window, items)).open()


class VoiceDialog(QDialog):
    """Closed while it works, it stays out of sight until it has finished, so that the learner can practise."""

    def __init__(self, context: Context, parent: QWidget | None = None, items: Sequence[Item] = ()) -> None:
        super().__init__(parent)
        self._context, self._items = context, items
        self._missing: list[str] = []
        self.working = self._dismissed = self._downloading = self._paused = False
        self.setWindowTitle("Native voice")
        self.status, self.note = label("Checking what is installed…", wrap=True), label("", wrap=True)
        self.bar = QProgressBar(maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.fetch = Button("Download", self._download, kind="primary", icon="download")
        self.stop = Button("Stop", self._stop, icon="pause")
        self._close = Button("Close", self.reject)
        self._offline = [
            Button("From a folder…", self._choose_folder, icon="folder"),
            Button("From a zip…", self._choose_zip, icon="file"),
        ]
        about = (
            "Hear every syllable and word from a native speaker. After one download, it all works offline."
        )
        privacy = "It comes from GitHub, which sees your network address and which words are fetched."
        column(
            row(
                Icon("speaker", "accent", 56, disc=True),
                (column(label("A native voice", "title"), label(about, "muted", wrap=True), gap=2), 1),
                gap=16,
            ),
            Card(row((self.status, 1), self.fetch, self.stop, gap=16), self.bar, self.note),
            label(f"{CREDIT} {privacy}", "caption", wrap=True),
            STRETCH,
            row(label("No network?", "muted"), *self._offline, STRETCH, self._close),
            gap=16,
            margin=24,
            on=self,
        )
        self.setMinimumSize(680, 410)
        self.fetch.setDefault(True)
        self._rest()

    def install(self, source: Path) -> None:
        self._downloading = False
        self._start(f"Copying from {source.name}…", lambda report: install_from(source, self._folder, report))

    def done(self, result: int) -> None:
        super().done(result)
        self._dismissed = True
        if self.working:
            self._context.voice_changed.emit()
        else:
            self._context.worker.cancel(_JOB)
            self.deleteLater()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._dismissed = False

    @property
    def _folder(self) -> Path:
        return self._context.voice.folder

    def _download(self) -> None:
        voice, names, self._downloading = self._context.voice, self._missing, True
        self._start(
            f"Downloading {_size(names)}. Your next lessons come first.",
            lambda report: download(voice, names, report),
        )

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The folder that holds the voice"):
            self.install(Path(name))

    def _choose_zip(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "The zip that holds the voice", "", "Zip (*.zip)")[0]:
            self.install(Path(name))

    def _start(self, status: str, work: Callable[[ProgressCallback], Outcome]) -> None:
        self._show_working(True)
        self.status.setText(status)
        self.note.hide()
        self.bar.setValue(0)
        self.stop.setFocus()
        self._context.worker.run_long(
            work,
            self._finished,
            lambda reason: self._rest(reason, "bad"),
            progress=self._show_progress,
            key=_JOB,
        )

    def _show_progress(self, fraction: float) -> None:
        self.bar.setValue(int(1000 * fraction))
        left_s = ceil(pause_left_s()) if self._downloading else 0
        if left_s:
            clock = f"{left_s // 60}:{left_s % 60:02}"
            self.note.setText(f"GitHub asks for a pause. The download carries on by itself in {clock}.")
            restyle(self.note, "role", "muted")
            if not self._paused:  # What has arrived can be used meanwhile.
                self._context.voice_changed.emit()
        self._paused = bool(left_s)
        self.note.setVisible(self._paused)

    def _stop(self) -> None:
        self._rest("Stopped. What has arrived is kept.")

    def _finished(self, outcome: Outcome) -> None:
        added = f"Recordings added: {outcome.added:,}."
        if outcome.failed:
            self._rest(f"{added} Damaged or incomplete, and left out: {outcome.failed:,}.", "warn")
        else:
            self._rest(added, "good")

    def _rest(self, note: str = "", role: str = "muted") -> None:
        """Stop any work, and find out what is still missing."""
        if self.working:
            self._context.voice_changed.emit()
        self._show_working(False)
        if self._dismissed:
            self._context.tell(f"Native voice: {note}", "good" if role == "good" else "problem")
            self.deleteLater()
            return
        self.fetch.setEnabled(False)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        restyle(self.note, "role", role)
        self._context.worker.run_long(self._survey, self._surveyed, key=_JOB)

    def _survey(self, report: ProgressCallback) -> tuple[list[str], bool]:
        context, prompts = self._context, []
        voice, history, learner = context.voice, context.history, context.learner.id
        homework = [item for work in received(history, learner) for item in work.drill.items]
        for item in dict.fromkeys([*self._items, *homework, *soonest_needed(history, learner)]):
            report(0)  # A long list takes a while to read, and the dialog may be closed meanwhile.
            prompts.append(item.prompt)
        return voice.missing(names_for(prompts)), voice.installed

    def _surveyed(self, survey: tuple[list[str], bool]) -> None:
        self._missing, begun = survey
        if not self._missing:
            self.status.setText("The voice is installed, with all that it has for your lessons.")
        elif begun:
            self.status.setText(f"Still to fetch: {_size(self._missing)}.")
        else:
            self.status.setText(f"Every syllable, and the words of your lessons: {_size(self._missing)}.")
        self.fetch.relabel("Resume" if begun else "Download")
        self.fetch.setVisible(bool(self._missing))
        self.fetch.setEnabled(True)
        self.fetch.setFocus()

    def _show_working(self, working: bool) -> None:
        self.working = working
        self.fetch.setVisible(not working)
        self._close.relabel("Practise meanwhile" if working else "Close")
        self.stop.setVisible(working)
        self.bar.setVisible(working)
        for button in self._offline:
            button.setEnabled(not working)


def _size(names: list[str]) -> str:
    megabytes = len(names) * MEAN_FILE_BYTES / 1e6
    size = f"about {megabytes:.0f} MB" if megabytes >= 1 else "under 1 MB"
    return f"{len(names):,} recording{'s' * (len(names) != 1)}, {size}"
