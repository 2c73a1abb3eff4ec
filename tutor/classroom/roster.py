"""The students of a class: their names from a spreadsheet, and which of them sent a file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from tutor.classroom.assignments import MAX_TITLE_LENGTH, new_id
from tutor.classroom.records import Member, Submission
from tutor.errors import TutorError
from tutor.lists.tables import read_tables

MAX_STUDENTS = 1000
_HEADER_ROWS = 12
_NAME_HEADING = re.compile(
    "(students? |full |first |last |given |family |sur|fore|vor|nach|familien)?(s )?names?|students?|pupils?"
    "|imie( i nazwisko)?|nazwisko( i imie)?|uczen|(pre)?nom( de famille| complet)?|(cog)?nome|sobrenome"
    "|nombre( completo)?|apellidos?( s)?|alumno|имя|фамилия|фио|(学生)?姓名|姓|名字?|氏名|이름|성명"
)
_NOT_STUDENTS = ("points possible", "student test", "test student")  # Rows of Canvas's gradebook.


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """Without case, accents or punctuation, which platforms and students leave out."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return tuple(re.findall("[^\\W_]+", unicodedata.normalize("NFC", plain.replace("ł", "l"))))


def same_name(one: str, other: str) -> bool:
    """With the surname first or last, and with or without spaces."""
    first, second = words(one), words(other)
    if not first or not second:
        return one == other
    return sorted(first) == sorted(second) or not _joinings(first).isdisjoint(_joinings(second))


def part_of(short: str, long: str) -> bool:
    """Whether all the words of one name are in the other: Ana in Ana Nowak."""
    return set() < set(words(short)) <= set(words(long))


@lru_cache(maxsize=8192)
def _joinings(parts: tuple[str, ...]) -> set[str]:
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def _alike(one: str, other: str) -> bool:
    return same_name(one, other) or part_of(one, other) or part_of(other, one)


def read_roster(path: Path) -> list[str]:
    """A name for each row of the first sheet that has any. A name may be spread over two columns."""
    for table in read_tables(path):
        rows = [row.cells for row in table.rows]
        names = [name for name in _names(rows) if name and " ".join(words(name)) not in _NOT_STUDENTS]
        if len(names) > MAX_STUDENTS:
            raise TutorError(f"{path.name} has more than the limit of {MAX_STUDENTS:,} students.")
        if names:
            return names
    raise TutorError(f"{path.name} has no names: give each student a row.")


def _names(rows: list[list[str]]) -> list[str]:
    def column(index: int) -> list[str]:
        return [cells[index] for cells in rows if index < len(cells) and cells[index]]

    def is_name(cell: str) -> bool:
        return not re.search("[\\d@]", cell) and any(map(str.isalpha, cell))

    for start, cells in enumerate(rows[:_HEADER_ROWS], 1):
        columns = [i for i, cell in enumerate(cells) if _NAME_HEADING.fullmatch(" ".join(words(cell)))]
        rows_below = [each for each in rows[start:] if each != cells]
        if columns:
            rows = rows_below
            break
    else:
        if sum(sum(map(bool, cells)) > 1 for cells in rows) > len(rows) / 2:
            rows = [cells for cells in rows if sum(map(bool, cells)) > 1]  # Without a title.
        columns = list(range(max(map(len, rows), default=0)))
    # Not numbers or addresses, nor a column that mostly repeats itself, as a group's name does.
    columns = [i for i in columns if sum(map(is_name, column(i))) > len(column(i)) / 2] or columns[:1]
    columns = columns[:1] + [i for i in columns[1:2] if len(set(column(i))) > len(rows) / 3]
    joined = (" ".join(cells[i] for i in columns if i < len(cells)) for cells in rows)
    return [re.sub("^\\d+[.)] ", "", " ".join(name.split()))[:MAX_TITLE_LENGTH] for name in joined]


