"""Text into a prompt: pinyin, zhuyin, hanzi, or hanzi with their reading beside them."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tutor.errors import TutorError
from tutor.mandarin import sandhi
from tutor.mandarin.dictionary import character_readings, common_readings
from tutor.mandarin.hanzi import ERHUA, Character, read_phrase
from tutor.mandarin.pinyin import NO_TONE, WORD, Spelled, read_word, shorten
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.scripts import HANZI, ZHUYIN_WORD, read_zhuyin, simplified
from tutor.mandarin.syllables import NEUTRAL

MAX_SYLLABLES = 3000
_MAX_LENGTH = 40 * MAX_SYLLABLES  # Room for every syllable in two scripts, with spaces and punctuation.

_TOKEN = re.compile(f"({HANZI}+)|({WORD})|({ZHUYIN_WORD})|((?:(?!{HANZI})[^\\W_])+)")
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff]"
)
_NOT_PUNCTUATION = re.compile("[^\\S\n]+|[\u0300-\u036f]")
_RADICALS = re.compile("[\u2f00-\u2fdf\uf900-\ufaff]")
_BRACKETS = "([{（【［〔"
# What sets a reading apart from its characters is not the text's own punctuation.
_SEPARATORS = str.maketrans("", "", _BRACKETS + ")]}）】］〕/|=-–—")
PARTICLES = ("de", "le", "zhe", "ma", "ne", "ba", "a", "ya", "la", "men", "zi", "ge", "guo")
"""Syllables that are usually neutral, whatever comes before them."""


@dataclass(slots=True)
class _Unit:
    """A character, or a written syllable, or both once they are paired."""

    hanzi: str = ""
    spelled: Spelled | None = None
    starts_word: bool = True
    after: str = ""
    word: str = ""
    """The word that its syllable was written in."""
    notes: list["_Unit"] = field(default_factory=list)
    """The syllables written in brackets straight after this character."""


def parse(text: str) -> Prompt:
    """Raises TutorError, with the cause, for a text that cannot be read aloud as it stands."""
    if len(text) > _MAX_LENGTH:
        raise _too_long()
    return _parse_short(text) if len(text) < 100 else _parse(text)


def _parse(text: str) -> Prompt:
    characters, written = _scan(text)
    if not characters and not written:
        raise TutorError("There is nothing to say: type pinyin, such as pà or pa4, or characters.")
    if max(len(characters) - text.count("儿") - text.count("兒"), len(written)) > MAX_SYLLABLES:
        raise _too_long()
    if not characters:
        syllables = _from_pinyin(written, text)
        in_words = not all(unit.starts_word for unit in written)
        return Prompt(text, sandhi.apply(syllables, [""] * len(syllables), in_words=in_words))
    if written:
        _pair(characters, written)
    syllables, plain = _from_hanzi(
        characters, toneless=not any(u.spelled and u.spelled.tone for u in written)
    )
    if len(syllables) > MAX_SYLLABLES:
        raise _too_long()
    return Prompt(text, sandhi.apply(syllables, plain, in_words=True))


_parse_short = lru_cache(maxsize=512)(_parse)


def _too_long() -> TutorError:
    return TutorError(f"The text is too long: the limit is {MAX_SYLLABLES:,} syllables.")


def _scan(text: str) -> tuple[list[_Unit], list[_Unit]]:
    """The characters and the written syllables, each with the punctuation that follows it."""
    text = _UNSEEN.sub("", "\n".join(text.strip().splitlines()))
    # Text copied from a PDF often has radicals and compatibility forms that only look like characters.
    text = _RADICALS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    tokens = list(_TOKEN.finditer(text))
    has_hanzi = any(token[1] for token in tokens)
    characters: list[_Unit] = []
    written: list[_Unit] = []
    in_note = False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        gap = _NOT_PUNCTUATION.sub("", text[token.end() : following.start() if following else None])
        if token[1]:
            for character in token[1]:
                characters.append(
                    _Unit(characters[-1].hanzi if character == "々" and characters else character)
                )
            to_reading = following is not None and not following[1]
            in_note = to_reading and gap.endswith(tuple(_BRACKETS))
            characters[-1].after = gap.translate(_SEPARATORS) if to_reading else gap
            continue
        for i, spelled in enumerate(_read(token, has_hanzi)):
            if spelled.base != "r":
                written.append(_Unit(spelled=spelled, starts_word=i == 0, word=token[0]))
                if in_note:
                    characters[-1].notes.append(written[-1])
            elif written and written[-1].spelled and written[-1].spelled.base != "e":
                written[-1].spelled = written[-1].spelled._replace(erhua=True)
            else:
                raise TutorError("“r” is not a syllable: it belongs at the end of one, as in nǎr.")
        written[-1].after = gap.strip("·") if not has_hanzi else gap.translate(_SEPARATORS)
        in_note = in_note and not gap
        if characters and (following is None or following[1]) and not characters[-1].after:
            characters[-1].after = written[-1].after
    return characters, written


def _read(token: re.Match[str], has_hanzi: bool) -> tuple[Spelled, ...]:
    word = token[0]
    if token[3]:
        return read_zhuyin(word)
    if token[4] and word[0].isnumeric():
        if has_hanzi:
            raise TutorError(f"Write the number {shorten(word)} in characters: digits have several readings.")
        raise TutorError(f"The number {shorten(word)} stands alone: a tone goes on its syllable (pa4).")
    if token[4]:
        raise TutorError(f"“{shorten(word)}” is not pinyin, zhuyin or Chinese characters.")
    try:
        return read_word(word)
    except TutorError:
        if has_hanzi and word.isascii() and word.isalpha():
            raise _latin(word) from None
        raise


def _latin(word: str) -> TutorError:
    return TutorError(
        f"“{shorten(word)}” is not Chinese, or pinyin for the characters: take it out or use characters."
    )


def _from_pinyin(written: list[_Unit], text: str) -> list[Syllable]:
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


def _pair(characters: list[_Unit], written: list[_Unit]) -> None:
    """Give characters the syllables written for them: one each, or some in brackets."""
    if pairs := _match(characters, written):
        in_words = not all(unit.starts_word for unit in written)
        for character, syllable in pairs:
            character.spelled, character.word = syllable.spelled, syllable.word
            character.starts_word = syllable.starts_word or not in_words
        return
    if sum(len(character.notes) for character in characters) == len(written):
        for end, character in enumerate(characters, 1):
            length = len(character.notes) + (character.hanzi in "儿兒" and _has_erhua(character.notes[-1:]))
            pairs = _match(characters[max(0, end - length) : end], character.notes)
            if character.notes and not pairs:
                break
            for noted, syllable in pairs:
                noted.spelled, noted.word = syllable.spelled, syllable.word
        else:
            return
    hanzi = "".join(character.hanzi for character in characters)
    if not any(unit.spelled and unit.spelled.tone for unit in written):
        raise _latin(written[0].word)
    raise TutorError(
        f"“{shorten(hanzi)}” has {len(characters)} character{'s' * (len(characters) > 1)}, "
        f"but the pinyin beside it has {len(written)} syllable{'s' * (len(written) > 1)}."
    )


def _has_erhua(written: list[_Unit]) -> bool:
    return any(unit.spelled and unit.spelled.erhua for unit in written)


def _match(characters: list[_Unit], written: list[_Unit]) -> list[tuple[_Unit, _Unit]]:
    """Each character with its syllable, where an r stands for 儿; [] if they do not come out even."""
    spare = len(characters) - len(written)
    syllables: list[_Unit] = []
    for unit in written:
        syllables.append(unit)
        following = characters[len(syllables) : len(syllables) + 1]
        if spare > 0 and following and following[0].hanzi in "儿兒" and _has_erhua([unit]):
            syllables.append(_Unit(spelled=ERHUA, starts_word=False))
            spare -= 1
    return [] if spare else list(zip(characters, syllables, strict=True))


def _from_hanzi(units: list[_Unit], *, toneless: bool) -> tuple[list[Syllable], list[str]]:
    """The syllables, and the simplified character of each."""
    if len(units) == 1 and (only := units[0].spelled) and only.tone:
        return [_syllable(units[0], units[0].hanzi, only, Character((), True, True))], [units[0].hanzi]
    plain = simplified("".join(unit.hanzi for unit in units))
    looked_up: list[Character] = []
    for end, unit in enumerate(units, 1):
        if unit.after or end == len(units):
            looked_up += read_phrase(plain[len(looked_up) : end])
    syllables: list[Syllable] = []
    kept = []
    for unit, character, entry in zip(units, plain, looked_up, strict=True):
        spelled = _choose(unit, character, entry, toneless)
        last = syllables[-1] if syllables else None
        if character == "儿" and spelled == ERHUA and last and _takes_r(last):
            syllables[-1] = replace(last, erhua=True, hanzi=last.hanzi + unit.hanzi, after=unit.after)
        else:
            syllables.append(_syllable(unit, character, spelled, entry))
            kept.append(character)
    return syllables, kept


def _takes_r(syllable: Syllable) -> bool:
    """With an r, e would be spelled as another syllable: er."""
    return not syllable.after and len(syllable.hanzi) == 1 and syllable.base != "e"


def _choose(unit: _Unit, character: str, entry: Character, toneless: bool) -> Spelled:
    given = unit.spelled
    if not given:
        if not (readings := entry.readings or character_readings(unit.hanzi)):
            raise TutorError(f"The reading of {unit.hanzi} is not known: give its pinyin, as in 长(cháng).")
        return readings[0]
    if given.tone or not toneless:
        return given if given.tone else given._replace(tone=NEUTRAL)
    for reading in (*entry.readings, *character_readings(character)):
        if reading.base == given.base:
            return reading._replace(erhua=given.erhua)
    raise _latin(unit.word)


def _syllable(unit: _Unit, character: str, spelled: Spelled, entry: Character) -> Syllable:
    base, written_tone, erhua = spelled
    tone = written_tone
    if (character, base) in (("一", "yi"), ("不", "bu")) and tone != NEUTRAL:
        tone = 1 if character == "一" else 4
        written_tone = written_tone if unit.spelled else tone
        entry = Character((), entry.starts_word, False)
    other_tones: tuple[int, ...] = ()
    other_readings: tuple[str, ...] = ()
    if len(entry.readings) > 1 or entry.alone:
        tones = [each.tone for each in entry.readings if each.base == base]
        # Given pinyin settles the reading, but not whether it is said lightly.
        if not unit.spelled or (len(tones) == 2 and NEUTRAL in tones and tone in tones):
            other_tones = tuple(each for each in tones if each != tone)
        if not unit.spelled:
            known = entry.readings + (common_readings(character) if entry.alone else ())
            names = dict.fromkeys(f"{each.base}{each.tone}" for each in known)
            other_readings = tuple(
                name for name in names if name not in (f"{base}{tone}", f"{base}{NEUTRAL}")
            )
    starts_word = entry.starts_word and unit.starts_word
    return Syllable(
        base,
        tone,
        written_tone,
        other_tones,
        "",
        erhua,
        unit.hanzi,
        starts_word,
        unit.after,
        other_readings,
        bool(unit.spelled),
    )
