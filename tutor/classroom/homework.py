"""The learner's side of an assignment: what is left, the hand-in, and the teacher's reply."""

import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from msgspec import structs

from tutor.acoustics.sound import Floats
from tutor.audio.files import read_sound
from tutor.classroom import archive, assignments
from tutor.classroom.assignments import MAX_ATTEMPTS, Assignment, HandedTake, HandIn, ItemReply, Reply
from tutor.errors import TutorError
from tutor.lists.items import Drill, Item
from tutor.saving import replacing
from tutor.study.history import History, now
from tutor.study.records import Learner, Take


@dataclass(frozen=True)
class ItemStanding:
    takes: tuple[Take, ...]
    """Those that count, and that a hand-in holds, oldest first."""
    attempts_left: int | None
    """None if there is no limit."""
    passed: bool
    """By the tutor, or by the teacher if they have replied."""
    credit: int
    """Out of 100."""

    @property
    def best(self) -> Take | None:
        return max(self.takes, key=lambda each: each.assessment.merit, default=None)

    @property
    def finished(self) -> bool:
        return self.passed or self.attempts_left == 0


@dataclass(frozen=True)
class HomeworkStanding:
    items: tuple[ItemStanding, ...]
    made: int
    """How many scored takes were ever made."""
    lost: int
    """How many of them are left out, and cost no attempt, since their recordings are gone."""

    @property
    def marks(self) -> dict[int, bool]:
        """Whether each item that has been tried is right."""
        return {i: item.passed for i, item in enumerate(self.items) if item.takes or item.passed}

    @property
    def right(self) -> int:
        return sum(item.passed for item in self.items)

    @property
    def left(self) -> int:
        return sum(not item.finished for item in self.items)

    @property
    def next_index(self) -> int:
        """Where to go on: the first item left to do, or the first of all if none is."""
        return next((i for i, item in enumerate(self.items) if not item.finished), 0)


@dataclass
class Homework:
    """An assignment that a learner has opened. Its methods touch the disk."""

    history: History
    learner: str
    assignment: Assignment
    reply: Reply | None = None
    reply_unread: bool = False
    """The reply has just been opened, and is yet to be shown."""

    @property
    def id(self) -> str:
        return self.assignment.id

    @property
    def drill(self) -> Drill:
        return Drill(self.assignment.title, self.assignment.items)

    def cue(self, index: int) -> Item | None:
        """In a dialogue, the other speaker's line that an item answers."""
        return next((cue.line for cue in reversed(self.assignment.cues) if cue.before == index), None)

    def cue_model(self, index: int) -> tuple[Floats, int] | None:
        """The teacher's own recording of an item's `cue`."""
        before = [number for number, cue in enumerate(self.assignment.cues) if cue.before == index]
        return self.model(len(self.assignment.items) + before[-1]) if before else None

    def model(self, index: int) -> tuple[Floats, int] | None:
        """The teacher's own recording of an item, and its rate."""
        if index not in self.assignment.models:
            return None
        with archive.opened(_kept(self.history, self.learner, self.id, "assignment")) as file:
            return read_sound(file.read(assignments.model_name(index)))

    def standing(self) -> HomeworkStanding:
        items = self.assignment.items
        ids = (*self.assignment.corrects, self.id)
        made = [take for each in ids for take in self.history.takes(self.learner, assignment=each)]
        places = {item.say: index for index, item in enumerate(items)}
        kept = [take for take in made if self.history.has_recording(take)]
        by_item: dict[int | None, list[Take]] = defaultdict(list)
        for take in kept:
            by_item[take.item if take.assignment == self.id else places.get(take.assessment.say)].append(take)
        standings = tuple(self._standing_of(index, by_item[index]) for index in range(len(items)))
        return HomeworkStanding(standings, len(made), len(made) - len(kept))

    def _standing_of(self, index: int, made: list[Take]) -> ItemStanding:
        item, limit, reply = self.assignment.items[index], self.assignment.attempts, self.reply
        made = [take for take in made if assignments.same_words(take.assessment.say, item.say)]
        best = sorted(range(len(made)), key=lambda i: made[i].assessment.merit, reverse=True)[:MAX_ATTEMPTS]
        takes = judged = made[:limit] if limit else [made[i] for i in sorted(best)]
        answer = reply.items[index] if reply and index < len(reply.items) else ItemReply()
        if reply and answer.overruled and not answer.right:
            judged = [take for take in takes if take.at > reply.at]
        passed = bool(answer.right) or any(take.assessment.ok for take in judged)
        score = max((take.assessment.score for take in judged), default=0)
        left = limit - len(takes) if limit else None
        return ItemStanding(tuple(takes), left, passed, assignments.credit(item, passed, score))

    def hand_in(self, path: Path, learner: Learner, name: str, standing: HomeworkStanding) -> int:
        """Export the takes of this `standing`, which the learner has been shown, under this name.

        Returns how many were left out because their recordings cannot be read.
        """
        name = " ".join(name.split())
        if not 0 < len(name) <= assignments.MAX_TITLE_LENGTH:
            raise TutorError("Type your name, so that your teacher knows whose work this is.")
        shown = [(index, take) for index, item in enumerate(standing.items) for take in item.takes]
        takes, sounds = [], []
        for index, take in shown:
            with suppress(TutorError):
                sounds.append(self.history.recording(take))
                takes.append(HandedTake(index, take.at, take.from_file, take.assessment.mid_f0_hz))
        if not takes:
            raise TutorError("There is nothing to hand in yet: say at least one item first.")
        content = HandIn(
            assignment=self.assignment,
            student=learner.student_id,
            name=name,
            at=now(),
            takes=tuple(takes),
            mid_f0_hz=learner.mid_f0_hz,
            made=standing.made,
        )
        archive.write(path, "hand-in", content, ((assignments.take_name(n), s) for n, s in enumerate(sounds)))
        return len(shown) - len(takes)


