"""The learners who share this computer, their settings, and what the tutor knows of their voices."""

import threading
import uuid
from collections.abc import Iterable
from typing import Any

import msgspec

from tutor.acoustics.sound import Floats
from tutor.errors import TutorError
from tutor.scoring.assessment import Assessment
from tutor.study.history import History, now
from tutor.study.records import Learner, LearnerChange
from tutor.study.voice_range import (
    RECENT_SYLLABLES,
    SYLLABLES_PER_TAKE,
    middle_of_voice_hz,
    refined_middle_hz,
)

LANGUAGES = {
    "pl": "Polish",
    "ru": "Russian",
    "cs": "Czech",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "pt": "Portuguese",
    "de": "German",
    "en": "English",
    "ja": "Japanese",
    "ko": "Korean",
    "vi": "Vietnamese",
    "th": "Thai",
    "ar": "Arabic",
}
MAX_NAME_LENGTH = 60


class Profiles:
    """There is always a `current` learner: the one who was here last, or a new one."""

    current: Learner

    def __init__(self, history: History) -> None:
        self._history = history
        self._changing = threading.RLock()
        self._learners: dict[str, Learner] = {}
        try:
            saved = history.select(Learner, "SELECT fields FROM learners ORDER BY used_at")
        except TutorError as error:
            history.notify(str(error))
            saved = []
        self._learners = {learner.id: learner for learner in saved}
        if saved:
            self.current = saved[-1]
        else:
            self._start_afresh()

    def learners(self) -> list[Learner]:
        return sorted(self._learners.values(), key=lambda learner: learner.name.casefold())

    def reload(self) -> bool:
        """Catch up with an import, or with another open copy of the app. True if anything has changed."""
        with self._changing:
            before = self._learners, self.current
            try:
                if not self._history.flush():
                    return False
                saved = self._history.select(Learner, "SELECT fields FROM learners ORDER BY used_at")
                deleted = self._history.is_deleted(self.current.id)
            except TutorError:
                return False
            kept = [] if deleted else [self.current]
            self._learners = {learner.id: learner for learner in [*kept, *saved]}
            if self._learners:
                self.current = saved[-1] if deleted else self._learners[self.current.id]
            else:
                self._start_afresh()
            return before != (self._learners, self.current)

    def add(self, name: str) -> Learner:
        """Switch to a new learner, who keeps the theme and the microphone."""
        learner = Learner(
            uuid.uuid4().hex,
            self._checked(name),
            theme=self.current.theme,
            microphone=self.current.microphone,
        )
        return self._save(learner, msgspec.structs.asdict(learner))

    def switch(self, learner: str) -> Learner:
        return self._save(self._learners[learner], {"id": learner})

    def update(self, **fields: Any) -> Learner:
        """Change fields of the current `Learner`: `update(spelling="zhuyin", welcomed=True)`."""
        if "name" in fields:
            fields["name"] = self._checked(fields["name"], self.current.id)
        with self._changing:
            changed = msgspec.structs.asdict(msgspec.structs.replace(self.current, **fields))
            return self._save(msgspec.convert(changed, Learner), {"id": self.current.id} | fields)

    def learn_voice(self, assessments: Iterable[Assessment]) -> bool:
        """Set the voice's range from takes of the four tones. False if they showed too little pitch."""
        tones = [syllable.tone for take in assessments for syllable in take.syllables if syllable.said]
        middle = middle_of_voice_hz((tone.expected, tone.f0_hz) for tone in tones if tone.f0_hz)
        if middle:
            self.update(mid_f0_hz=middle, measured_after=self._latest_take())
        return middle is not None

    def _latest_take(self) -> str:
        try:
            return next((take.id for take in self._history.takes(self.current.id, last=1)), "")
        except TutorError:  # The range is still worth having, and the next save says what is wrong.
            return ""

    def save_take(
        self,
        learner: str,
        samples: Floats,
        rate: int,
        assessment: Assessment,
        *,
        assignment: tuple[str, int] | None = None,
        from_file: bool = False,
    ) -> None:
        """Keep a take, unless its learner was deleted meanwhile, and let their range follow it.

        `assignment` is its id and the item's index.
        """
        if learner not in self._learners:
            return
        assignment_id, item = assignment or (None, None)
        self._history.save(
            learner, samples, rate, assessment, assignment=assignment_id, item=item, from_file=from_file
        )
        # A file may hold anyone's voice. One who has left the keyboard is caught up at their next take.
        if assessment.status == "scored" and not from_file and learner == self.current.id:
            self.refine_voice()

    def refine_voice(self) -> None:
        """Follow the current learner's latest takes, but none that a new measurement has overruled."""
        learner = self.current
        recent = """SELECT tone, f0_hz FROM pitches
            WHERE learner = ? AND position < ? AND take > coalesce((SELECT number FROM takes WHERE id = ?), 0)
            ORDER BY take DESC LIMIT ?"""
        try:
            limits = learner.id, SYLLABLES_PER_TAKE, learner.measured_after, RECENT_SYLLABLES
            pitches = self._history.rows(recent, limits)
        except TutorError:
            return  # Saving the take has already said what is wrong.
        if middle := refined_middle_hz(pitches, learner.mid_f0_hz):
            with self._changing:
                if self.current.id == learner.id:
                    self.update(mid_f0_hz=middle)

    def delete(self, learner: str) -> None:
        """Remove a learner and all that is theirs."""
        with self._changing:
            self._history.delete(learner)
            del self._learners[learner]
            if not self._learners:
                self._start_afresh()
            elif self.current.id == learner:
                self.switch(self.learners()[0].id)

    def delete_everything(self) -> None:
        with self._changing:
            self._history.delete()
            self._start_afresh()

    def _start_afresh(self) -> None:
        learner = Learner(uuid.uuid4().hex)
        self._learners = {}
        self._save(learner, {"id": learner.id})

    def _save(self, learner: Learner, fields: dict[str, Any]) -> Learner:
        with self._changing:
            self.current = self._learners[learner.id] = learner
            self._history.add(LearnerChange(learner.id, now(), fields))
        return learner

    def _checked(self, name: str, owner: str = "") -> str:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise TutorError(f"Type a name of up to {MAX_NAME_LENGTH} characters.")
        if any(other.name.casefold() == name.casefold() and other.id != owner for other in self.learners()):
            raise TutorError(f"There is already a learner called {name}. Add an initial to tell them apart.")
        return name
