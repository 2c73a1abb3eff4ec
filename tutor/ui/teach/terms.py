"""What goes with a list: title, instructions, due date, attempts, pass mark, role and class."""

from collections.abc import Sequence
from datetime import date
from typing import Any, cast

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QGridLayout, QLineEdit, QPlainTextEdit, QSpinBox

from tutor.classroom.assignments import DEFAULT_PASS_MARK, MAX_ATTEMPTS, MAX_TITLE_LENGTH, Assignment
from tutor.ui.kit.widgets import Card, combo, label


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
        self.role, self.school_class = combo("Student's role"), combo("Class")
        self.afresh = QCheckBox("Set it again, with fresh attempts")
        self.instructions.setMinimumHeight(44)
        self.title.setAccessibleName("Title")
        self.instructions.setAccessibleName("Instructions")
        self.body.addWidget(self.title)
        self.body.addWidget(self.instructions, 1)
        self.body.addLayout(grid := QGridLayout())
        grid.setColumnStretch(1, 1)
        fields = {
            "Due date": self.due,
            "Attempts": self.attempts,
            "Pass mark": self.pass_mark,
            "Student says": self.role,
            "Class": self.school_class,
        }
        self._labels = {
            field: self.has_due if field is self.due else label(name) for name, field in fields.items()
        }
        for line, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(name)
            grid.addWidget(self._labels[field], line, 0)
            grid.addWidget(field, line, 1)
        self.body.addWidget(self.afresh)
        self.afresh.hide()
        self.offer_roles(())
        self.offer_classes(())

    def offer_roles(self, speakers: Sequence[str]) -> None:
        chosen = self.role.currentData()
        self.role.clear()
        for speaker in ("", *speakers):
            self.role.addItem(f"{speaker}'s lines" if speaker else "Every line", speaker)
        self.role.setCurrentIndex(max(0, self.role.findData(chosen)))
        for widget in (self.role, self._labels[self.role]):
            widget.setVisible(len(speakers) > 1)

    def offer_classes(self, names: Sequence[str]) -> None:
        """The first is chosen."""
        self.school_class.clear()
        self.school_class.addItems(list(names))
        for widget in (self.school_class, self._labels[self.school_class]):
            widget.setVisible(len(names) > 1)

    def fields(self) -> dict[str, Any]:
        """Those of an `Assignment`."""
        return {
            "title": self.title.text().strip(),
            "instructions": self.instructions.toPlainText().strip(),
            "due": cast(date, self.due.date().toPython()) if self.has_due.isChecked() else None,
            "attempts": self.attempts.value() or None,
            "pass_mark": self.pass_mark.value(),
            "role": self.role.currentData(),
        }

    def fill(self, assignment: Assignment) -> None:
        self.title.setText(assignment.title)
        self.instructions.setPlainText(assignment.instructions)
        self.has_due.setChecked(assignment.due is not None)
        if due := assignment.due:
            self.due.setDate(QDate(due.year, due.month, due.day))
        self.attempts.setValue(assignment.attempts or 0)
        self.pass_mark.setValue(assignment.pass_mark)
        self.role.setCurrentIndex(max(0, self.role.findData(assignment.role)))
        self.afresh.setChecked(False)
