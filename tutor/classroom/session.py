"""Where the learner is in a drill or an assignment."""

from dataclasses import dataclass, field

from tutor.classroom.homework import Homework
from tutor.lists.items import Drill, Item
from tutor.study.bookmarks import Bookmarks
from tutor.study.exercise import Exercise, Guide

Work = Drill | Exercise | Homework


@dataclass
class Session:
    exercise: Exercise
    homework: Homework | None = None
    index: int = 0
    marks: dict[int, bool] = field(default_factory=dict)
    """Whether each item that has been tried was right."""
    detour: Item | None = None
    """An easier step that is taken before the item at `index`. It gets no mark."""
    bookmarks: Bookmarks | None = None
    """Where its marks are kept, once those of earlier days have been read from there."""

    @classmethod
    def of(cls, work: Work) -> "Session":
        if isinstance(work, Homework):
            return cls(Exercise(work.drill), work)
        return cls(work if isinstance(work, Exercise) else Exercise(work))

    @property
    def drill(self) -> Drill:
        return self.exercise.drill

    @property
    def item(self) -> Item:
        return self.detour or self.drill.items[self.index]

    @property
    def guide(self) -> Guide:
        if self.detour:
            return Guide(f"An easier step towards {self.drill.items[self.index].title}.")
        return Guide(cue=self.homework.cue(self.index)) if self.homework else self.exercise.guide(self.index)

    @property
    def at_end(self) -> bool:
        return self.index == len(self.drill.items) - 1 and not self.detour

    @property
    def left(self) -> list[int]:
        """The items not yet said right."""
        return [index for index in range(len(self.drill.items)) if not self.marks.get(index)]

    def mark(self, index: int, ok: bool) -> None:
        """The latest take counts, but in a test the first."""
        self.marks[index] = self.marks.get(index, ok) if self.exercise.test else ok