class Roster:
    """It changes the lists that it is given. Students are known again by all that they have sent before."""

    def __init__(self, members: list[Member], submissions: list[Submission]) -> None:
        self._members, self._submissions = members, submissions
        self._sent: dict[str, list[Submission]] = defaultdict(list)
        for each in submissions:
            self._sent[each.member].append(each)

    def enrol(self, names: Sequence[str]) -> int:
        """Those who are here already take the spelling of the list. Returns how many are new."""
        waiting, unmatched = list(names), list(self._members)
        for matches in (same_name, _alike):
            for name in waiting.copy():
                found = [each for each in unmatched if matches(each.name, name)]
                if matches is _alike:
                    rivals = [other for other in waiting if found and _alike(found[0].name, other)]
                    found = found if len(found) == len(rivals) == 1 and not found[0].listed else []
                if found:
                    self._members[self._members.index(found[0])] = Member(found[0].id, name, listed=True)
                    unmatched.remove(found[0])
                    waiting.remove(name)
        self._members.extend(Member(new_id(), name, listed=True) for name in waiting)
        return len(waiting)

    def find(self, new: Submission) -> tuple[Member | None, bool]:
        """The student who sent it, if known, and whether that is sure. The strongest clue that fits anyone
        decides, and weaker ones choose among those that it fits."""
        free = [each for each in self._members if _may_have_sent(new, self._sent[each.id])]
        fitting = [[each for each in free if clue(each)] for clue in self._clues(new)]
        found = next((each for each in fitting if each), [])
        for others in fitting:
            found = [each for each in found if each in others] or found
        if found:
            return found[0], len(found) == 1
        # A platform spells a name alike every week, so a name that is only near is another student's.
        free = [each for each in free if not (new.sender and any(old.sender for old in self._sent[each.id]))]
        near = [each for each in free if _alike(each.name, new.name)]
        return (near[0], False) if len(near) == 1 else (None, True)

    def admit(self, new: Submission) -> Member:
        self._members.append(member := Member(new_id(), new.name))
        return member

    def file(self, new: Submission, member: Member) -> None:
        """A name that came from the hand-ins grows with them: Ana becomes Ana Nowak."""
        if not member.listed and part_of(member.name, new.name):
            self._members[self._members.index(member)] = structs.replace(member, name=new.name)
        if not any(old.digest == new.digest for old in self._sent[member.id]):
            self._submissions.append(filed := structs.replace(new, member=member.id))
            self._sent[member.id].append(filed)

    def _clues(self, new: Submission) -> list[Callable[[Member], bool]]:
        def sent(test: Callable[[Submission], object]) -> Callable[[Member], bool]:
            return lambda member: any(map(test, self._sent[member.id]))

        def named(member: Member) -> bool:
            known = (member.name, *(old.name for old in self._sent[member.id]))
            return not new.nameless and any(same_name(name, new.name) for name in dict.fromkeys(known))

        def in_file_name(member: Member) -> bool:
            return any(part_of(member.name, part) or same_name(member.name, part) for part in new.file_words)

        same_file = sent(lambda old: (old.digest, old.came_as) == (new.digest, new.came_as))
        same_learner = sent(lambda old: new.learner and old.learner == new.learner)
        if new.sender:
            return [
                sent(lambda old: old.account == new.account),
                named,
                lambda member: same_learner(member) and not sent(lambda old: old.sender)(member),
                lambda member: named(member) and same_learner(member),
            ]
        return [
            same_file,
            lambda member: member.listed and len(words(member.name)) > 1 and in_file_name(member),
            sent(lambda old: new.learner and old.learner == new.learner and _alike(old.typed, new.typed)),
            named,
            same_learner,
            lambda member: member.listed and not new.learner and in_file_name(member),
        ]


def _may_have_sent(new: Submission, earlier: list[Submission]) -> bool:
    """Where the teacher has merged two rows, a file that is like either one's fits."""
    like = (new.account, new.learner, new.typed)
    return not any(_another(new, old) for old in earlier) or any(
        (old.account, old.learner, old.typed) == like for old in earlier
    )


def _another(new: Submission, old: Submission) -> bool:
    """Whether two files are plainly from different people, whatever their names."""
    if new.sender and old.sender:
        comparable = new.sender.platform == old.sender.platform and (
            new.sender.platform == "Canvas"
            or (new.assignment == old.assignment and new.answers and old.answers)
        )
        return comparable and new.sender.id != old.sender.id
    if new.sender or not (new.learner and old.learner) or new.assignment != old.assignment:
        return False
    # Two students with one name, or two names on one learner's work.
    return new.learner != old.learner or not set(words(new.typed)) & set(words(old.typed))
