"""What goes with a list: title, instructions, due date, attempts and pass mark."""

from datetime import date
from typing import Any, cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QGridLayout, QLineEdit, QPlainTextEdit, QSpinBox

from tutor.classroom.assignments import DEFAULT_PASS_MARK, MAX_ATTEMPTS, MAX_TITLE_LENGTH, Assignment
from tutor.ui.kit.widgets import Card, label


class Terms(Card):
    def __init__(self) -> None:
        super().__init__(title="Assignment")
        self.title = QLineEdit(placeholderText="Title", maxLength=MAX_TITLE_LENGTH)
        self.instructions = QPlainTextEdit(placeholderText="Instructions (optional)", tabChangesFocus=True)
        self.has_due = QCheckBox("Due")
        self.due = QDateEdit(QDate.currentDate().addDays(7))
        self.due.setCalendarPopup(True)
        self.due.setDisplayFormat("ddd d MMM yyyy")
        self.due.setEnabled(False)
        self.has_due.toggled.connect(self.due.setEnabled)
        self.attempts = QSpinBox(maximum=MAX_ATTEMPTS, suffix=" per item")
        self.attempts.setSpecialValueText("Any number")
        self.pass_mark = QSpinBox(maximum=100, singleStep=5, suffix="% right", value=DEFAULT_PASS_MARK)
        self.title.setAccessibleName("Title")
        self.instructions.setAccessibleName("Instructions")
        self.body.addWidget(self.title)
        self.body.addWidget(self.instructions, 1)
        self.body.addLayout(grid := QGridLayout())
        grid.setColumnStretch(1, 1)
        fields = {"Due date": self.due, "Attempts": self.attempts, "Pass mark": self.pass_mark}
        for line, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(name)
            grid.addWidget(self.has_due if field is self.due else label(name), line, 0)
            grid.addWidget(field, line, 1)

    def fields(self) -> dict[str, Any]:
        """Those of an `Assignment`."""
        return {
            "title": self.title.text().strip(),
            "instructions": self.instructions.toPlainText().strip(),
            "due": cast(date, self.due.date().toPython()) if self.has_due.isChecked() else None,
            "attempts": self.attempts.value() or None,
            "pass_mark": self.pass_mark.value(),
        }

    def fill(self, assignment: Assignment) -> None:
        self.title.setText(assignment.title)
        self.instructions.setPlainText(assignment.instructions)
        self.has_due.setChecked(assignment.due is not None)
        if due := assignment.due:
            self.due.setDate(QDate(due.year, due.month, due.day))
        self.attempts.setValue(assignment.attempts or 0)
        self.pass_mark.setValue(assignment.pass_mark)
