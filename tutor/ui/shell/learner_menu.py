"""Who is at the keyboard, and the way to hand it to someone else."""

from itertools import count

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from tutor.ui.kit.widgets import Button
from tutor.ui.services.context import Context


class LearnerMenu(Button):
    adding = Signal()
    """The current learner is about to add another."""

    def __init__(self, context: Context) -> None:
        super().__init__(kind="quiet", icon="user", tip="Change learner")
        self._context, self._menu = context, QMenu(self)
        self.setMenu(self._menu)
        context.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        context = self._context
        self.relabel(self.fontMetrics().elidedText(context.learner.name, Qt.TextElideMode.ElideRight, 90))
        self._menu.clear()
        for learner in context.profiles.learners():
            action = self._menu.addAction(learner.name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(learner.id == context.learner.id)
            action.triggered.connect(
                lambda _=False, id=learner.id: context.change_profiles(lambda p: p.switch(id))
            )
        self._menu.addSeparator()
        self._menu.addAction("Add a learner…").triggered.connect(self._add)

    def _add(self) -> None:
        """The first-run steps then ask for their real name."""
        taken = {learner.name.casefold() for learner in self._context.profiles.learners()}
        name = next(name for number in count(2) if (name := f"Learner {number}").casefold() not in taken)
        self.adding.emit()
        self._context.change_profiles(lambda profiles: profiles.add(name))
