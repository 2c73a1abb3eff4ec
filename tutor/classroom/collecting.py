"""From a heap of files to whose work each is, and for which assignment. Every file gives work or a notice."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from tutor.classroom.assignments import (
    MAX_TITLE_LENGTH,
    Assignment,
    HandIn,
    check_items,
    read_assignment,
    read_hand_in,
    same_items,
)
from tutor.classroom.inbox import Arrival, Notice, gather
from tutor.classroom.records import Assigned, ClassRecord, Submission
from tutor.classroom.roster import Roster, part_of, same_name, words
from tutor.errors import TutorError
from tutor.study.history import now

_RECORDERS_WORDS = re.compile(
    "new|my|voice|audio|sound|memo|note|rec(ord(ing)?)?|aud|ptt|wa|whatsapp|signal|at|untitled|homework|[\\d ]+"
    "|(新|标准)?[录錄]音|新規録音|nowe|nagranie|neue|(sprach)?aufnahme|nouvel|enregistrement|nueva|grabacion|новая|запись"
)
_COPY_NUMBER = re.compile("(?i)\\s*(\\(\\d+\\)|\\bpart\\s*\\d+)$")
_NO_WORK = {
    "assignment": "is the assignment itself, not a hand-in.",
    "reply": "is a reply, not a hand-in.",
    "other": "is neither a hand-in nor a recording.",
}


@dataclass
class Batch:
    """Files that have been read, and not yet listened to."""

    hand_ins: dict[Arrival, HandIn] = field(default_factory=dict)
    memos: list[Arrival] = field(default_factory=list)
    assignments: dict[Arrival, Assignment] = field(default_factory=dict)
    unused: dict[Arrival, str] = field(default_factory=dict)
    """With why."""
    digests: dict[Arrival, str] = field(default_factory=dict)

    @property
    def named(self) -> list[Assignment]:
        """Those whose own files the teacher gave by name."""
        return [each for file, each in self.assignments.items() if len(file.parts) == 1 and not file.sender]

    def submission(self, file: Arrival, assignment: Assignment | None) -> Submission:
        hand_in, sender = self.hand_ins.get(file), file.sender
        typed = " ".join(hand_in.name.split()) if hand_in else ""
        name = typed or self._name_in(file, assignment.title if assignment else "")
        if sender:
            # What was typed may put back the capitals and spaces that Canvas takes out.
            name = typed if sender.platform == "Canvas" and same_name(typed, sender.name) else sender.name
        return Submission(
            digest=self.digests.get(file, "0" * 32),
            assignment=assignment.id if assignment else "",
            came_as=file.name.encode(errors="replace").decode(),
            added=now(),
            name=(name or Path(file.parts[-1]).stem)[:MAX_TITLE_LENGTH].encode(errors="replace").decode(),
            nameless=not name,
            sender=sender,
            learner=hand_in.student if hand_in else "",
            typed=typed,
        )

    def _name_in(self, file: Arrival, title: str) -> str:
        """The student's name in a memo's own, or else in its folder's; "" if neither has one."""
        stem = _COPY_NUMBER.sub("", Path(file.parts[-1]).stem)
        folders = file.parts[1:-1]
        if len({each.parts[:-1] for each in self.memos if each.parts[-1] == file.parts[-1]}) > 1:
            stem = stem * all(part_of(title, each) or not title for each in folders[-1:])
        for text in (stem, *reversed(folders)):
            text = re.sub(f"(?i)(?<![^\\W_]){re.escape(title)}(?![^\\W_])", "", text) if title else text
            for piece in text.replace("_", " ").split(" - "):
                if not all(map(_RECORDERS_WORDS.fullmatch, words(piece))):
                    return piece.strip(" -,")
        return ""


def collect(paths: Sequence[Path], scratch: Path) -> Batch:
    """Paths are files, folders or zips. What is unpacked goes under `scratch`."""
    batch = Batch()
    for file in gather(list(paths), scratch):
        try:
            if file.kind == "hand-in":
                batch.hand_ins[file] = read_hand_in(file.path)
            elif file.kind == "assignment":
                batch.assignments[file] = read_assignment(file.path)
            elif file.kind != "sound":
                batch.unused[file] = f"{file.name} {file.problem or _NO_WORK[file.kind]}"
            if file.kind in ("hand-in", "sound"):
                with file.path.open("rb") as stream:
                    batch.digests[file] = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
            if file.kind == "sound":
                batch.memos.append(file)
        except TutorError as error:
            batch.unused[file] = str(error).replace(file.path.name, file.name, 1)
    if not batch.hand_ins and not batch.memos:
        causes = [text for file, text in batch.unused.items() if file.kind == "hand-in" or file.problem]
        raise TutorError(causes[0] if causes else "There are no hand-ins here, and no recordings.")
    return batch


