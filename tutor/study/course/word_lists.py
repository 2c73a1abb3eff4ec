"""The lists beside the course, HSK's and the learner's own, whose words share its schedule of reviews."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from tutor.errors import TutorError
from tutor.lists.cells import item_of
from tutor.lists.items import Drill, Item
from tutor.lists.reader import read_text
from tutor.mandarin.parse import parse
from tutor.study.course.exercises import Guided, exercise_of
from tutor.study.course.hsk import LEVELS, hsk_list
from tutor.study.course.standing import Standing, choices_of, choose, standing_of
from tutor.study.exercise import Exercise, Guide
from tutor.study.history import History
from tutor.study.own_lists import own_drills
from tutor.study.tallies import MAX_CARD_SYLLABLES

KEY = "list"
ITEMS_A_SITTING = 20
_NUMBERED = re.compile("[a-z]+[1-5]( [a-z]+[1-5])*")
_SENTENCE = re.compile("[^。！？；\n]+[。！？；”’」]*")


@dataclass(frozen=True)
class ListStanding:
    drill: Drill
    level: int
    """Of HSK; 0 for a list of the learner's own."""
    reviewed: bool
    """Whether its words come back in today's practice."""
    right: int
    """At their latest take."""
    due: int


def reviewed_lists(history: History, learner: str, standing: Standing) -> list[Drill]:
    """The learner's own, and the HSK levels that they have begun."""
    return [*own_drills(history, learner), *map(hsk_list, standing.choices.hsk_levels)]


def list_standings(history: History, learner: str, today: date | None = None) -> list[ListStanding]:
    standing, found = standing_of(history, learner, today), []
    own = [(drill, 0) for drill in own_drills(history, learner)]
    for drill, level in (*own, *((hsk_list(level), level) for level in LEVELS)):
        cards = [card for item in drill.items if (card := standing.cards.get(word_of(item)))]
        due = sum(card.due <= standing.today.toordinal() for card in cards)
        reviewed = not level or level in standing.choices.hsk_levels
        found.append(ListStanding(drill, level, reviewed, sum(card.passed for card in cards), due))
    return found


def begin_list(history: History, learner: str, chosen: ListStanding, today: date | None = None) -> Exercise:
    if chosen.level:
        review_level(history, learner, chosen.level, True)
    return _exercise(standing_of(history, learner, today), chosen.drill)


def review_level(history: History, learner: str, level: int, reviewed: bool) -> None:
    others = set(choices_of(history, learner).hsk_levels) - {level}
    choose(history, learner, hsk_levels=tuple(sorted([*others, *[level] * reviewed])))


def _exercise(standing: Standing, drill: Drill) -> Exercise:
    """What is due, then new words. With neither, those that will be due soonest."""
    words = due_words(standing, drill.items, ITEMS_A_SITTING)
    words += new_words(standing, drill, ITEMS_A_SITTING - len(words))
    words = words or soonest_words(standing, drill.items, ITEMS_A_SITTING)
    why = "Words that are due come first, then new ones. From now on they come back in Today's practice."
    return exercise_of(drill.title, why, KEY, words)


def new_words(standing: Standing, drill: Drill, count: int) -> list[Guided]:
    new = [item for item in drill.items if word_of(item) not in standing.cards][:count]
    return [(item, Guide(f"New in {drill.title}.")) for item in new]


def due_words(standing: Standing, items: Iterable[Item], count: int) -> list[Guided]:
    """Those likeliest to have slipped first. Of words that sound alike, the first stands for all."""
    today = standing.today.toordinal()
    due = {word: card for word, card in standing.cards.items() if card.due <= today}
    found: dict[str, Item] = {}
    for item in items:
        if (word := word_of(item)) in due:
            found.setdefault(word, item)
    words = []
    for word in sorted(found, key=lambda word: (due[word].day - today) / due[word].stability)[:count]:
        days = today - due[word].day
        when, how = "yesterday" if days == 1 else f"{days} days ago", "right" if due[word].passed else "wrong"
        words.append((found[word], Guide(f"Due for review: it was {how} {when}.")))
    return words


def soonest_words(standing: Standing, items: Iterable[Item], count: int) -> list[Guided]:
    """Those that have been said and are not yet due: earlier days' first, by when they will be."""
    today = standing.today.toordinal()
    cards = {item: card for item in items if (card := standing.cards.get(word_of(item))) and card.due > today}
    soonest = sorted(cards, key=lambda item: (cards[item].day == today, cards[item].due))
    return [(item, Guide("Not due yet, but next in line.")) for item in soonest[:count]]


def word_of(item: Item) -> str:
    """The key of its card. Most items have it as their pinyin, which saves parsing thousands."""
    if _NUMBERED.fullmatch(item.pinyin):
        return item.pinyin
    try:
        return item.prompt.pinyin
    except TutorError:  # A later version may not read what an earlier one kept.
        return ""


def read_own(title: str, text: str) -> Drill:
    """A pasted list of words, or a text, which is practised sentence by sentence."""
    if "\t" not in text and any(len(_SENTENCE.findall(line.strip())) > 1 for line in text.splitlines()):
        items = tuple(item_of(parse(part)) for part in _SENTENCE.findall(text) if re.search(r"\w", part))
    else:
        found = read_text(text)
        if found.problems:
            raise TutorError(str(found.problems[0]))
        items = found.drill.items
    return Drill(" ".join(title.split()), tuple(part for item in items for part in _short(item)))


def _short(item: Item) -> list[Item]:
    """A sentence that is too long to be said in one take is cut at its commas."""
    if len(item.pinyin.split()) <= MAX_CARD_SYLLABLES:
        return [item]
    parts = [item_of(parse(part)) for part in re.findall("[^，,：:]+", item.hanzi) if re.search(r"\w", part)]
    if not parts or max(len(part.prompt.syllables) for part in parts) > MAX_CARD_SYLLABLES:
        raise TutorError(
            f"“{(item.hanzi or item.pinyin)[:12]}…” has more than {MAX_CARD_SYLLABLES} syllables in one breath. "
            "Put it on several lines."
        )
    return parts
