"""What a gradebook adds up to. Figures rest on each item's best take, and follow the teacher's verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median

from tutor.classroom.gradebook import Gradebook, Student
from tutor.mandarin.syllables import TWINS, printed_final, tone_name
from tutor.scoring.assessment import SyllableResult
from tutor.study.drills import contrasts, outcomes


@dataclass
class Tally:
    right: int = 0
    total: int = 0

    def add(self, right: bool) -> None:
        self.right += right
        self.total += 1

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.total)

    def __str__(self) -> str:
        return f"{self.right} of {self.total}"


@dataclass
class Summary:
    """One student's."""

    contrasts: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    tones: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    vot_ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """By the consonant that was asked for."""
    syllables: list[SyllableResult] = field(default_factory=list)

    def median_vot_ms(self, initial: str) -> int | None:
        return round(median(self.vot_ms[initial])) if initial in self.vot_ms else None


@dataclass(frozen=True)
class CommonError:
    text: str
    students: tuple[str, ...]
    items: tuple[str, ...]
    times: int


def summarise(book: Gradebook, student: Student) -> Summary:
    summary = Summary()
    for cell in book.cells(student):
        # Where the teacher fails a take that the tutor passed, nobody has said which sound was wrong.
        if not cell.best or (cell.overruled and not cell.right):
            continue
        for key, right in outcomes(cell.best.assessment):
            summary.contrasts[key].add(right or cell.overruled)
        for syllable in (each for each in cell.best.assessment.syllables if each.said):
            summary.syllables.append(syllable)
            summary.tones[syllable.tone.expected].add(syllable.tone.ok or cell.overruled)
            if syllable.initial.expected in TWINS and syllable.initial.vot_ms is not None:
                summary.vot_ms[syllable.initial.expected].append(syllable.initial.vot_ms)
    return summary


def contrasts_tested(summaries: list[Summary]) -> dict[str, str]:
    """The title of each, by its key, in teaching order."""
    return {
        key: each.title for key, each in contrasts().items() if any(key in s.contrasts for s in summaries)
    }


def common_errors(book: Gradebook) -> list[CommonError]:
    """Those that the most students make come first."""
    found: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for student in book.students:
        for item, cell in enumerate(book.cells(student)):
            if cell.best and cell.right is False:
                for syllable in cell.best.assessment.syllables:
                    for text in _errors(syllable):
                        found[text].append((student.label, item))
    errors = [
        CommonError(
            text,
            tuple(dict.fromkeys(label for label, _ in cases)),
            tuple(book.assignment.items[item].title for item in sorted({item for _, item in cases})),
            len(cases),
        )
        for text, cases in found.items()
    ]
    return sorted(errors, key=lambda error: (-len(error.students), -error.times, error.text))


def _errors(syllable: SyllableResult) -> Iterator[str]:
    if not syllable.said:
        yield "a syllable left out"
        return
    initial, final, tone = syllable.initial, syllable.final, syllable.tone
    if not initial.ok:
        if any(point.code == "prevoiced" for point in syllable.feedback):
            yield f"{initial.expected} with the voice already on"
        elif bool(initial.expected) != bool(initial.heard):
            yield f"{initial.expected} left out" if initial.expected else f"{initial.heard} added"
        else:
            yield _swap(initial.expected or "the start", initial.heard or "the start")
    if not final.ok:
        yield _swap(*(f"-{printed_final(each)}" for each in (final.expected, final.heard)))
    if not tone.ok:
        yield _swap(tone_name(tone.expected, brief=False), tone_name(tone.heard, brief=False))


def _swap(expected: str, heard: str) -> str:
    return f"{expected} unclear" if expected == heard else f"{expected} said as {heard}"