def choose_terms(batch: Batch, record: ClassRecord) -> dict[str, Assigned]:
    """The version of each assignment to grade by, the latest last. The teacher's own outranks any copy."""
    copies: Counter[Assignment] = Counter(each.assignment for each in batch.hand_ins.values())
    loose = [each for file, each in batch.assignments.items() if not _from_student(batch, file, record)]
    kept = {each.assignment.id: each for each in record.assigned}
    offered = [
        *(Assigned(each, own=True) for each in batch.named),
        *(each for each in kept.values() if each.own),
        *(Assigned(each, own=True) for each in loose),
        *kept.values(),
        *(Assigned(each) for each, _ in copies.most_common()),
        *map(Assigned, batch.assignments.values()),
    ]
    done = {each.assignment for each in record.submissions}
    chosen: dict[str, Assigned] = {}
    for each in offered:
        key = each.assignment.id
        # Work that is already graded is tied to the items as they were.
        if key not in done or same_items(each.assignment.items, kept[key].assignment.items):
            chosen.setdefault(key, each)
    chosen = {key: chosen[key] for key in (*kept, *chosen)}
    for file, hand_in in list(batch.hand_ins.items()):
        theirs, ours = hand_in.assignment, chosen[hand_in.assignment.id].assignment
        if not same_items(theirs.items, ours.items):
            what = f"a changed copy of the assignment, “{theirs.title}”"
            batch.unused[file] = f"{file.name} ({hand_in.name}) is for {what}, and is not graded."
            del batch.hand_ins[file]
    for key, each in list(chosen.items()):
        try:
            if key not in kept:
                check_items(each.assignment, Path(f"“{each.assignment.title}”"))
        except TutorError as error:
            del chosen[key]
            for file in [file for file, theirs in batch.hand_ins.items() if theirs.assignment.id == key]:
                batch.unused[file] = f"{file.name} is not graded. {error}"
                del batch.hand_ins[file]
    return chosen


def candidates_for(memo: Arrival, batch: Batch, terms: dict[str, Assigned]) -> list[Assignment]:
    """The assignments that a memo may be a reading of: first those that came with it, then the latest."""
    beside = [each.assignment.id for file, each in batch.hand_ins.items() if file.place == memo.place]
    beside += [each.id for file, each in batch.assignments.items() if file.place == memo.place]
    order = dict.fromkeys([*(each.id for each in batch.named), *beside, *reversed(terms)])
    return [terms[key].assignment for key in order if key in terms]


def file_away(batch: Batch, work: dict[Arrival, Assignment], record: ClassRecord) -> list[Notice]:
    """Add the work to the record, each file under its student. Returns what the teacher should know."""
    roster, notices = Roster(record.members, record.submissions), []
    has_list = any(each.listed for each in record.members)
    by_place: dict[tuple[str, ...], Counter[Assignment]] = defaultdict(Counter)
    for file, assignment in work.items():
        by_place[file.place][assignment] += 1

    def usual_in(place: tuple[str, ...]) -> Assignment | None:
        return next((each for each, _ in (by_place[place] or Counter(work.values())).most_common(1)), None)

    for file, assignment in work.items():
        new, usual, remarks = batch.submission(file, assignment), usual_in(file.place), []
        if new.sender and usual and by_place[file.place][usual] > by_place[file.place][assignment]:
            new = structs.replace(new, sender=structs.replace(new.sender, prefix=""))
            text = f"{new.name} sent work for “{assignment.title}” in place of “{usual.title}”."
            notices.append(Notice(text, assignment=usual.id))
        member, sure = roster.find(new)
        if not member:
            if any(each.name.casefold() == new.name.casefold() for each in record.members):
                remarks.append(f"More than one student is called {new.name}. The last sent {file.name}.")
            elif new.nameless:
                remarks.append(f"{file.name} does not say whose it is. Rename or merge its row.")
            elif has_list:
                remarks.append(f"{new.name} is not on the roster, and was added.")
            member = roster.admit(new)
        elif not sure:
            remarks.append(f"{file.name} was taken as {member.name}'s. Check that it is.")
        roster.file(new, member)
        notices += [Notice(text, assignment=assignment.id) for text in remarks]

    loose = {file: f"{file.name} {_NO_WORK['assignment']}" for file in batch.assignments}
    for file, text in (batch.unused | loose).items():
        usual = batch.assignments.get(file) or usual_in(file.place)
        new, from_student = batch.submission(file, usual), _from_student(batch, file, record)
        member = roster.find(new)[0] if from_student else None
        if new.sender and not member:
            member = roster.admit(new)
        failed = file.kind in ("hand-in", "sound") or bool(file.problem)
        wanting = member and not any(
            (each.member, each.assignment) == (member.id, new.assignment) for each in record.submissions
        )
        if file in loose and not from_student:
            if len(file.parts) == 1:
                continue
            text += " If a student sent it, ask for their work."
        text = f"{member.name}: {text.replace(file.name, file.parts[-1], 1)}" if member else text
        notices.append(
            Notice(
                text.encode(errors="replace").decode(),
                failed or bool(wanting),
                new.assignment,
                member.id if member and wanting else "",
            )
        )
    return notices


def known_students(batch: Batch, record: ClassRecord) -> int:
    """How many of the files are from students of this class."""
    roster = Roster(record.members, record.submissions)
    return sum(bool(roster.find(batch.submission(file, None))[0]) for file in (*batch.hand_ins, *batch.memos))


def _from_student(batch: Batch, file: Arrival, record: ClassRecord) -> bool:
    named = batch.submission(file, None).file_words
    return bool(file.sender) or any(
        part_of(each.name, part) for each in record.members if each.listed for part in named
    )
