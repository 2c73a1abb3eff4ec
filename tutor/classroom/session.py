"""Where the learner is in a drill or an assignment."""

from dataclasses import dataclass, field

from tutor.classroom.homework import Homework
from tutor.lists.items import Drill, Item


@dataclass
class Session:
    drill: Drill
    homework: Homework | None = None
    index: int = 0
    marks: dict[int, bool] = field(default_factory=dict)
    """Whether each item that has been tried was right."""

    @property
    def item(self) -> Item:
        return self.drill.items[self.index]

    @property
    def at_end(self) -> bool:
        return self.index == len(self.drill.items) - 1

    @property
    def left(self) -> list[int]:
        """The items not yet said right."""
        return [index for index in range(len(self.drill.items)) if not self.marks.get(index)]
