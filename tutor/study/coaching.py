"""How to put a syllable's most important mistake right: a tip, an easier step, a nearer target."""

from dataclasses import dataclass, replace
from statistics import median

from tutor.lists.items import Item
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, SYLLABLES, TWINS, spell
from tutor.resources import asset_table
from tutor.scoring import norms
from tutor.scoring.assessment import SyllableResult
from tutor.study.history import History

VOT_STEP_MS = 15
"""About as much as a learner can add at will, and hear."""
VOT_TAKES = 5
_TONGUES = {"teeth": "z", "curled": "zh", "flat": "j"}


@dataclass(frozen=True)
class Tip:
    text: str
    tongue: tuple[str, ...] = ()
    """Diagrams to show, from "z", "zh" and "j": the place to aim for, then the one that was heard."""


def tip_for(syllable: SyllableResult, first_language: str = "", repeats: int = 0) -> Tip | None:
    """None if there is nothing to put right, or no tip for it.

    `repeats` counts the takes just before this one that had the same mistake. Each brings another tip.
    """
    if not syllable.said or not syllable.feedback:
        return None
    initial, base = syllable.initial, syllable.pinyin[:-1]
    topic, names = _topic(syllable.feedback[0].code, initial.expected, syllable.final.expected)
    if topic == "tone":
        names = (syllable.tone.shape, str(syllable.tone.expected))
    elif topic == "tone_sandhi":
        names = ("third" if syllable.pinyin.endswith("3") else base,)
    hidden_umlaut = topic == "umlaut" and names == ("v",) and "v" not in base
    texts = [
        *([_text("hidden_umlaut", (), first_language)] if hidden_umlaut else []),
        _text(topic, names, first_language),
        _text(topic, names, ""),
        *asset_table("coaching")["again"].get("tone" if topic == "tone_small" else topic, ()),
    ]
    if not (texts := list(dict.fromkeys(filter(None, texts)))):
        return None
    places = (_TONGUES.get(_group(sound)) for sound in (initial.expected, initial.heard))
    drawn = topic == "wrong_place" and names[1] in _TONGUES
    return Tip(
        _filled(texts[repeats % len(texts)], initial.expected),
        tuple(dict.fromkeys(filter(None, places))) if drawn else (),
    )


def tip_about(code: str, sound: str, first_language: str) -> str:
    """The tip that a mistake in this initial, final or tone would bring, to give before it is made."""
    topic, names = _topic(code, sound, sound)
    return _filled(_text(topic, (*names, sound), first_language), sound)


def easier_step(prompt: Prompt, index: int, result: SyllableResult | None = None) -> Item | None:
    """The word of a sentence that holds a syllable, or the syllable of a word.

    For a syllable alone, its `result` tells which part to keep, in the plainest syllable that has it.
    """
    syllables = prompt.syllables
    starts = [n for n, syllable in enumerate(syllables) if syllable.starts_word or not n] + [len(syllables)]
    word = syllables[max(n for n in starts if n <= index) : min(n for n in starts if n > index)]
    if 1 < len(word) < len(syllables):
        return Item(" ".join(s.pinyin for s in word), "".join(s.hanzi for s in word))
    hard = syllables[index]
    if hard.spoken_tone == NEUTRAL:  # It has no sound of its own.
        return None
    if len(syllables) > 1:
        said = replace(hard, tone=hard.spoken_tone)
        return Item(said.pinyin, hard.hanzi if said == hard else "")
    if result is None or result.ok:
        return None
    if not result.initial.ok:
        bases = [spell(hard.initial, final) for final in ("a", "i", "e")]
    else:
        bases = ["ma"] if result.final.ok else [spell("", hard.final)]
    base = next((base for base in bases if base in SYLLABLES), hard.base)
    return None if base == hard.base or hard.erhua else Item(f"{base}{hard.spoken_tone}")


def vot_target_ms(history: History, learner: str, initial: str) -> float | None:
    """One step beyond the learner's latest VOTs. None once the native range itself is within a step."""
    if initial not in ASPIRATED:
        return None
    latest = history.rows(
        "SELECT vot_ms FROM vots WHERE learner = ? AND initial = ? ORDER BY take DESC LIMIT ?",
        (learner, initial, VOT_TAKES),
    )
    if not latest:
        return None
    target_ms = 5.0 * round((max(median(vot_ms for (vot_ms,) in latest), 0) + VOT_STEP_MS) / 5)
    return target_ms if target_ms < norms.vot_range_ms(initial)[0] else None


def _topic(code: str, initial: str, final: str) -> tuple[str, tuple[str, ...]]:
    """The table of tips, and the names that may narrow it, the most particular first."""
    if code.startswith("tone"):
        return code if code in asset_table("coaching") else "tone", ()
    if code == "umlaut":
        return code, (final[0],)
    if code == "nasal":
        return code, ("ng" if final.endswith("ng") else "n" if final.endswith("n") else "",)
    if code == "wrong_final":
        return code, (final,)
    if code in ("wrong_place", "wrong_initial", "missing_initial"):
        code = "wrong_place" if _group(initial) else "wrong_initial"
    return code, (initial, _group(initial))


def _text(topic: str, names: tuple[str, ...], first_language: str) -> str:
    table = asset_table("coaching").get(topic, {})
    tips: dict[str, str] = next((table[name] for name in names if isinstance(table.get(name), dict)), table)
    return tips.get(first_language) or tips.get("any", "")


def _filled(text: str, initial: str) -> str:
    return text.format(sound=initial, twin=TWINS.get(initial, ""))


def _group(initial: str) -> str:
    groups: dict[str, list[str]] = asset_table("coaching")["groups"]
    return next((name for name, initials in groups.items() if initial in initials), "")
