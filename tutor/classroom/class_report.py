"""What a gradebook adds up to. Figures rest on each item's best take, and follow the teacher's verdicts."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median

from tutor.classroom.gradebook import Gradebook, Student
from tutor.mandarin.syllables import TWINS, printed_final, tone_name
from tutor.scoring.assessment import Assessment, Initial, SyllableResult
from tutor.study.drills import contrasts, outcomes

PAUSE_S = 0.25
"""Longer than a stop's closure."""


@dataclass
class Tally:
    right: int = 0
    total: int = 0

    def add(self, right: bool) -> None:
        self.right += right
        self.total += 1

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means no mistake."""
        return 100 * self.right // self.total

    def __str__(self) -> str:
        return f"{self.right} of {self.total}"


@dataclass
class Summary:
    """One student's."""

    contrasts: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    tones: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    vot_ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Of the `timed` consonants, by the one that was asked for."""
    timed: list[Initial] = field(default_factory=list)
    """The stops and affricates that follow a pause. The native ranges are for those alone."""
    syllables: list[SyllableResult] = field(default_factory=list)

    def add(self, assessment: Assessment, *, forgiven: bool = False) -> None:
        for key, right in _contrast_outcomes(assessment):
            self.contrasts[key].add(right or forgiven)
        since_s = -math.inf
        for syllable in (each for each in assessment.syllables if each.said):
            self.syllables.append(syllable)
            self.tones[syllable.tone.expected].add(syllable.tone.ok or forgiven)
            initial, after_pause = syllable.initial, syllable.start_s - since_s >= PAUSE_S
            if after_pause and initial.expected in TWINS and initial.vot_ms is not None:
                self.timed.append(initial)
                self.vot_ms[initial.expected].append(initial.vot_ms)
            since_s = syllable.end_s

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
        if cell.best and not (cell.overruled and not cell.right):
            summary.add(cell.best.assessment, forgiven=cell.overruled)
    return summary


def _contrast_outcomes(assessment: Assessment) -> Iterator[tuple[str, bool]]:
    """A learner's own figures for the four tones count lone syllables. A class's count those in words too."""
    of_tones = {key for key, each in contrasts().items() if each.part == "tone"}
    yield from ((key, right) for key, right in outcomes(assessment) if key not in of_tones)
    for syllable in assessment.syllables:
        alone = outcomes(replace(assessment, syllables=(syllable,)))
        yield from ((key, right) for key, right in alone if key in of_tones)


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
            if cell.best and not (cell.overruled and cell.right):  # A sentence may pass with a slip.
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
