"""Every take of a class scored afresh, by the same `analyze()` that the students heard from."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.audio.files import read_sound
from tutor.classroom import archive
from tutor.classroom.assignments import MAX_ATTEMPTS, Assignment, HandIn, read_hand_in, take_name
from tutor.classroom.classes import FIRST_NAME, PassingClass, SchoolClass, new_class, put_assigned
from tutor.classroom.collecting import Batch, candidates_for, choose_terms, collect, file_away, known_students
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.inbox import Arrival, Notice
from tutor.classroom.marks import Marks
from tutor.classroom.memos import write_hand_in
from tutor.classroom.records import Graded, GradedTake
from tutor.errors import TutorError
from tutor.scoring.analysis import analyze
from tutor.scoring.batch import in_parallel
from tutor.scoring.settings import Speaker

Progress = Callable[[float], object]
"""It gets the fraction done, and may raise to cancel."""

_TAKES_PER_JOB = 8  # Enough to pay for opening the file, and few enough to cancel at once.
_JOBS_PER_MEMO = 15  # About as long as one takes.
_STRANGERS = 3  # With this many files and no student known, they are another class's.

Takes = tuple[tuple[int, str, Speaker], ...]
"""The number of each in its hand-in, its prompt, and what is known of its voice."""


@dataclass(frozen=True)
class _TakesJob:
    digest: str
    path: Path
    takes: Takes


@dataclass(frozen=True)
class _MemoJob:
    digest: str
    path: Path
    """Where its hand-in is to be written."""
    memo: Path
    candidates: list[Assignment]


@dataclass(frozen=True)
class Added:
    school_class: SchoolClass
    assignments: list[Assignment]
    """Those that the files were for, the one with the most first."""
    notices: list[Notice]


def grade(paths: Sequence[Path], progress: Progress | None = None) -> Gradebook:
    """The assignment that most of the files are for, or the one whose own file is named. No class is kept."""
    added = add_files(paths, PassingClass(Marks()), progress)
    return Gradebook(added.school_class, added.assignments[0].id)


def add_files(paths: Sequence[Path], school_class: SchoolClass, progress: Progress | None = None) -> Added:
    """Grade hand-ins, memos, and folders or zips of them, and keep them in the class."""
    if isinstance(school_class, PassingClass):
        batch = collect(paths, school_class.folder)
        return _add(batch, school_class, school_class.folder, progress, only=batch.named)
    with TemporaryDirectory(prefix="mandarin-tutor-") as scratch:
        return _add(collect(paths, Path(scratch)), school_class, Path(scratch), progress)


def sort_files(
    paths: Sequence[Path], classes: Sequence[SchoolClass], marks: Marks, progress: Progress | None = None
) -> Added:
    """Like `add_files`, into the first of the classes, unless the students are plainly not its own."""
    with TemporaryDirectory(prefix="mandarin-tutor-") as scratch:
        batch = collect(paths, Path(scratch))
        known = [known_students(batch, each.record) for each in classes]
        if classes and (not classes[0].record.members or 2 * known[0] > max(known)):
            chosen = classes[0]
        elif any(known):
            chosen = classes[known.index(max(known))]
        elif classes and (len(batch.hand_ins) < _STRANGERS):
            chosen = classes[0]
        else:
            chosen = new_class(f"Class {len(classes) + 1}" if classes else FIRST_NAME, marks)
        return _add(batch, chosen, Path(scratch), progress)


def grade_again(school_class: SchoolClass, digest: str, assignment: Assignment) -> Graded:
    """From the class's copy of a hand-in, where its results have been lost."""
    path = school_class.hand_in_path(digest)
    hand_in = read_hand_in(path)
    graded = Graded(hand_in, _score(path, _takes(hand_in, assignment)))
    school_class.keep_results(digest, graded)
    return graded


