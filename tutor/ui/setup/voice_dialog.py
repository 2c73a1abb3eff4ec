"""Getting the reference voice."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from tutor.audio.voice import CREDIT
from tutor.audio.voice_install import MEAN_FILE_BYTES, Outcome, download, install_from, names_for
from tutor.classroom.homework import received
from tutor.lists.items import Item
from tutor.study.drills import built_in_items
from tutor.ui.kit.widgets import STRETCH, Button, Card, Icon, column, label, restyle, row
from tutor.ui.services.context import Context
from tutor.ui.services.worker import ProgressCallback

_JOB = "voice"


def offer_voice(context: Context, parent: QWidget, items: Sequence[Item] = ()) -> None:
    """Open the dialog without blocking. `items` are words to fetch besides drills' and assignments'."""
    dialog = VoiceDialog(context, parent, items)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class VoiceDialog(QDialog):
    def __init__(self, context: Context, parent: QWidget | None = None, items: Sequence[Item] = ()) -> None:
        super().__init__(parent)
        self._context, self._items = context, items
        self._missing: list[str] = []
        self._working = False
        self.setWindowTitle("Native voice")
        self.status, self.note = label("Checking what is installed…", wrap=True), label("", wrap=True)
        self.bar = QProgressBar(maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.fetch = Button("Download", self._download, kind="primary", icon="download")
        self.stop = Button("Stop", self._stop, icon="pause")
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
            row(label("No network?", "muted"), *self._offline, STRETCH, Button("Close", self.reject)),
            gap=16,
            margin=24,
            on=self,
        )
        self.setMinimumSize(600, 350)
        self.fetch.setDefault(True)
        self._rest()

    def install(self, source: Path) -> None:
        self._start(f"Copying from {source.name}…", lambda report: install_from(source, self._folder, report))

    def done(self, result: int) -> None:
        self._context.worker.cancel(_JOB)
        if self._working:
            self._context.voice_changed.emit()
        super().done(result)

    @property
    def _folder(self) -> Path:
        return self._context.voice.folder

    def _download(self) -> None:
        voice, names = self._context.voice, self._missing
        self._start(f"Downloading {_size(names)}…", lambda report: download(voice, names, report))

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
            progress=lambda fraction: self.bar.setValue(int(1000 * fraction)),
            key=_JOB,
        )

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
        if self._working:
            self._context.voice_changed.emit()
        self._show_working(False)
        self.fetch.setEnabled(False)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        restyle(self.note, "role", role)
        self._context.worker.run_long(self._survey, self._surveyed, key=_JOB)

    def _survey(self, report: ProgressCallback) -> tuple[list[str], bool]:
        context, prompts = self._context, []
        voice, homework = context.voice, received(context.history, context.learner.id)
        for item in (*self._items, *(i for work in homework for i in work.drill.items), *built_in_items()):
            report(0)  # A long list takes a while to read, and the dialog may be closed meanwhile.
            prompts.append(item.prompt)
        return voice.missing(names_for(prompts)), voice.installed

    def _surveyed(self, survey: tuple[list[str], bool]) -> None:
        self._missing, begun = survey
        if not self._missing:
            self.status.setText("The voice is installed, with all that it has for your drills.")
        elif begun:
            self.status.setText(f"Still to fetch: {_size(self._missing)}.")
        else:
            self.status.setText(f"Every syllable, and the words of your drills: {_size(self._missing)}.")
        self.fetch.relabel("Resume" if begun else "Download")
        self.fetch.setVisible(bool(self._missing))
        self.fetch.setEnabled(True)
        self.fetch.setFocus()

    def _show_working(self, working: bool) -> None:
        self._working = working
        self.fetch.setVisible(not working)
        self.stop.setVisible(working)
        self.bar.setVisible(working)
        for button in self._offline:
            button.setEnabled(not working)


def _size(names: list[str]) -> str:
    megabytes = len(names) * MEAN_FILE_BYTES / 1e6
    size = f"about {megabytes:.0f} MB" if megabytes >= 1 else "under 1 MB"
    return f"{len(names):,} recording{'s' * (len(names) != 1)}, {size}"
