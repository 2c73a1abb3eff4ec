"""Mistakes that come too often to be slips, or the tutor's own errors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tutor.mandarin.syllables import ASPIRATED, UNASPIRATED
from tutor.resources import asset_table
from tutor.scoring.assessment import Habit, SyllableResult
from tutor.scoring.probability import binomial

HABIT_CHANCE = 0.005
"""A native reader would be marked wrong this often, in one way, in one reading of 200."""


class Kind(NamedTuple):
    applies: Callable[[SyllableResult], bool]
    """Whether a syllable gives the chance of this mistake."""
    codes: tuple[str, ...]
    """The feedback codes that show it, or their beginnings."""
    part: Literal["initial", "final", "tone"] = "initial"


def _initials(*initials: str) -> Callable[[SyllableResult], bool]:
    return lambda result: result.initial.expected in initials


def _tones(*tones: int) -> Callable[[SyllableResult], bool]:
    return lambda result: result.tone.expected in tones


_PLACE = ("wrong_place", "foreign_initial")
KINDS = {
    "unaspirated": Kind(_initials(*ASPIRATED), ("unaspirated",)),
    "aspirated": Kind(_initials(*UNASPIRATED), ("aspirated",)),
    "prevoiced": Kind(
        lambda r: r.initial.expected in UNASPIRATED and r.boundary_across_gop is None, ("prevoiced",)
    ),
    "retroflex": Kind(_initials("zh", "ch", "sh"), _PLACE),
    "dental": Kind(_initials("z", "c", "s"), _PLACE),
    "palatal": Kind(_initials("j", "q", "x"), _PLACE),
    "nasal": Kind(lambda result: result.final.expected.endswith(("n", "ng")), ("nasal",), "final"),
    "umlaut": Kind(lambda result: result.final.expected.startswith("v"), ("umlaut",), "final"),
    "moving tones": Kind(_tones(2, 4), ("tone",), "tone"),
    **{f"tone {tone}": Kind(_tones(tone), ("tone",), "tone") for tone in (1, 2, 3, 4)},
}
"""The names are keys of `[habits]` in assets/feedback.toml."""


def habit_texts(kind: str) -> dict[str, str]:
    """Its `title` and its `advice`."""
    return dict(zip(("title", "advice"), asset_table("feedback")["habits"][kind], strict=True))


def tally(results: Sequence[SyllableResult]) -> Iterator[Habit]:
    """For every kind of mistake: where it was made, and how many chances there were."""
    said = [(index, result) for index, result in enumerate(results) if result.said]
    for name, (applies, codes, _) in KINDS.items():
        chances = [(index, result) for index, result in said if applies(result)]
        wrong = (
            index for index, result in chances if any(each.code.startswith(codes) for each in result.feedback)
        )
        yield Habit(name, tuple(wrong), len(chances))


def find_habits(results: Sequence[SyllableResult], slips: Mapping[str, float]) -> tuple[Habit, ...]:
    """The plainest first. `slips` has natives' rate for each kind."""
    found = {
        habit: chance
        for habit in tally(results)
        if len(habit.wrong) > 1
        and (chance := chance_of(len(habit.wrong), habit.count, slips[habit.kind])) < HABIT_CHANCE
    }
    return tuple(sorted(found, key=found.__getitem__))


def chance_of(wrong: int, count: int, rate: float) -> float:
    """The binomial tail: the chance of at least `wrong` errors in `count` tries at this `rate`."""
    return float(binomial(count, min(max(rate, 0.01), 0.99))[wrong:].sum())
