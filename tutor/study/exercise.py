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


def as_dialogue(drill: Drill) -> Exercise:
    """A dialogue opens with the learner answering the first speaker. Any other drill is said line by line."""
    is_dialogue = all(item.speaker for item in drill.items) and len(drill.speakers) > 1 >= len(drill.lessons)
    return playing_part(drill, drill.speakers[1]) if is_dialogue else Exercise(drill)


def playing_part(dialogue: Drill, speaker: str) -> Exercise:
    """One speaker's lines, each with the line that it answers."""
    lines = dialogue.items
    own = [index for index, line in enumerate(lines) if line.speaker == speaker]
    cues = (lines[index - 1] if index and lines[index - 1].speaker != speaker else None for index in own)
    drill = Drill(part_title(dialogue, speaker), tuple(lines[index] for index in own))
    return Exercise(drill, guides=tuple(Guide(cue=cue) for cue in cues))


def part_title(whole: Drill, part: str) -> str:
    """Of a lesson of a list, or a speaker's part in a dialogue."""
    return f"{whole.title} · {part}"
