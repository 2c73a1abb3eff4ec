"""From a list to an assignment file."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QStackedWidget, QWidget

from tutor.classroom import archive
from tutor.classroom.assignments import MAX_TITLE_LENGTH, Assignment, file_name, file_stem
from tutor.classroom.classes import FIRST_NAME, SchoolClass, class_named
from tutor.classroom.draft import DraftRow, only_lessons, rows_of_assignment, rows_of_list, save_draft
from tutor.classroom.marks import Marks
from tutor.classroom.pages import write_sheet
from tutor.lists.items import Drill, Item
from tutor.lists.reader import ReadList, read_list, read_text
from tutor.mandarin.pinyin import shorten
from tutor.study.course.units import Unit, units
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, EmptyState, column, confirm, label, row, scrolling, shortcut
from tutor.ui.services.context import Context
from tutor.ui.teach.files import ask_where_to_save
from tutor.ui.teach.item_model import CHECK, HANZI, SPEAKER, ItemModel
from tutor.ui.teach.pairs_dialog import PairsDialog
from tutor.ui.teach.parts import with_menu
from tutor.ui.teach.pick_dialog import PickDialog
from tutor.ui.teach.row_tools import RowTools
from tutor.ui.teach.tables import Table
from tutor.ui.teach.terms import Terms

_COLUMN_WIDTHS = (116, 130, 150, 70, 88)
_SENTENCE_WIDTHS = (170, 220)
_NOTES_SHOWN = 3


class Editor(QWidget):
    saved = Signal(object)
    """With the class that the assignment was added to."""

    def __init__(self, context: Context, marks: Marks) -> None:
        super().__init__()
        self._context, self._marks = context, marks
        self._classes: Sequence[SchoolClass] = ()
        self._book: ReadList | None = None
        """The list that was opened, if it has lessons."""
        self.model, self.terms = ItemModel(), Terms()
        self.table = Table("Items", self.model)
        self.tools = RowTools(context, self.model)
        self._saved: Assignment | None = None
        self._unchanged = self._state()
        self._count = label(role="muted", wrap=True)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty_page())
        self._pages.addWidget(self._list_page())
        row(self._pages, on=self)
        self.model.changed.connect(self._refresh)
        self.model.refused.connect(context.problem)
        self.table.selectionModel().currentRowChanged.connect(lambda index: self.tools.show_row(index.row()))
        for keys, action in (
            ("Ctrl+V", self.paste),
            ("Ctrl+Z", self.model.undo),
            ("Ctrl+S", self._ask_to_save),
        ):
            shortcut(self, keys, action)
        shortcut(self, "Del", lambda: self.remove() if self.table.hasFocus() else None)

    def _empty_page(self) -> QWidget:
        return EmptyState(
            "teach",
            "Turn a word list into an assignment",
            "Open or drop a spreadsheet, a text file, or an Anki or Pleco export. Characters, pinyin or "
            "zhuyin will do, with or without meanings. You get one file to send to your students.",
            Button("Open a list", self._ask_to_open, kind="primary", icon="folder"),
            Button("Paste", self.paste, tip="Ctrl+V"),
            Button("Type one", lambda: self.select(0)),
            Button("A course unit", self._ask_for_unit, icon="map"),
            Button("Minimal pairs", self._ask_for_pairs, icon="sparkle"),
        )

    def _list_page(self) -> QWidget:
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        for index, width in enumerate(_COLUMN_WIDTHS):
            self.table.setColumnWidth(index, width)
        toolbar = row(
            with_menu(Button("Open", icon="folder"), self._sources),
            Button("Paste", self.paste, icon="add", tip="Add the copied cells (Ctrl+V)"),
            Button("Minimal pairs", self._ask_for_pairs, icon="sparkle"),
            Button(on_click=self.remove, icon="trash", tip="Remove the selected rows (Del; Ctrl+Z undoes)"),
            STRETCH,
            self._count,
        )
        row(self.terms, on=(holder := QWidget()))  # A scroll area would make the card itself transparent.
        terms = scrolling(holder)
        terms.setFixedWidth(310)
        save = Button("Save assignment", self._ask_to_save, kind="primary", icon="export", tip="Ctrl+S")
        sheet = Button("Sheet for phones", self._ask_for_sheet, icon="file", tip="A page to print or send")
        side = column((terms, 1), sheet, row(Button("Try it", self._try, icon="mic"), (save, 1)), gap=8)
        row((column(toolbar, (self.table, 1), self.tools, gap=8), 1), side, gap=GAP, on=(page := QWidget()))
        return page

    def may_discard(self) -> bool:
        unsaved = bool(self.model.rows) and self._state() != self._unchanged
        return not unsaved or confirm(
            self, "Discard this assignment?", "Your changes are not saved.", "Discard"
        )

    def open(self, path: Path) -> None:
        """A list or an assignment, in place of what is here."""

        def read(_: object) -> tuple[ReadList | Assignment, list[DraftRow]]:
            if archive.kind_of(path):
                return rows_of_assignment(path)
            return (found := read_list(path)), rows_of_list(found)

        def show(result: tuple[ReadList | Assignment, list[DraftRow]]) -> None:
            source = result[0]
            if self._begin(*result):
                self._book = (
                    source if isinstance(source, ReadList) and len(source.drill.lessons) > 1 else None
                )
                self._ask_for_lessons()

        self._context.worker.run_long(read, show, key="teach-list")

    def offer_classes(self, classes: Sequence[SchoolClass]) -> None:
        self._classes = classes
        self.terms.offer_classes([each.name for each in classes])

    def use_lessons(self, names: Sequence[str]) -> None:
        if self._book:
            self._begin(found := only_lessons(self._book, names), rows_of_list(found))

    def use_units(self, chosen: Sequence[Unit]) -> None:
        title = ", ".join(unit.title for unit in chosen)[:MAX_TITLE_LENGTH]
        items = tuple(item for unit in chosen for item in unit.items)
        rows = [DraftRow(item) for item in items]
        self._begin(ReadList(Drill(title, items), (), ()), rows, " ".join(unit.goal for unit in chosen))

    def _begin(self, source: ReadList | Assignment, rows: list[DraftRow], instructions: str = "") -> bool:
        """False if the teacher would rather keep what is here."""
        if not self.may_discard():
            return False
        self.model.replace_all(rows)
        self._saved = source if isinstance(source, Assignment) else None
        if isinstance(source, Assignment):
            self.terms.fill(source)
        else:
            self.terms.fill(Assignment(title=source.drill.title, items=(), instructions=instructions))
        self.terms.afresh.setVisible(self._saved is not None)
        self._unchanged = self._state()
        self._after_reading(source, 0)
        return True

    def paste(self) -> None:
        text = QApplication.clipboard().text()

        def add(found: ReadList) -> None:
            start = len(self.model.rows)
            self.model.replace_all([*self.model.rows, *rows_of_list(found)])
            self.terms.title.setText(self.terms.title.text() or found.drill.title)
            self._after_reading(found, start)

        if text.strip():
            self._context.worker.run_long(lambda _: read_text(text), add)
        else:
            self._context.tell("Copy some cells or lines first, then paste them here.")

    def add(self, items: Sequence[Item]) -> None:
        start = len(self.model.rows)
        self.model.replace_all([*self.model.rows, *map(DraftRow, items)])
        self.select(start)

    def remove(self) -> None:
        gone = {
            i
            for span in self.table.selectionModel().selection().toList()
            for i in range(span.top(), span.bottom() + 1)
        }
        if gone:
            self.model.replace_all([each for i, each in enumerate(self.model.rows) if i not in gone])
            self.select(min(*gone, len(self.model.rows)))

    def select(self, index: int, column: int = HANZI) -> None:
        self._pages.setCurrentIndex(1)
        self.table.setCurrentIndex(self.model.index(index, column))
        self.table.setFocus()

    def save(self, path: Path) -> None:
        """It joins the class too, so that the class knows who has not handed it in, and what a memo is of."""
        state, rows, terms = self._state(), self.model.rows, self.terms.fields()
        opened, afresh = self._saved, self.terms.afresh.isChecked()
        chosen = self._classes[self.terms.school_class.currentIndex()] if self._classes else None

        def join(assignment: Assignment) -> SchoolClass:
            school_class = chosen or class_named(FIRST_NAME, self._marks)
            school_class.assign(assignment)
            return school_class

        def saved(assignment: Assignment) -> None:
            self._saved, self._unchanged = assignment, state
            self.terms.afresh.setChecked(False)
            self.terms.afresh.show()
            self._context.tell(f"Saved {path.name}. Send that one file to your students.", "good")
            self._context.worker.run(lambda: join(assignment), self.saved.emit)

        self._context.worker.run(lambda: save_draft(path, rows, terms, opened=opened, afresh=afresh), saved)

    def save_sheet(self, path: Path) -> None:
        """Of the assignment as it was last saved."""
        if assignment := self._saved:
            text = f"Saved {path.name}. Open it in a browser to print it, or send it as it is."
            self._context.worker.run(
                lambda: write_sheet(assignment, path), lambda _: self._context.tell(text, "good")
            )

    def hideEvent(self, event: QHideEvent) -> None:
        self.tools.stop_recording()

    def _state(self) -> object:
        return self.model.rows, self.terms.fields()

    def _after_reading(self, source: ReadList | Assignment, start: int) -> None:
        flagged = (i for i, each in enumerate(self.model.rows) if i >= start and (each.error or each.doubt))
        self.select(next(flagged, start))
        title = f"“{shorten(self.terms.title.text())}”"  # Where it went is plain to see.
        remarks = source.notes if isinstance(source, ReadList) else ()
        notes = [str(note) for note in remarks if not (note.about_item or note.cause.startswith(title))]
        if notes:
            more = f" ({len(notes) - _NOTES_SHOWN} more like these.)" * (len(notes) > _NOTES_SHOWN)
            self._context.tell(" ".join(notes[:_NOTES_SHOWN]) + more)

    def _refresh(self) -> None:
        rows = self.model.rows
        counts = {
            "item" if len(rows) == 1 else "items": len(rows),
            "to correct": sum(bool(each.error) for each in rows),
            "to check": sum(bool(each.doubt) for each in rows),
        }
        speakers = Drill("", tuple(each.item for each in rows)).speakers
        sentences = any(each.item.hanzi.endswith(tuple("。？！?!")) for each in rows)
        self.terms.offer_roles(speakers)
        self.table.setColumnHidden(SPEAKER, not (speakers or sentences))
        for index, width in enumerate(_SENTENCE_WIDTHS if sentences else ()):
            self.table.setColumnWidth(index, max(width, self.table.columnWidth(index)))
        self._count.setText(" · ".join(f"{count:,} {what}" for what, count in counts.items() if count))

    def _complete(self) -> bool:
        """If the list cannot be used as it stands, go to the place and say why."""
        self.table.setFocus()  # Which finishes a cell that is still being typed.
        wrong = next((i for i, each in enumerate(self.model.rows) if each.error), None)
        if wrong is not None:
            self.select(wrong, CHECK)
            self._context.tell(f"Correct or remove row {wrong + 1} first.")
        elif not self.model.rows:
            self._context.tell("Add at least one word first.")
        return wrong is None and bool(self.model.rows)

    def _sources(self) -> dict[str, Callable[[], object]]:
        lessons = {"Another lesson of this list…": self._ask_for_lessons} if self._book else {}
        return {
            "A list, or an assignment to change…": self._ask_to_open,
            "A unit of the course…": self._ask_for_unit,
            **lessons,
        }

    def _ask_for_lessons(self) -> None:
        if self._book:
            drill = self._book.drill
            sizes = Counter(item.lesson for item in drill.items if item.lesson)
            dialog = PickDialog("Choose a lesson", sizes, drill.find_lessons, "Leave it as it is", self)
            dialog.accepted.connect(lambda: self.use_lessons(dialog.chosen()))
            dialog.open()

    def _ask_for_unit(self) -> None:
        def ask(by_name: dict[str, Unit]) -> None:
            def find(query: str) -> list[str]:
                return [name for name in by_name if query.strip().casefold() in name.casefold()]

            sizes = {name: len(unit.items) for name, unit in by_name.items()}
            dialog = PickDialog("Choose a unit of the course", sizes, find, "Cancel", self)
            dialog.accepted.connect(lambda: self.use_units([by_name[name] for name in dialog.chosen()]))
            dialog.open()

        self._context.worker.run(
            lambda: {f"{unit.number}. {unit.title}": unit for unit in units().values()}, ask
        )

    def _ask_for_sheet(self) -> None:
        if not self._saved or self._state() != self._unchanged:
            self._context.tell("Save the assignment first, so that the memos are graded by this very list.")
        elif path := ask_where_to_save(
            self, "Save the sheet", f"{file_stem(self._saved.title)}.html", "Web page"
        ):
            self.save_sheet(path)

    def _ask_to_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open a list", str(Path.home()))
        if name:
            self.open(Path(name))

    def _ask_to_save(self) -> None:
        if not self._complete():
            return
        if not (title := self.terms.fields()["title"]):
            self.terms.title.setFocus()
            self._context.tell("Give the assignment a title first.")
        elif path := ask_where_to_save(
            self, "Save the assignment", file_name("assignment", title), "Assignment"
        ):
            self.save(path)

    def _ask_for_pairs(self) -> None:
        dialog = PairsDialog(self._context, [each.item for each in self.model.rows if not each.error], self)
        if dialog.exec():
            self.add(dialog.chosen())
        dialog.deleteLater()

    def _try(self) -> None:
        if self._complete():
            items = tuple(each.item for each in self.model.rows)
            self._context.practise(Drill(self.terms.fields()["title"] or "Your list", items))
