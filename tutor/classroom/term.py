"""A class over the weeks: each student's figures for each assignment."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from statistics import median

import msgspec

from tutor.classroom.assignments import Assignment
from tutor.classroom.class_charts import Ink, Trend, trend_chart
from tutor.classroom.class_report import Summary, Tally, summarise
from tutor.classroom.class_sheets import share
from tutor.classroom.classes import SchoolClass
from tutor.classroom.gradebook import Gradebook, Student
from tutor.classroom.sheets import Entry, Sheet
from tutor.errors import TutorError
from tutor.mandarin.syllables import ASPIRATED, STOPS
from tutor.study.drills import ASPIRATION_PAIRS

_FIGURES = "figures-1.json"
"""A cache, so that a term opens without reading every take. Change the number when a figure's meaning changes."""
_TOP_VOT_MS = 150


class Figures(msgspec.Struct, frozen=True):
    """One student's, for one assignment."""

    percent: int
    late: bool
    aspiration: Tally
    tones: Tally
    aspirated_ms: int | None
    unaspirated_ms: int | None
    """The median VOT of p, t and k, and of b, d and g."""


_Cache = dict[str, tuple[str, dict[str, Figures]]]
"""By assignment: a digest of all that its figures rest on, and the figures by student."""


@dataclass(frozen=True)
class Term:
    name: str
    students: dict[str, str]
    """Their names, by id."""
    assignments: list[Assignment]
    figures: dict[str, dict[str, Figures]]
    """By assignment, and then by student."""

    def of(self, student: str) -> list[Figures | None]:
        return [self.figures[each.id].get(student) for each in self.assignments]

    def missing(self, assignment: Assignment) -> list[str]:
        return [name for key, name in self.students.items() if key not in self.figures[assignment.id]]

    def expected(self, assignment: Assignment) -> bool:
        """Whether it should be in by now: it is past its due date, or has none and others have handed it in."""
        return assignment.due < date.today() if assignment.due else bool(self.figures[assignment.id])

    def mean(self, student: str) -> int | None:
        """Of the work that was handed in."""
        done = [each.percent for each in self.of(student) if each]
        return sum(done) // len(done) if done else None

    def gradebook(self) -> Sheet:
        def entry(assignment: Assignment, figures: Figures | None) -> Entry:
            if not figures:
                return Entry("not in" if self.expected(assignment) else None)
            passed = figures.percent >= assignment.pass_mark
            return Entry(figures.percent, passed, "%" + " late" * figures.late, "late" * figures.late)

        return self._sheet("Gradebook", "Mean (%)", lambda key: Entry(self.mean(key), unit="%"), entry)

    def aspiration(self) -> Sheet:
        return self._tallies("Aspiration", lambda figures: figures.aspiration)

    def tones(self) -> Sheet:
        return self._tallies("Tones", lambda figures: figures.tones)

    def vot(self) -> Sheet:
        def middle(student: str) -> Entry:
            return Entry(_median(each.aspirated_ms for each in self.of(student) if each), unit=" ms")

        return self._sheet(
            "VOT of p, t and k",
            "Median (ms)",
            middle,
            lambda _, figures: Entry(figures.aspirated_ms if figures else None, unit=" ms"),
        )

    def charts(self, student: str, ink: Ink) -> tuple[str, str]:
        """The share of aspiration and of tones that was right, and the VOT, as SVG."""

        def trend(name: str, value: Callable[[Figures], int | None]) -> Trend:
            return Trend(name, [value(each) if each else None for each in self.of(student)])

        right = [
            trend(
                "aspiration right", lambda each: each.aspiration.percent if each.aspiration.total else None
            ),
            trend("tones right", lambda each: each.tones.percent if each.tones.total else None),
        ]
        vot = [
            trend("VOT of p, t, k", lambda each: each.aspirated_ms),
            trend("VOT of b, d, g", lambda each: each.unaspirated_ms),
        ]
        return (
            trend_chart("Aspiration and tones in each assignment", right, 100, "%", ink),
            trend_chart("Voice onset time in each assignment", vot, _TOP_VOT_MS, " ms", ink),
        )

    def _tallies(self, title: str, part: Callable[[Figures], Tally]) -> Sheet:
        return self._sheet(
            title,
            "Term (%)",
            lambda student: share(_total(part(each) for each in self.of(student) if each)),
            lambda _, figures: share(part(figures) if figures else None),
        )

    def _sheet(
        self,
        title: str,
        overall: str,
        whole: Callable[[str], Entry],
        entry: Callable[[Assignment, Figures | None], Entry],
    ) -> Sheet:
        rows = [
            [Entry(name), whole(key), *map(entry, self.assignments, self.of(key))]
            for key, name in self.students.items()
        ]
        return Sheet(title, ["Student", overall, *(each.title for each in self.assignments)], rows)


def term_of(school_class: SchoolClass) -> Term:
    try:
        saved = msgspec.json.decode((school_class.folder / _FIGURES).read_bytes(), type=_Cache)
    except (OSError, ValueError):
        saved = {}
    cache: _Cache = {}
    for assignment in school_class.assignments:
        work = [each for each in school_class.record.submissions if each.assignment == assignment.id]
        marks = list(school_class.marks.of(assignment.id).items())
        digest = hashlib.sha256(msgspec.json.encode((assignment, work, marks))).hexdigest()
        if assignment.id in saved and saved[assignment.id][0] == digest:
            cache[assignment.id] = saved[assignment.id]
        else:
            book = Gradebook(school_class, assignment.id)
            cache[assignment.id] = digest, {each.id: _figures(book, each) for each in book.students}
    if cache != saved:
        with suppress(TutorError):  # They are worked out again next time.
            school_class.write(_FIGURES, msgspec.json.encode(cache))
    figures = {key: by_student for key, (_, by_student) in cache.items()}
    return Term(school_class.name, school_class.labels(), school_class.assignments, figures)


def _figures(book: Gradebook, student: Student) -> Figures:
    summary = summarise(book, student)
    return Figures(
        book.percent(student),
        book.late(student),
        _total(tally for key, tally in summary.contrasts.items() if key in ASPIRATION_PAIRS),
        _total(summary.tones.values()),
        _median_vot_ms(summary, aspirated=True),
        _median_vot_ms(summary, aspirated=False),
    )


def _median_vot_ms(summary: Summary, *, aspirated: bool) -> int | None:
    stops = [each for each in STOPS if (each in ASPIRATED) == aspirated]
    return _median(each.vot_ms for each in summary.timed if each.expected in stops)


def _median(values: Iterable[float | None]) -> int | None:
    known = [value for value in values if value is not None]
    return round(median(known)) if known else None


def _total(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for each in tallies:
        total.right, total.total = total.right + each.right, total.total + each.total
    return total
