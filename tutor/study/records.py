"""What a history holds. These are stored as JSON: a new field needs a default, and none is ever renamed."""

from datetime import datetime
from typing import Literal

import msgspec

from tutor.scoring.assessment import Assessment
from tutor.scoring.settings import Strictness


class Learner(msgspec.Struct, frozen=True):
    """One person who uses this computer, with their settings."""

    id: str
    """Random, so it also tells apart two students with one name."""
    name: str = "Me"
    first_language: str = ""
    """A key of `tutor.study.profiles.LANGUAGES`, or "" for any other."""
    welcomed: bool = False
    """Whether they have finished or skipped the first-run steps."""
    mid_f0_hz: float | None = None
    spelling: Literal["pinyin", "zhuyin"] = "pinyin"
    characters: Literal["simplified", "traditional"] = "simplified"
    tone_colours: bool = True
    strictness: Strictness = "normal"
    theme: Literal["system", "light", "dark"] = "system"
    microphone: str = ""
    """The device's name, since its index changes; "" for the system's default."""
    measured_after: str = ""
    """The id of their latest take when the range was last measured. Only takes after it refine the range."""
    ids: tuple[str, ...] = ()
    """After an import has joined them with themselves from another computer: each id, the first used first."""

    @property
    def student_id(self) -> str:
        """What their hand-ins carry, so that a teacher sees one student when they change computers."""
        return self.ids[0] if self.ids else self.id


class LearnerChange(msgspec.Struct, frozen=True, tag="change"):
    """Only the fields that changed, so that two open copies of the app do not undo each other's settings."""

    learner: str
    at: datetime
    fields: dict[str, object]


class Take(msgspec.Struct, frozen=True, tag="take"):
    id: str
    learner: str
    at: datetime
    """With the learner's offset from UTC, so that its date is the day as they lived it."""
    assessment: Assessment
    assignment: str | None = None
    item: int | None = None
    """Its place in the assignment."""
    from_file: bool = False
    """Opened from a sound file, which may hold someone else's voice."""


class Answer(msgspec.Struct, frozen=True, tag="answer"):
    """One question in the Listen view."""

    id: str
    learner: str
    at: datetime
    contrast: str
    played: str
    chosen: str


Record = LearnerChange | Take | Answer
