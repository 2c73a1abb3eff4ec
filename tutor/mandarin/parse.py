"""Text into a prompt: pinyin, zhuyin, hanzi, or hanzi with their reading beside them."""

from dataclasses import replace
from functools import lru_cache

from tutor.errors import TutorError
from tutor.mandarin import sandhi, variants
from tutor.mandarin.dictionary import character_readings
from tutor.mandarin.hanzi import ERHUA, Character, read_alone, read_phrase
from tutor.mandarin.pairing import Unit, is_toned, paired_units, written_units
from tutor.mandarin.pinyin import NO_TONE, Spelled, shorten
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.scan import scan
from tutor.mandarin.scripts import simplified
from tutor.mandarin.syllables import NEUTRAL
from tutor.mandarin.variants import Alternative

MAX_SYLLABLES = 3000
_MAX_LENGTH = 40 * MAX_SYLLABLES  # Room for every syllable in two scripts, with spaces and punctuation.

PARTICLES = ("de", "le", "zhe", "ma", "ne", "ba", "a", "ya", "la", "men", "zi", "ge", "guo")
"""Syllables that are usually neutral, whatever comes before them."""


def parse(text: str) -> Prompt:
    """Raises TutorError, with the cause, for a text that cannot be read aloud as it stands."""
    if len(text) > _MAX_LENGTH:
        raise _too_long()
    return _parse_short(text) if len(text) < 100 else _parse(text)


def _parse(text: str) -> Prompt:
    start, tokens = scan(text)
    if not tokens:
        raise TutorError("There is nothing to say: type pinyin, such as pà or pa4, or characters.")
    # Digits are Mandarin among characters, on their own, or with their pinyin after them.
    is_number = tokens[0].kind == "number" and all(
        token.kind == "number" or is_toned(token) for token in tokens[:2]
    )
    if not any(token.kind == "hanzi" for token in tokens) and not is_number:
        written = written_units(tokens)
        if len(written) > MAX_SYLLABLES:
            raise _too_long()
        syllables = _from_pinyin(written, text)
        in_words = not all(unit.starts_word for unit in written)
        return Prompt(text, sandhi.apply(syllables, [""] * len(syllables), in_words=in_words))
    spoken = "".join(token.text for token in tokens if token.kind in ("hanzi", "number"))
    if len(spoken) - spoken.count("儿") - spoken.count("兒") > MAX_SYLLABLES:
        raise _too_long()
    before, units = paired_units(start, tokens)
    if not units:
        raise TutorError(f"The reading of {shorten(spoken)} is not known: give its pinyin, as in 长(cháng).")
    syllables, plain, alternatives = _from_hanzi(units)
    if len(syllables) > MAX_SYLLABLES:
        raise _too_long()
    return Prompt(text, *variants.apply(syllables, plain, alternatives), before)


_parse_short = lru_cache(maxsize=512)(_parse)


def _too_long() -> TutorError:
    return TutorError(f"The text is too long: the limit is {MAX_SYLLABLES:,} syllables.")


def _from_pinyin(written: list[Unit], text: str) -> list[Syllable]:
    spelled = [unit.spelled for unit in written if unit.spelled]
    toneless = not any(each.tone for each in spelled)
    syllables = []
    for i, (unit, (base, tone, erhua)) in enumerate(zip(written, spelled, strict=True)):
        opens_phrase = i == 0 or bool(written[i - 1].after)
        if tone == NO_TONE and (toneless or (opens_phrase and base not in PARTICLES)):
            raise TutorError(
                f"Which tone is “{base.replace('v', 'ü')}” in “{shorten(text)}”? "
                f"Add a mark or a number: {base}1 to {base}4, or {base}5 for neutral."
            )
        tone = tone or NEUTRAL
        # Only 不 is ever bú before a fourth tone, so that spelling is the change already made.
        changed = (
            (base, tone, erhua) == ("bu", 2, False)
            and not unit.after
            and [s.tone for s in spelled[i + 1 : i + 2]] == [4]
        )
        syllables.append(
            Syllable(
                base,
                4 if changed else tone,
                tone,
                erhua=erhua,
                starts_word=unit.starts_word,
                after=unit.after,
            )
        )
    return syllables


