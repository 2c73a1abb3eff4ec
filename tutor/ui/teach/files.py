"""Asking where to save."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def ask_where_to_save(parent: QWidget, title: str, name: str, kind: str) -> Path | None:
    """The answer has the suffix of `name` unless the user typed another, and may replace a file."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, str(Path.home() / name), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)  # Added before the dialog asks about replacing a file, not after.
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None
