"""Reading aloud: the built-in passages, the self-test, and what to practise after a reading."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tutor.lists.items import Drill, Item
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import ASPIRATED, TWINS, printed_final, tone_name
from tutor.resources import asset_table
from tutor.scoring.assessment import Assessment, Habit
from tutor.scoring.report.proficiency import Proficiency, Weakness, fluency, proficiency
from tutor.scoring.verdict.habits import KINDS, habit_texts
from tutor.study.drills import built_in_items, drill_for, drill_for_sound

POINTS = 3
TEST_SYLLABLES, TEST_WORDS = 20, 12
_EXAMPLES = 4


@dataclass(frozen=True)
class Passage:
    title: str
    hint: str
    text: str


@dataclass(frozen=True)
class Point:
    """One thing to practise."""

    title: str
    detail: str
    examples: tuple[str, ...]
    """Syllables of the text where it went wrong."""
    drill: Drill


@dataclass(frozen=True)
class ReadingReport:
    proficiency: Proficiency
    points: tuple[Point, ...]
    departures: str
    """Where the reading left the text, in words; "" if it never did."""


def passages() -> list[Passage]:
    return [Passage(**table) for table in asset_table("passages")["passages"]]


def self_test(rng: random.Random) -> tuple[Passage, Passage, Passage]:
    """Syllables, words and a passage, drawn afresh. The syllables hold all 12 consonants that have a twin."""
    items = rng.sample(built_in_items(), len(built_in_items()))
    single = list({item.pinyin: item for item in items if " " not in item.pinyin}.values())
    covering = [next(i for i in single if i.prompt.syllables[0].initial == initial) for initial in TWINS]
    syllables = list(dict.fromkeys([*covering, *single]))[:TEST_SYLLABLES]
    rng.shuffle(syllables)
    words = [item for item in items if item.pinyin.count(" ") == 1][:TEST_WORDS]
    return (
        Passage("Syllables", "Say each one clearly, with a short pause after it.", _listed(syllables)),
        Passage("Words", "Say each word in one breath, with a short pause after it.", _listed(words)),
        Passage(
            "Passage", "Read at your own pace, and pause at the commas.", rng.choice(passages()[:-1]).text
        ),
    )


def report(readings: Sequence[tuple[Assessment, Prompt]]) -> ReadingReport | None:
    """On one reading, or on the parts of a self-test together, whose last gives the rate and pauses."""
    scored = [(assessment, prompt) for assessment, prompt in readings if assessment.syllables]
    if not scored:
        return None
    prompt = Prompt("", tuple(syllable for _, each in scored for syllable in each.syllables))
    whole = replace(
        scored[0][0],
        syllables=tuple(syllable for each, _ in scored for syllable in each.syllables),
        events=tuple(event for each, _ in scored for event in each.events),
    )
    found = proficiency(whole, prompt)
    if found is None:
        return None
    points: dict[Drill, Point] = {}
    named: set[tuple[str, int]] = set()
    for habit in found.habits:
        # Mistakes that a habit has explained are not listed again.
        places = {(KINDS[habit.kind].part, index) for index in habit.wrong}
        if len(points) < POINTS and not places <= named:
            points.setdefault((point := _habit_point(habit, whole, prompt)).drill, point)
            named |= places
    for weakness in found.weaknesses:
        is_new = not {(weakness.part, index) for index in weakness.wrong} <= named
        if is_new and len(points) < POINTS and (point := _point(weakness, prompt)).drill.items:
            points.setdefault(point.drill, point)
    return ReadingReport(
        replace(found, fluency=fluency(*scored[-1])), tuple(points.values()), _departures(whole)
    )


def sound_name(part: str, sound: str | int) -> str:
    """As a learner writes it: "zh", "ü", "tone 3"."""
    if part == "tone":
        return tone_name(int(sound))
    return printed_final(str(sound))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(items: Sequence[Item]) -> str:
    """With their pinyin, which settles each reading, and commas, across which no tone changes."""
    return "，".join(item.hanzi for item in items) + "。 " + " ".join(item.pinyin for item in items)


def _habit_point(habit: Habit, assessment: Assessment, prompt: Prompt) -> Point:
    """Its drill is that of its commonest case."""
    part = KINDS[habit.kind].part
    parts = (getattr(assessment.syllables[index], part) for index in habit.wrong)
    ((expected, heard), _), *_ = Counter((each.expected, each.heard) for each in parts).most_common()
    texts, wrong = habit_texts(habit.kind), [prompt.syllables[index] for index in habit.wrong]
    detail = f"{texts['advice']} {len(wrong)} of {habit.count} wrong"
    return Point(texts["title"], detail, _examples(wrong), drill_for_sound(part, expected, heard))


def _examples(wrong: Sequence[Syllable]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(syllable.hanzi or syllable.marked() for syllable in wrong))[:_EXAMPLES]


def _point(weakness: Weakness, prompt: Prompt) -> Point:
    part, wrong = weakness.part, [prompt.syllables[index] for index in weakness.wrong]
    name, heard = sound_name(part, weakness.expected), sound_name(part, weakness.heard)
    title = (
        f"The {part} {name}" if part != "tone" else "The neutral tone" if name == "neutral" else name.title()
    )
    drill, most = drill_for_sound(part, weakness.expected, weakness.heard), len(wrong) / 2
    if part == "tone" and sum(syllable.spoken_tone != syllable.tone for syllable in wrong) > most:
        title, drill = f"{title}, where it replaces another", drill_for("sandhi")
    elif drill == drill_for("tones") and sum(not (s.starts_word and s.after) for s in wrong) > most:
        drill = drill_for("tone pairs")
    elif (
        weakness.expected in ASPIRATED
        and TWINS.get(str(weakness.heard)) == weakness.expected
        and not any(syllable.starts_word for syllable in wrong)
    ):
        title, drill = f"{title}, inside words", drill_for("second place")
    detail = f"{len(wrong)} of {weakness.count} wrong" + f", heard as {heard}" * (heard not in ("", name))
    return Point(title, detail, _examples(wrong), drill)


def _departures(assessment: Assessment) -> str:
    phrases = []
    for kind, phrase in (
        ("skipped", "skipped {syllables}"),
        ("repeated", "repeated {syllables}"),
        ("added", "added {syllables}"),
        ("restarted", "started again {times}"),
        ("stopped", "stopped {syllables} before the end"),
    ):
        if counts := [event.count for event in assessment.events if event.kind == kind]:
            times = "once" if len(counts) == 1 else f"{len(counts)} times"
            phrases.append(phrase.format(syllables=counted(max(sum(counts), 1), "syllable"), times=times))
    listed = " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
    return listed and f"You {listed}."