def _from_hanzi(units: list[Unit]) -> tuple[list[Syllable], list[str], list[Alternative]]:
    """The syllables before sandhi, the simplified character of each, and what else may be said for them."""
    if len(units) == 1 and (only := units[0].spelled) and only.tone:
        return [_syllable(units[0], units[0].hanzi, only, Character(()))], [units[0].hanzi], []
    written = "".join(unit.hanzi for unit in units)
    plain = simplified(written)
    entries = [read_alone(plain, written)] if len(units) == 1 else []
    for end, unit in enumerate(units, 1):
        if (unit.after or end == len(units)) and end > len(entries):
            entries += read_phrase(plain[len(entries) : end], written[len(entries) : end])
    toneless = not any(unit.spelled and unit.spelled.tone and unit.spelled != ERHUA for unit in units)
    syllables: list[Syllable] = []
    kept: list[str] = []
    alternatives: list[Alternative] = []
    for unit, character, entry in zip(units, plain, entries, strict=True):
        spelled, *others = _readings(unit, character, entry, toneless)
        at = len(syllables)
        if character == "儿" and spelled == ERHUA and at and _takes_r(last := syllables[-1]):
            source = f"{last.hanzi}（{unit.hanzi}）" if unit.optional else None
            syllables[-1] = replace(
                last, erhua=True, hanzi=last.hanzi + unit.hanzi, after=unit.after, source=source
            )
            if unit.optional:
                alternatives.append(
                    Alternative(at - 1, at, (replace(last, erhua=False, after=unit.after),), kept[-1])
                )
            for other in others:
                apart = (last, _syllable(unit, character, other, entry))
                alternatives.append(Alternative(at - 1, at, apart, kept[-1] + character))
            continue
        syllables.append(_syllable(unit, character, spelled, entry, settled=not (toneless and others)))
        kept.append(character)
        alternatives += [
            Alternative(at, at + 1, (_syllable(unit, character, other, entry),), character)
            for other in others
            if unit.source is None
        ]
        if unit.others and not unit.spelled:
            alternatives += [Alternative(at, at, (), way) for way in unit.others]
    return syllables, kept, [each if each.syllables else _number(each, syllables) for each in alternatives]


def _number(alternative: Alternative, syllables: list[Syllable]) -> Alternative:
    """Another way to say the number that starts there, with its syllables filled in."""
    start, _, _, way = alternative
    end = next((i for i in range(start + 1, len(syllables)) if syllables[i].source != ""), len(syllables))
    said = [
        _syllable(Unit(character), character, entry.readings[0], entry)
        for character, entry in zip(way, read_phrase(way, way), strict=True)
    ]
    return Alternative(start, end, (*said[:-1], replace(said[-1], after=syllables[end - 1].after)), way)


def _takes_r(syllable: Syllable) -> bool:
    """With an r, e would be spelled as another syllable: er."""
    return (
        not syllable.after and len(syllable.hanzi) == 1 and syllable.base != "e" and syllable.source is None
    )


def _readings(unit: Unit, character: str, entry: Character, toneless: bool) -> list[Spelled]:
    """The one to teach, then the others that pass."""
    given = unit.spelled
    if unit.optional or (character, given) == ("儿", ERHUA):
        return [ERHUA]
    if not given:
        if not (readings := entry.readings or character_readings(unit.hanzi)[:1]):
            raise TutorError(f"The reading of {unit.hanzi} is not known: give its pinyin, as in 长(cháng).")
        return list(readings)
    same = [each._replace(erhua=given.erhua) for each in entry.readings if each.base == given.base]
    if toneless and entry.alone and given._replace(tone=NEUTRAL) in same:
        return [given._replace(tone=NEUTRAL)]  # This is how 得 de is written, beside 得 dé.
    if toneless:
        known = (
            *character_readings(character),
            *character_readings(unit.hanzi),
            given._replace(tone=NEUTRAL),
        )
        return same or [next(each for each in known if each.base == given.base)._replace(erhua=given.erhua)]
    given = given._replace(tone=given.tone or NEUTRAL)
    # Given pinyin settles the reading, but not whether a word's syllable is said lightly.
    if entry.alone or character in "一不儿" or given not in same:
        return [given]
    return [given, *(each for each in same if each != given and NEUTRAL in (each.tone, given.tone))]


def _syllable(
    unit: Unit, character: str, spelled: Spelled, entry: Character, *, settled: bool = True
) -> Syllable:
    base, written_tone, erhua = spelled
    tone = written_tone
    if (character, base) in (("一", "yi"), ("不", "bu")) and tone != NEUTRAL:
        tone = 1 if character == "一" else 4
        written_tone = written_tone if unit.spelled else tone
    given = settled and bool(unit.spelled)
    doubtful = (
        () if given else (e for e in entry.doubtful if e != spelled and (not unit.spelled or e.base == base))
    )
    return Syllable(
        base,
        tone,
        written_tone,
        erhua=erhua,
        hanzi=unit.hanzi,
        starts_word=entry.starts_word and unit.starts_word,
        after=unit.after,
        other_readings=tuple(f"{each.base}{each.tone}" for each in doubtful),
        given=given,
        source=unit.source,
    )
