"""What to say about one syllable of a take, and which evidence shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, TWINS, printed_final, spell, tone_name
from tutor.resources import asset_table
from tutor.scoring.assessment import Assessment, Feedback, SyllableResult
from tutor.study.coaching import Tip, tip_for
from tutor.study.respelling import final_in_zhuyin, in_zhuyin, initial_in_zhuyin

Part = Literal["initial", "final", "tone"]
Topic = Literal["", "aspiration", "sound", "tone"]

PARTS: tuple[Part, ...] = ("initial", "final", "tone")
_ASPIRATION = ("unaspirated", "aspirated", "prevoiced", "weak_aspiration", "long_aspiration")
_OF_THE_FINAL = ("umlaut", "nasal", "wrong_final", "foreign_final", "added_r", "erhua")


@dataclass(frozen=True)
class Explanation:
    headline: str
    advice: str
    tip: Tip | None
    part: Part | None
    """The part that the headline is about."""
    names: dict[Part, str]
    """What to call each part; "" for an initial that is rightly absent."""
    points: dict[Part, str]
    """What there is to say on each part. Every wrong part has something."""
    also: str
    """The syllable's other mistakes in brief, or the reading that was heard."""


def explain(
    assessment: Assessment,
    index: int,
    part: Part | None = None,
    *,
    first_language: str = "",
    zhuyin: bool = False,
    repeats: int = 0,
) -> Explanation:
    """Of a scored take. Without a `part`, the syllable's most important mistake is explained."""
    texts, syllable = asset_table("practice")["verdict"], assessment.syllables[index]
    initial, final = syllable.initial, syllable.final

    def spelled(text: str) -> str:
        if not zhuyin:
            return text
        finals = (final.heard, final.expected)
        starts = (initial.expected, initial.heard, TWINS.get(initial.expected, ""))
        toneless = [spell(start, end) for start in starts for end in finals if end]
        if all(each.tone.expected != NEUTRAL for each in assessment.syllables):
            toneless = []
        return in_zhuyin(text, finals=finals, toneless=toneless)

    points = _points(syllable)
    part = part if part in points else next(iter(points), None)
    headline, advice = _sentences(assessment, index, points[part].text if part else "")
    first = (points[part], *syllable.feedback) if part else ()
    tip = tip_for(replace(syllable, feedback=first), first_language, repeats)
    others = [_split(points[each].text)[0] for each in points if each != part and not _ok(syllable, each)]
    also = texts["also"].format(others=" ".join(others)) if others and syllable.said else ""
    if syllable.read_as and not also:
        also = texts["read_as"].format(heard=parse(syllable.read_as).marked())
    names: dict[Part, str] = {
        "initial": (initial_in_zhuyin(initial.expected) if zhuyin else initial.expected)
        or "start" * (not initial.ok),
        "final": (final_in_zhuyin if zhuyin else printed_final)(final.expected),
        "tone": tone_name(syllable.tone.expected),
    }
    words = {each: spelled(point.text) for each, point in points.items()}
    return Explanation(spelled(headline), spelled(advice), tip, part, names, words, spelled(also))


def topic_of(syllable: SyllableResult, part: Part | None = None) -> Topic:
    """Which evidence explains what is said about this part, or about the most important mistake."""
    points = _points(syllable)
    part = part if part in points else next(iter(points), None)
    if part is None or not syllable.said:
        return ""
    return "tone" if part == "tone" else "aspiration" if points[part].code in _ASPIRATION else "sound"


def syllable_to_show(assessment: Assessment, subject: int) -> int:
    """The one most in need of advice; `subject` where none is."""
    advised = [(s.ok, not s.said, s.score, i) for i, s in enumerate(assessment.syllables) if s.feedback]
    return min(advised)[-1] if advised else subject


def likely_subject(prompt: Prompt) -> int:
    """The syllable that a word is probably practised for, where nobody has said: one with a puff of air, a
    changed tone or a neutral one. A sentence opens at its start."""
    syllables = prompt.syllables if len(prompt.syllables) <= 4 else ()
    puffs = [i for i, s in enumerate(syllables) if s.initial in ASPIRATED]
    changed = [i for i, s in enumerate(syllables) if s.spoken_tone != s.tone or s.tone == NEUTRAL]
    return puffs[-1] if puffs else changed[0] if changed else 0


def times_repeated(assessment: Assessment, index: int, earlier: Sequence[Assessment]) -> int:
    """How many takes in a row before this one had the same mistake in this syllable. `earlier` is oldest first."""

    def mistake(take: Assessment) -> str:
        syllable = take.syllables[index] if len(take.syllables) == len(assessment.syllables) else None
        return syllable.feedback[0].code if syllable and syllable.feedback and not syllable.ok else ""

    code, scored = mistake(assessment), [take for take in earlier if take.status == "scored"]
    return sum(1 for _ in takewhile(lambda take: mistake(take) == code, scored[::-1])) if code else 0


def _ok(syllable: SyllableResult, part: Part) -> bool:
    return bool(getattr(syllable, part).ok)


def _points(syllable: SyllableResult) -> dict[Part, Feedback]:
    """The most important first."""
    if not syllable.said:
        return dict.fromkeys(PARTS, syllable.feedback[0]) if syllable.feedback else {}
    points: dict[Part, Feedback] = {}
    for point in syllable.feedback:
        of_final = point.code in _OF_THE_FINAL
        points.setdefault(
            "tone" if point.code.startswith("tone") else "final" if of_final else "initial", point
        )
    for part in PARTS:
        if not _ok(syllable, part):
            points.setdefault(part, Feedback("unclear", asset_table("practice")["unclear"][part]))
    return points


def _sentences(assessment: Assessment, index: int, point: str) -> tuple[str, str]:
    texts, syllables = asset_table("practice")["verdict"], assessment.syllables
    wrong = [syllable for syllable in syllables if not syllable.ok]
    if not point and not wrong:
        return _split(assessment.text)
    name = parse(syllables[index].pinyin).marked()
    if point and len(syllables) > 1 and syllables[index].said:
        point = texts["in_syllable"].format(name=name, point=point)
    if assessment.ok and wrong:
        passed = texts["one_slip" if len(wrong) == 1 else "slips"].format(count=len(wrong))
        return passed, point or texts["this_right"].format(name=name)
    if point:
        return _split(point)
    names = ", ".join(parse(syllable.pinyin).marked() for syllable in wrong[:4])
    return texts["this_right"].format(name=name), texts["see_others"].format(names=names)


def _split(text: str) -> tuple[str, str]:
    """The first sentence, and the rest."""
    first, stop, rest = text.partition(". ")
    return first + stop.strip(), rest
