"""One practical tip for a syllable's most important mistake, in terms of the learner's first language."""

from dataclasses import dataclass

from tutor.mandarin.syllables import TWINS
from tutor.resources import asset_table
from tutor.scoring.assessment import SyllableResult

_TONGUES = {"teeth": "z", "curled": "zh", "flat": "j"}


@dataclass(frozen=True)
class Tip:
    text: str
    tongue: tuple[str, ...] = ()
    """Diagrams to show, from "z", "zh" and "j": the place to aim for, then the one that was heard."""


def tip_for(syllable: SyllableResult, first_language: str = "") -> Tip | None:
    """None if there is nothing to put right, or the syllable was not said."""
    if not syllable.said or not syllable.feedback:
        return None
    code, initial = syllable.feedback[0].code, syllable.initial
    topic, sounds = _topic(code, syllable)
    table = asset_table("coaching").get(topic, {})
    tips = next((table[sound] for sound in sounds if isinstance(table.get(sound), dict)), table)
    text = tips.get(first_language) or tips.get("any")
    if text is None:
        return None
    places = (_TONGUES.get(_group(sound)) for sound in (initial.expected, initial.heard))
    return Tip(
        text.format(sound=initial.expected, twin=TWINS.get(initial.expected, "")),
        tuple(dict.fromkeys(filter(None, places)))
        if topic == "wrong_place" and sounds[1] in _TONGUES
        else (),
    )


def _topic(code: str, syllable: SyllableResult) -> tuple[str, tuple[str, ...]]:
    """The table of tips, and the names that may narrow it, the most particular first."""
    initial, final = syllable.initial.expected, syllable.final.expected
    if code.startswith("tone"):
        return "tone", (syllable.tone.shape, str(syllable.tone.expected))
    if code == "umlaut":
        return code, (final[0],)
    if code == "nasal":
        return code, ("ng" if final.endswith("ng") else "n" if final.endswith("n") else "",)
    if code == "wrong_final":
        return code, (final,)
    if code in ("wrong_place", "wrong_initial", "missing_initial"):
        code = "wrong_place" if _group(initial) else "wrong_initial"
    return code, (initial, _group(initial))


def _group(initial: str) -> str:
    groups: dict[str, list[str]] = asset_table("coaching")["groups"]
    return next((name for name, initials in groups.items() if initial in initials), "")
