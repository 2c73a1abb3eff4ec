"""Every take of a class scored afresh, by the same `analyze()` that the students heard from."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tutor.audio.files import read_sound
from tutor.classroom import archive
from tutor.classroom.assignments import MAX_ATTEMPTS, Assignment, take_name
from tutor.classroom.collecting import Collected, Notice, collect
from tutor.classroom.gradebook import Attempt, Gradebook, Student
from tutor.errors import TutorError
from tutor.scoring.analysis import analyze
from tutor.scoring.assessment import Assessment
from tutor.scoring.batch import in_parallel
from tutor.scoring.settings import Speaker

_TAKES_PER_JOB = 8  # Enough to pay for opening the file, and few enough to cancel at once.


@dataclass(frozen=True)
class _Job:
    student: int
    path: Path
    takes: tuple[tuple[int, str, Speaker], ...]
    """The number of each in its hand-in, its prompt, and what is known of its voice."""


def grade(paths: Sequence[Path], progress: Callable[[float], object] | None = None) -> Gradebook:
    """Paths are hand-ins or folders of them. `progress` gets the fraction done, and may raise to cancel."""
    assignment, collected, notices = collect(paths)
    jobs = [job for index, each in enumerate(collected) for job in _jobs(index, each, assignment)]
    attempts: list[dict[int, list[Attempt]]] = [defaultdict(list) for _ in collected]
    damage: dict[int, list[str]] = defaultdict(list)
    with closing(in_parallel(_score, jobs)) as results:
        for done, (job, outcomes) in enumerate(zip(jobs, results, strict=True), 1):
            for (number, _, _), (digest, outcome) in zip(job.takes, outcomes, strict=True):
                take = collected[job.student].hand_in.takes[number]
                if isinstance(outcome, str):
                    damage[job.student].append(outcome)
                else:
                    attempts[job.student][take.item].append(Attempt(number, digest, outcome, take.from_file))
            if progress:
                progress(done / len(jobs))
    for index, causes in damage.items():
        text = f"{len(causes)} of {collected[index].label}'s takes could not be graded. {causes[0]}"
        notices.append(Notice(text, left_out=True))
    students = [
        Student(each.label, each.path, each.hand_in, {item: tuple(takes) for item, takes in found.items()})
        for each, found in zip(collected, attempts, strict=True)
    ]
    return Gradebook(assignment, students, [*notices, *_shared_recordings(students)])


def _jobs(index: int, collected: Collected, assignment: Assignment) -> list[_Job]:
    """The takes that count by the teacher's terms, whatever the hand-in's own copy of them says."""
    left = [assignment.attempts or MAX_ATTEMPTS] * len(assignment.items)
    takes = []
    for number, take in enumerate(collected.hand_in.takes):
        if take.item < len(left) and left[take.item]:
            left[take.item] -= 1
            speaker = Speaker(collected.hand_in.mid_f0_hz_of(take))
            takes.append((number, assignment.items[take.item].say, speaker))
    return [
        _Job(index, collected.path, tuple(takes[start : start + _TAKES_PER_JOB]))
        for start in range(0, len(takes), _TAKES_PER_JOB)
    ]


def _score(job: _Job) -> list[tuple[str, Assessment | str]]:
    """For each take, a digest of its recording, and its assessment or why there is none."""
    try:
        with archive.opened(job.path) as file:
            return [_score_take(file, *take) for take in job.takes]
    except TutorError as error:
        return [("", str(error))] * len(job.takes)


def _score_take(
    file: archive.Archive, number: int, say: str, speaker: Speaker
) -> tuple[str, Assessment | str]:
    try:
        flac = file.read(take_name(number))
        return hashlib.sha256(flac).hexdigest()[:16], analyze(*read_sound(flac), say, speaker=speaker)
    except TutorError as error:
        return "", str(error)


def _shared_recordings(students: list[Student]) -> list[Notice]:
    """Two names on the same takes: a copied file, or two students who used one profile."""
    owners: dict[str, dict[str, None]] = defaultdict(dict)
    for student in students:
        for attempts in student.attempts.values():
            for attempt in attempts:
                owners[attempt.digest][student.label] = None
    groups = dict.fromkeys(tuple(labels) for labels in owners.values() if len(labels) > 1)
    return [
        Notice(f"{', '.join(group[:-1])} and {group[-1]} handed in the same recording.") for group in groups
    ]
