"""How much is stored, and the ways to move, clear and delete it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressBar, QWidget

from tutor.study.clearing import OLD_AFTER_DAYS, OldRecordings, old_recordings
from tutor.study.export import export_history
from tutor.study.importing import Imported, import_history, namesakes
from tutor.study.profiles import Profiles
from tutor.ui.kit.widgets import STRETCH, Button, column, confirm, label, row, tooltip
from tutor.ui.services.context import Context
from tutor.ui.services.worker import Job, ProgressCallback


class DataPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._job: Job | None = None
        self._stopped: Callable[[], object] = lambda: None
        self.size_label = label("", "caption")
        self.size_label.setToolTip(tooltip(str(context.history.folder)))
        self._bar = QProgressBar(maximum=1000)
        self._bar.setAccessibleName("Progress")
        self._cancel = Button("Stop", self._stop, kind="quiet", icon="cross")
        self._export = Button("Export…", self._choose_target, kind="quiet", icon="export")
        self._import = Button("Import…", self._choose_source, kind="quiet", icon="download")
        self.clear = Button("Clear old recordings…", self._find_old, kind="quiet", icon="mic")
        self.delete_mine = Button("Delete this learner…", self._delete_mine, kind="quiet", icon="user")
        self.delete_all = Button("Delete everything…", self._delete_all, kind="quiet", icon="trash")
        moving, deleting = (self._export, self._import, self.clear), (self.delete_mine, self.delete_all)
        buttons = row((self._bar, 1), self._cancel, *moving, STRETCH, *deleting, gap=4)
        column(self.size_label, buttons, gap=4, on=self)
        self._show_buttons()

    def refresh(self) -> None:
        """In a thread of its own, since it visits every recording."""
        self._show_buttons()
        history, learner = self._context.history, self._context.learner.id
        self._context.worker.run_long(lambda _: history.size_bytes(learner), self._show_size, key="size")

    def _show_size(self, size_bytes: int) -> None:
        text = f"Your recordings and results take up {_size(size_bytes)}. They stay on this computer."
        self.size_label.setText(text)

    def _choose_target(self) -> None:
        name = re.sub(r"\W+", " ", f"Mandarin Tutor {self._context.learner.name}").strip()
        suggested = str(Path.home() / f"{name}.zip")
        if chosen := QFileDialog.getSaveFileName(self, "Export your history", suggested, "Zip (*.zip)")[0]:
            self.export_to(Path(chosen))

    def export_to(self, path: Path) -> None:
        context = self._context
        self._start(
            partial(export_history, context.history, context.learner.id, path),
            lambda _: context.tell(f"Your takes and recordings are in {path}.", "good"),
        )

    def _choose_source(self) -> None:
        title, kinds = "Import an exported history", "Zip (*.zip)"
        if chosen := QFileDialog.getOpenFileName(self, title, str(Path.home()), kinds)[0]:
            self.import_from(Path(chosen))

    def import_from(self, path: Path) -> None:
        history = self._context.history

        def merge(names: list[str]) -> None:
            if (same := self._are_namesakes_the_same(names)) is not None:
                work = partial(import_history, history, path, join_namesakes=same)
                self._start(work, self._show_imported, stopped=lambda: self._show_imported([]))

        if self._job:
            self._context.tell(f"Wait until this has finished, and then open {path.name} again.")
        else:
            self._start(lambda _: namesakes(history, path), merge)

    def _are_namesakes_the_same(self, names: list[str]) -> bool | None:
        """None if the user cancels."""
        if not names:
            return False
        text = (
            f"There is already a learner called {', '.join(names)} here. Is this the same person?\n\n"
            "If so, the two histories become one. If not, a new learner is added."
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Mandarin Tutor", text, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answers: dict[object, bool] = {
            box.addButton("The same person", QMessageBox.ButtonRole.YesRole): True,
            box.addButton("Someone else", QMessageBox.ButtonRole.NoRole): False,
        }
        box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
        box.exec()
        box.deleteLater()
        return answers.get(box.clickedButton())

    def _show_imported(self, imported: list[Imported]) -> None:
        context = self._context

        def change(profiles: Profiles) -> None:
            profiles.reload()
            if len(imported) == 1 and imported[0].learner != profiles.current.id:
                profiles.switch(imported[0].learner)

        def done() -> None:
            if context.learner.id == before:  # Otherwise views have just been told.
                context.learner_changed.emit()
            context.history_changed.emit()
            for each in imported:
                known = f"; already here: {each.known_takes:,}" * bool(each.known_takes)
                context.tell(f"New takes for {each.name}: {each.new_takes:,}{known}.", "good")
            if damaged := sum(each.damaged_files for each in imported):
                context.problem(f"Files that were damaged, and left out: {damaged:,}. Try a new export.")

        before = context.learner.id
        context.change_profiles(change, done)

    def _find_old(self) -> None:
        history, learner = self._context.history, self._context.learner.id
        self._start(lambda _: old_recordings(history, learner), self._clear)

    def _clear(self, old: OldRecordings) -> None:
        context, size = self._context, _size(old.size_bytes)
        rule = (
            "Every result is kept. So are the first, best and latest recording of each word or text, "
            f"those for assignments, and those of the last {OLD_AFTER_DAYS} days."
        )

        def cleared(_: None) -> None:
            context.history_changed.emit()
            context.tell(f"Old recordings are cleared, which has freed {size}.", "good")

        if not old.paths:
            context.tell(f"There is nothing to clear. {rule}")
        elif confirm(self, f"Clear {len(old.paths):,} of your recordings, to free {size}?", rule, "Clear"):
            self._start(old.clear, cleared)

    def _start[T](
        self,
        work: Callable[[ProgressCallback], T],
        done: Callable[[T], object],
        stopped: Callable[[], object] = lambda: None,
    ) -> None:
        """`stopped` is called if it fails or the user stops it."""

        def finished(result: T) -> None:
            self._job = None
            self.refresh()
            done(result)

        def failed(reason: str) -> None:
            self._stop()
            self._context.problem(reason)

        self._bar.setValue(0)
        self._stopped = stopped
        self._job = self._context.worker.run_long(
            work, finished, failed, progress=lambda fraction: self._bar.setValue(int(1000 * fraction))
        )
        self._show_buttons()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = None
            self.refresh()
            self._stopped()

    def _show_buttons(self) -> None:
        busy, shared = self._job is not None, len(self._context.profiles.learners()) > 1
        for widget in (self._bar, self._cancel):
            widget.setVisible(busy)
        for widget in (self._export, self._import, self.clear, self.delete_all):
            widget.setVisible(not busy)
        self.delete_mine.setVisible(shared and not busy)

    def _delete_mine(self) -> None:
        learner = self._context.learner
        self._delete(f"Delete {learner.name}?", "Their", lambda profiles: profiles.delete(learner.id))

    def _delete_all(self) -> None:
        names = [learner.name for learner in self._context.profiles.learners()]
        whose = f"This is for every learner here: {', '.join(names)}. Their" if len(names) > 1 else "Your"
        self._delete("Delete everything?", whose, Profiles.delete_everything)

    def _delete(self, question: str, whose: str, change: Callable[[Profiles], None]) -> None:
        def deleted() -> None:
            self._context.history_changed.emit()
            self._context.tell("Deleted.", "good")

        detail = f"{whose} takes, recordings, assignments and settings will be gone for good."
        if confirm(self, question, detail, "Delete"):
            self._context.change_profiles(change, deleted)


def _size(size_bytes: int) -> str:
    return QLocale().formattedDataSize(size_bytes, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