def _add(
    batch: Batch,
    school_class: SchoolClass,
    scratch: Path,
    progress: Progress | None,
    only: Sequence[Assignment] = (),
) -> Added:
    terms = choose_terms(batch, school_class.record)
    if only:
        terms = {each.id: terms[each.id] for each in only if each.id in terms}
        for file, hand_in in list(batch.hand_ins.items()):
            if hand_in.assignment.id not in terms:
                what = f"another assignment, “{hand_in.assignment.title}”"
                batch.unused[file] = f"{file.name} ({hand_in.name}) is for {what}, and is not graded."
                del batch.hand_ins[file]
    if batch.memos and not terms:
        raise TutorError("A recording does not say which list it is of. Add the .assignment file to it.")

    kept = (
        each for each in school_class.record.submissions if school_class.hand_in_path(each.digest).exists()
    )
    done = {each.digest: each.assignment for each in kept}
    fresh = {d: file for file in (*batch.memos, *batch.hand_ins) if (d := batch.digests[file]) not in done}
    jobs: list[_TakesJob | _MemoJob] = []
    for digest, file in fresh.items():
        if theirs := batch.hand_ins.get(file):
            takes = _takes(theirs, terms[theirs.assignment.id].assignment)
            starts = range(0, len(takes) or 1, _TAKES_PER_JOB)
            jobs += [_TakesJob(digest, file.path, takes[start : start + _TAKES_PER_JOB]) for start in starts]
        else:
            jobs.append(_MemoJob(digest, scratch / digest, file.path, candidates_for(file, batch, terms)))
    # Memos last, since the first jobs are done before other processes start to help.
    jobs.sort(key=lambda job: isinstance(job, _MemoJob))
    results, failures = _run(
        jobs, {batch.digests[file]: each for file, each in batch.hand_ins.items()}, progress
    )

    paths = {job.digest: job.path for job in jobs}
    for digest, graded in results.items():
        school_class.keep_hand_in(digest, paths[digest])
        school_class.keep_results(digest, graded)
        done[digest] = graded.hand_in.assignment.id
    work: dict[Arrival, Assignment] = {}
    for file in (*batch.hand_ins, *batch.memos):
        if batch.digests[file] in done:
            work[file] = terms[done[batch.digests[file]]].assignment
        else:
            batch.unused[file] = f"{file.name} is not graded. {failures[batch.digests[file]]}"
    if not work:
        raise TutorError(next(text for file, text in batch.unused.items() if file in batch.digests))

    assignments = [each for each, _ in Counter(work.values()).most_common()]
    with school_class.changing() as record:
        for each in sorted(assignments, key=lambda each: each.title):
            put_assigned(record, terms[each.id])
        notices = file_away(batch, work, record)
        handed = {(each.member, each.assignment) for each in record.submissions}
        standing = (
            each for each in (*record.notices, *notices) if (each.member, each.assignment) not in handed
        )
        record.notices = list(dict.fromkeys(standing))
    return Added(school_class, assignments, notices)


def _run(
    jobs: list[_TakesJob | _MemoJob], hand_ins: dict[str, HandIn], progress: Progress | None
) -> tuple[dict[str, Graded], dict[str, str]]:
    """By digest: each file's results, or why it has none."""
    weights = [_JOBS_PER_MEMO if isinstance(job, _MemoJob) else 1 for job in jobs]
    takes: dict[str, list[GradedTake]] = defaultdict(list)
    failures, done, total = {}, 0, sum(weights)
    with closing(in_parallel(_perform, jobs)) as outcomes:
        for job, weight, outcome in zip(jobs, weights, outcomes, strict=True):
            if isinstance(outcome, str):
                failures[job.digest] = outcome
            else:
                takes[job.digest] += outcome
                if isinstance(job, _MemoJob):
                    hand_ins[job.digest] = read_hand_in(job.path)
            done += weight
            if progress:
                progress(done / total)
    return {digest: Graded(hand_ins[digest], tuple(each)) for digest, each in takes.items()}, failures


def _takes(hand_in: HandIn, assignment: Assignment) -> Takes:
    """As many as any terms could count, so that the terms can change without another hearing."""
    left = [MAX_ATTEMPTS] * len(assignment.items)
    takes = []
    for number, take in enumerate(hand_in.takes):
        if take.item < len(left) and left[take.item]:
            left[take.item] -= 1
            takes.append((number, assignment.items[take.item].say, Speaker(hand_in.mid_f0_hz_of(take))))
    return tuple(takes)


def _perform(job: _TakesJob | _MemoJob) -> tuple[GradedTake, ...] | str:
    if isinstance(job, _TakesJob):
        return _score(job.path, job.takes)
    try:
        hand_in = write_hand_in(job.memo, job.path, job.digest, job.candidates)
    except TutorError as error:
        return str(error).replace(str(job.memo), "The file")
    return _score(job.path, _takes(hand_in, hand_in.assignment))


def _score(path: Path, takes: Takes) -> tuple[GradedTake, ...]:
    try:
        with archive.opened(path) as file:
            return tuple(_score_take(file, *take) for take in takes)
    except TutorError as error:
        return tuple(GradedTake(number, problem=str(error)) for number, _, _ in takes)


def _score_take(file: archive.Archive, number: int, say: str, speaker: Speaker) -> GradedTake:
    try:
        flac = file.read(take_name(number))
        digest = hashlib.sha256(flac).hexdigest()[:16]
        return GradedTake(number, digest, analyze(*read_sound(flac), say, speaker=speaker))
    except TutorError as error:
        return GradedTake(number, problem=str(error))
