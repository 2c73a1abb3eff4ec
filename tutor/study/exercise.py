"""A drill together with how to run it: why it was chosen, what each item is about, and any other speaker's part."""

from dataclasses import dataclass

from tutor.lists.items import Drill, Item


@dataclass(frozen=True)
class Guide:
    """What goes with one item."""

    note: str = ""
    """Shown until there is a take, such as why this word was chosen."""
    syllable: int | None = None
    """The syllable that the item is about."""
    cue: Item | None = None
    """In a dialogue, the other speaker's line, which is shown and played before this one."""


@dataclass(frozen=True)
class Exercise:
    """It is kept over a restart as JSON: a new field needs a default."""

    drill: Drill
    why: str = ""
    """A sentence or two, shown under the title."""
    guides: tuple[Guide, ...] = ()
    """One for each item, or none."""
    key: str = ""
    """The course's name for it, or "" outside the course. The Course tab is told when it is finished."""
    test: bool = False
    """A check or placement: nothing is played first, the first scored take counts, and it moves on by itself."""

    def guide(self, index: int) -> Guide:
        return self.guides[index] if self.guides else Guide()