def receive(history: History, learner: str, path: Path) -> Homework:
    """Open an assignment or a reply, and keep a copy, so that the work can go on another day."""
    if archive.kind_of(path) == "reply":
        reply = assignments.read_reply(path)
        if reply.student not in history.ids_of(learner):
            raise TutorError(
                f"{path.name} is a reply to {reply.name}. If that is you, switch to that learner first."
            )
        assignments.check_items(reply.assignment, path)
        _keep(path, _kept(history, learner, reply.assignment.id, "reply"))
        return replace(_load(history, learner, reply.assignment.id), reply_unread=True)
    assignment = assignments.read_assignment(path)
    assignments.check_items(assignment, path)
    assignments.read_models(path)  # A damaged copy must not replace a good one.
    _keep(path, _kept(history, learner, assignment.id, "assignment"))
    return _load(history, learner, assignment.id)


def received(history: History, learner: str) -> list[Homework]:
    """The latest first."""
    files = [path for path in _folder(history, learner).glob("*") if path.suffix in archive.SUFFIXES.values()]
    found = []
    for stem in dict.fromkeys(path.stem for path in sorted(files, key=lambda path: -path.stat().st_mtime)):
        try:
            found.append(_load(history, learner, stem))
        except TutorError:
            history.notify(
                "The saved copy of an assignment is damaged. Open its file again: your takes are safe."
            )
    corrected = {key for each in found for key in each.assignment.corrects}
    return [each for each in found if each.id not in corrected or each.reply or each is found[0]]


def when_due(due: date | None, today: date) -> str:
    """Such as "Due tomorrow"; "" with no due date."""
    if due is None:
        return ""
    days, written = (
        (due - today).days,
        f"{due:%a} {due.day} {due:%b}" + f" {due.year}" * (due.year != today.year),
    )
    if days < 0:
        return f"Was due {written}"
    return {0: "Due today", 1: "Due tomorrow"}.get(days, f"Due {written}, in {days} days")


def _folder(history: History, learner: str) -> Path:
    return history.folder_of(learner) / "assignments"


def _kept(history: History, learner: str, assignment: str, kind: archive.Kind) -> Path:
    return _folder(history, learner) / (assignment + archive.SUFFIXES[kind])


def _keep(source: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TutorError(f"{source.name} cannot be kept in {target.parent}: {error.strerror}.") from error
    with replacing(target) as copy, source.open("rb") as original:
        shutil.copyfileobj(original, copy)


def _load(history: History, learner: str, assignment: str) -> Homework:
    task, answer = (_kept(history, learner, assignment, kind) for kind in ("assignment", "reply"))
    reply = assignments.read_reply(answer) if answer.exists() else None
    if reply and not task.exists():
        return Homework(history, learner, structs.replace(reply.assignment, models=()), reply)
    return Homework(history, learner, assignments.read_assignment(task), reply)
