"""Opening files of every kind, whether named on the command line, chosen or dropped."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFileDialog, QWidget

from tutor.audio import files
from tutor.errors import TutorError
from tutor.study.history import DELETED_ELSEWHERE
from tutor.ui.services.context import Context

if TYPE_CHECKING:
    from tutor.classroom.homework import Homework

ShowTab = Callable[[str], Any]
_PROBLEMS_SHOWN = 3


def choose_files(parent: QWidget) -> list[Path]:
    sounds = " ".join(f"*{suffix}" for suffix in files.SUFFIXES)
    kinds = f"Lists, assignments and sounds (*);;Sounds ({sounds})"
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Open", "", kinds)[0]]


def open_paths(context: Context, show_tab: ShowTab, paths: list[Path], sound_tab: str) -> None:
    """Hand-ins are graded together. Of other files, only one can be practised at a time.

    A file is known by its content. `sound_tab` is the view that takes a sound.
    """
    learner = context.learner.id

    def read() -> Callable[[], object]:
        """Returns what is left to do in the GUI thread."""
        if files.is_sound(paths[0]):
            return score
        from tutor.classroom import archive, homework, inbox
        from tutor.study.importing import is_export

        if is_export(paths[0]):
            return partial(finish, lambda: show_tab("settings").data.import_from(paths[0]), "history")
        kinds = ["hand-in" if inbox.is_download(path) else archive.kind_of(path) for path in paths]
        if "hand-in" in kinds:
            return lambda: show_tab("teach").open_files(paths)
        # Several assignments and replies are all kept, for later. A list is not kept, so it opens alone.
        opened = paths[:1] if None in kinds else paths
        if kinds[0] is None:
            try:
                begin = _read_list(context, learner, paths[0])
            except TutorError:
                if paths[0].suffix.lower() in files.SUFFIXES:
                    return score  # A damaged sound, which the view will name as one.
                raise
        elif context.history.is_deleted(learner):
            raise TutorError(DELETED_ELSEWHERE)
        else:
            received = [homework.receive(context.history, learner, path) for path in opened]
            begin = partial(practise, received[0])
        return partial(finish, begin, "drill") if len(opened) < len(paths) else begin

    def score() -> None:
        if sound_tab == "teach":
            show_tab("teach").open_files(paths)
        else:
            finish(lambda: show_tab(sound_tab).score_file(paths[0]), "sound")

    def practise(work: "Homework") -> None:
        if context.learner.id == learner:
            context.practise(work)

    def finish(begin: Callable[[], object], kind: str) -> None:
        if len(paths) > 1:
            context.tell(f"The tutor takes one {kind} at a time, so only {paths[0].name} was opened.")
        begin()

    context.worker.run_long(lambda report: read(), lambda rest: rest(), key="open")


def _read_list(context: Context, learner: str, path: Path) -> Callable[[], None]:
    from tutor.lists.reader import read_list
    from tutor.study import own_lists

    found = read_list(path)
    drill = own_lists.keep(context.history, learner, found.drill) if found.drill.items else None

    def finish() -> None:
        if drill:
            context.practise(drill)
        if count := len(found.problems):
            lines = [f"{count} {'row' if count == 1 else 'rows'} of {path.name} could not be read."]
            lines += map(str, found.problems[:_PROBLEMS_SHOWN])
            lines += ["Import the list in the Teach tab to see and mend them all."] * (
                count > _PROBLEMS_SHOWN
            )
            context.problem("\n".join(lines))

    return finish
