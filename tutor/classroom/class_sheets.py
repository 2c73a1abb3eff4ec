"""A class report as tables: the same ones in the Teach view and in every export."""

from tutor.classroom.class_charts import CONSONANTS
from tutor.classroom.class_report import Summary, Tally, common_errors, contrasts_tested
from tutor.classroom.gradebook import Cell, Gradebook, Student
from tutor.classroom.sheets import Entry, Sheet
from tutor.mandarin.syllables import tone_name

WEAK_PERCENT = 70  # Below this, a contrast or a tone is marked as needing work.


def by_item(book: Gradebook) -> Sheet:
    """The best take's score, which passes from 50 up."""
    header = ["Student", "Right (%)", *(item.title for item in book.assignment.items)]
    rows = [[*_lead(book, student), *map(entry_of, book.cells(student))] for student in book.students]
    return Sheet("Items", header, rows)


def entry_of(cell: Cell) -> Entry:
    if cell.overruled:
        return Entry("right*" if cell.right else "wrong*", cell.right, note=cell.mark.comment)
    if not cell.best:
        return Entry(None, note=cell.mark.comment)
    assessment = cell.best.assessment
    note = f"{assessment.text} {cell.mark.comment}".strip()
    return (
        Entry("unclear", note=note) if cell.right is None else Entry(assessment.score, cell.right, note=note)
    )


def by_contrast(book: Gradebook, summaries: list[Summary]) -> Sheet:
    tested = contrasts_tested(summaries)
    rows = [
        [*_lead(book, student), *(share(summary.contrasts.get(key)) for key in tested)]
        for student, summary in zip(book.students, summaries, strict=True)
    ]
    return Sheet("Contrasts", ["Student", "Right (%)", *(f"{title} (%)" for title in tested.values())], rows)


def by_sound(book: Gradebook, summaries: list[Summary]) -> Sheet:
    """The median VOT of each consonant after a pause, and how often each tone was right."""
    initials = [each for each in CONSONANTS if any(each in summary.vot_ms for summary in summaries)]
    tones = sorted({tone for summary in summaries for tone in summary.tones})
    header = [
        "Student",
        *(f"{each} (ms)" for each in initials),
        *(f"{tone_name(each, brief=False)} (%)" for each in tones),
    ]
    rows = [
        [
            Entry(student.label),
            *(Entry(summary.median_vot_ms(initial)) for initial in initials),
            *(share(summary.tones.get(tone)) for tone in tones),
        ]
        for student, summary in zip(book.students, summaries, strict=True)
    ]
    return Sheet("VOT and tones", header, rows)


def errors(book: Gradebook) -> Sheet:
    rows = [
        [
            Entry(e.text),
            Entry(len(e.students)),
            Entry(e.times),
            Entry(", ".join(e.items)),
            Entry(", ".join(e.students)),
        ]
        for e in common_errors(book)
    ]
    return Sheet("Common errors", ["Error", "Students", "Times", "In", "Who"], rows, ("In", "Who"))


def results(book: Gradebook) -> Sheet:
    rows = [
        [
            *_lead(book, student),
            Entry("passed" if book.passed(student) else "not passed"),
            Entry(f"{student.at:%Y-%m-%d %H:%M}" if student.at else None),
            Entry(remarks(book, student)),
            Entry(book.comment(student)),
        ]
        for student in book.students
    ]
    nothing = [Entry(None), Entry("not handed in"), Entry(None), Entry(""), Entry("")]
    rows += [[Entry(label), *nothing] for label in book.missing]
    return Sheet("Results", ["Student", "Right (%)", "Result", "Handed in", "Remarks", "Comment"], rows)


def comments(book: Gradebook) -> Sheet:
    """The teacher's own, on single items."""
    rows = [
        [Entry(student.label), Entry(item.title), verdict_of(cell), Entry(cell.mark.comment)]
        for student in book.students
        for item, cell in zip(book.assignment.items, book.cells(student), strict=True)
        if cell.mark.comment
    ]
    return Sheet("Comments", ["Student", "Item", "Verdict", "Comment"], rows, ("Comment",))


def verdict_of(cell: Cell) -> Entry:
    if cell.right is None:
        return Entry("unclear" if cell.best else None)
    return Entry("right" if cell.right else "wrong", cell.right)


def notices(book: Gradebook) -> Sheet:
    return Sheet("Notices", ["Notice"], [[Entry(notice.text)] for notice in book.notices])


def remarks(book: Gradebook, student: Student) -> str:
    """Such as "late; 2 not said"."""
    missing = len(book.assignment.items) - len(student.attempts)
    from_files = sum(bool(cell.best and cell.best.from_file) for cell in book.cells(student))
    parts = {
        "late": book.late(student),
        "voice memo": student.memos,
        f"{missing} not {'found' if student.memos else 'said'}": missing,
        f"{from_files} from sound files": from_files,
    }
    return "; ".join(text for text, applies in parts.items() if applies)


def _lead(book: Gradebook, student: Student) -> list[Entry]:
    return [Entry(student.label), Entry(book.percent(student), book.passed(student), "%")]


def share(tally: Tally | None) -> Entry:
    return (
        Entry(tally.percent, tally.percent >= WEAK_PERCENT, "%", str(tally))
        if tally and tally.total
        else Entry(None)
    )
