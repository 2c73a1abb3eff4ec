"""How much is stored, and the ways to export and delete it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from tutor.study.export import export_history
from tutor.study.profiles import Profiles
from tutor.ui.kit.widgets import Button, confirm, label, row, tooltip
from tutor.ui.services.context import Context

_EXPORT = "export history"


class DataPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.size_label = label("", "caption")
        self.size_label.setToolTip(tooltip(str(context.history.folder)))
        self._bar = QProgressBar(maximum=1000)
        self._bar.setAccessibleName("Export")
        self._bar.setFixedWidth(160)
        self._export = Button("Export…", self._choose_file, kind="quiet", icon="export")
        self._cancel = Button("Cancel", self._end_export, kind="quiet", icon="cross")
        self.delete_mine = Button("Delete this learner…", self._delete_mine, kind="quiet", icon="user")
        self.delete_all = Button("Delete everything…", self._delete_all, kind="quiet", icon="trash")
        row(
            4,
            (self.size_label, 1),
            self._bar,
            self._cancel,
            self._export,
            self.delete_mine,
            self.delete_all,
            gap=4,
            on=self,
        )
        self._show_buttons(exporting=False)
        context.learner_changed.connect(self._end_export)

    def refresh(self) -> None:
        """In a thread of its own, since it visits every recording."""
        self._show_buttons(exporting=not self._bar.isHidden())
        history, learner = self._context.history, self._context.learner.id
        self._context.worker.run_long(lambda _: history.size_bytes(learner), self._show_size, key="size")

    def _show_size(self, size_bytes: int) -> None:
        size = QLocale().formattedDataSize(size_bytes, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
        self.size_label.setText(f"Your recordings and results take up {size}. They stay on this computer.")

    def _choose_file(self) -> None:
        name = re.sub(r"\W+", " ", f"Mandarin Tutor {self._context.learner.name}").strip()
        suggested = str(Path.home() / f"{name}.zip")
        if chosen := QFileDialog.getSaveFileName(self, "Export your history", suggested, "Zip (*.zip)")[0]:
            self.export_to(Path(chosen))

    def export_to(self, path: Path) -> None:
        context = self._context
        self._bar.setValue(0)
        self._show_buttons(exporting=True)

        def ended(text: str, good: bool = False) -> None:
            self._end_export()
            context.tell(text, "good" if good else "problem")

        context.worker.run_long(
            partial(export_history, context.history, context.learner.id, path),
            lambda _: ended(f"Your takes and recordings are in {path}.", good=True),
            ended,
            progress=lambda fraction: self._bar.setValue(int(1000 * fraction)),
            key=_EXPORT,
        )

    def _end_export(self) -> None:
        self._context.worker.cancel(_EXPORT)
        self._show_buttons(exporting=False)

    def _show_buttons(self, *, exporting: bool) -> None:
        shared = len(self._context.profiles.learners()) > 1
        for widget in (self._bar, self._cancel):
            widget.setVisible(exporting)
        for widget in (self._export, self.delete_all):
            widget.setVisible(not exporting)
        self.delete_mine.setVisible(shared and not exporting)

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
