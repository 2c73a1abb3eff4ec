"""Which written syllable goes with which character, and which Latin words are not pinyin at all."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from tutor.errors import TutorError
from tutor.mandarin.dictionary import can_be_read, character_readings
from tutor.mandarin.hanzi import ERHUA
from tutor.mandarin.numerals import read_number
from tutor.mandarin.pinyin import NO_TONE, Spelled, read_word, shorten
from tutor.mandarin.scan import Token
from tutor.mandarin.scripts import read_zhuyin, simplified

_NOT_PUNCTUATION = re.compile("[^\\S\n]+|[\u0300-\u036f]")
_BRACKETS = "([{（【［〔"
# What sets a reading apart from its characters is not the text's own punctuation.
_SEPARATORS = str.maketrans("", "", _BRACKETS + ")]}）】］〕/|=-–—")
# No European name has these marks, or ends in a tone number, so such a word is meant as pinyin.
_SURELY_PINYIN = re.compile("[āēīōūǖǎǐǒǔǚǘǜ\u0304\u030c]|^(?:[a-zü:]{2,7}[0-9])+$")
_MAX_TRIES = 64  # Of the ways to read a text's numbers, in looking for the one that its pinyin spells.
_CONTEXT = 6


@dataclass(slots=True)
class Unit:
    """A character, or a written syllable, or both once they are paired."""

    hanzi: str = ""
    spelled: Spelled | None = None
    starts_word: bool = True
    after: str = ""
    notes: list["Unit"] = field(default_factory=list)
    """The syllables written in brackets straight after this character."""
    source: str | None = None
    """As `Syllable.source`."""
    others: tuple[str, ...] = ()
    """On a number's first character: the other ways to say that number."""
    optional: bool = False
    """It is a 儿 in brackets, which may be left out."""


def written_units(tokens: list[Token]) -> list[Unit]:
    """The syllables of a text that has no characters."""
    written: list[Unit] = []
    for token in tokens:
        if token.kind in ("number", "other"):
            if token.text.strip()[0].isnumeric():
                raise TutorError(
                    f"The number {shorten(token.text)} stands alone: a tone goes on its syllable (pa4)."
                )
            raise TutorError(f"“{shorten(token.text)}” is not pinyin, zhuyin or Chinese characters.")
        _add_written(written, token)
        written[-1].after = _NOT_PUNCTUATION.sub("", token.gap).strip("·")
    return written


def paired_units(start: str, tokens: list[Token]) -> tuple[str, list[Unit]]:
    """What comes before the first character, and the characters with any syllables that are written for them.

    A Latin word is pinyin if the characters then come out even, and otherwise a name, which is skipped.
    """
    numbers = {i: _ways(tokens, i) for i, token in enumerate(tokens) if token.kind == "number"}
    failure: TutorError | None = None
    for skipped in _guesses_at_names(tokens):
        echoes = _echoes(tokens, skipped)
        spoken = [i for i in numbers if i not in echoes]
        has_reading = any(t.kind in ("latin", "zhuyin") and i not in skipped for i, t in enumerate(tokens))
        for chosen in islice(product(*(numbers[i] for i in spoken)), _MAX_TRIES if has_reading else 1):
            said = {
                i: (way, *(w for w in numbers[i] if w != way)) for i, way in zip(spoken, chosen, strict=True)
            }
            said |= {i: said[original] for i, original in echoes.items() if original in said}
            try:
                before, characters, written = _units(start, tokens, skipped, set(echoes), said)
                if written:
                    _pair(characters, written)
                return before, characters
            except TutorError as error:
                failure = failure or error
    assert failure
    raise failure


def _ways(tokens: list[Token], i: int) -> tuple[str, ...]:
    before = tokens[i - 1].text[-_CONTEXT:] + tokens[i - 1].gap if i else ""
    after = tokens[i].gap + (tokens[i + 1].text[:_CONTEXT] if i + 1 < len(tokens) else "")
    return read_number(tokens[i].text, before, after)


def _guesses_at_names(tokens: list[Token]) -> Iterator[set[int]]:
    """The tokens to skip: first only those that cannot be pinyin, then more of those that need not be."""
    sure = {i for i, token in enumerate(tokens) if token.kind == "other"}
    maybe = set()
    for i, token in enumerate(tokens):
        if token.kind == "latin":
            spelled = _spelling(token.text)
            toned = any(each.tone for each in spelled)
            if not spelled and not _SURELY_PINYIN.search(token.text):
                sure.add(i)
            elif spelled and (
                not toned or (token.text[0].isupper() and not _SURELY_PINYIN.search(token.text))
            ):
                maybe.add(i)
    yield sure
    # A name among the characters is written again among the pinyin.
    counts = Counter(tokens[i].text for i in maybe)
    twice = {i for i in maybe if counts[tokens[i].text] > 1 and tokens[i].text[0].isupper()}
    capitals = {i for i in maybe if tokens[i].text[0].isupper()}
    for more in dict.fromkeys(map(frozenset, (twice, capitals, maybe))):
        if more:
            yield sure | more


def is_toned(token: Token) -> bool:
    """Whether it is pinyin with a tone."""
    return token.kind == "latin" and any(each.tone for each in _spelling(token.text))


def _spelling(word: str) -> tuple[Spelled, ...]:
    try:
        return read_word(word)
    except TutorError:
        return ()


def _echoes(tokens: list[Token], skipped: set[int]) -> dict[int, int]:
    """The names and numbers that the pinyin repeats, each with its twin among the characters."""
    reading = [i for i, token in enumerate(tokens) if token.kind in ("latin", "zhuyin") and i not in skipped]
    first = next((i for i, token in enumerate(tokens) if token.kind == "hanzi"), 0)
    places: dict[str, list[int]] = {}
    for i, token in enumerate(tokens if reading else ()):
        if i in skipped or token.kind == "number":
            places.setdefault(token.text, []).append(i)
    echoes: dict[int, int] = {}
    for found in places.values():
        early, late = found[: len(found) // 2], found[len(found) // 2 :]
        last_hanzi = max((i for i, token in enumerate(tokens) if token.kind == "hanzi"), default=0)
        if len(early) == len(late) and first < reading[0] and late[0] > last_hanzi:
            echoes |= zip(late, early, strict=True)
        elif len(early) == len(late) and early[-1] < first:
            echoes |= zip(early, late, strict=True)
    return echoes


def _units(
    start: str, tokens: list[Token], skipped: set[int], echoes: set[int], numbers: dict[int, tuple[str, ...]]
) -> tuple[str, list[Unit], list[Unit]]:
    """What comes before the first character; then the characters and the written syllables, not yet paired."""
    characters: list[Unit] = []
    written: list[Unit] = []
    before, in_note = _NOT_PUNCTUATION.sub("", start), False
    is_reading = [
        i in echoes or (token.kind in ("latin", "zhuyin") and i not in skipped)
        for i, token in enumerate(tokens)
    ] + [False]

    has_reading = any(is_reading)

    def trail(text: str) -> None:
        nonlocal before
        if characters:
            characters[-1].after += text
        else:
            before += text

    for i, token in enumerate(tokens):
        gap = _NOT_PUNCTUATION.sub("", token.gap)
        if is_reading[i]:
            count = len(written)
            if i in echoes:
                written += [Unit() for _ in numbers.get(i, ("",))[0]]
            else:
                _add_written(written, token)
            if in_note:
                characters[-1].notes += written[count:]
            in_note = in_note and not gap
            if characters and not is_reading[i + 1] and not characters[-1].after:
                trail(gap.translate(_SEPARATORS))
            continue
        in_note = is_reading[i + 1] and gap.endswith(tuple(_BRACKETS)) and token.kind == "hanzi"
        if not is_reading[i + 1] and _needs_spaces(tokens[i : i + 2], gap):
            gap = token.gap
        if i in skipped:
            trail(token.text.strip())
        elif token.kind == "number":
            way, *others = numbers[i]
            characters.append(Unit(way[0], source=token.text, others=tuple(others)))
            characters += [Unit(character, source="") for character in way[1:]]
        elif (
            token.text in ("儿", "兒")
            and characters
            and characters[-1].after in ("(", "（")
            and gap[:1] in (")", "）")
        ):
            characters[-1].after, gap = "", gap[1:]
            characters.append(Unit(token.text, optional=characters[-1].source is None))
        else:
            for character in token.text:
                if (
                    character == "々"
                    and characters
                    and not characters[-1].after
                    and characters[-1].source is None
                ):
                    character = characters[-1].hanzi
                if has_reading or character_readings(character):
                    characters.append(Unit(character))
                else:
                    trail(character)
        trail(gap.translate(_SEPARATORS) if is_reading[i + 1] else gap)
    return before if not is_reading[0] else "", characters, written


def _needs_spaces(pair: list[Token], marks: str) -> bool:
    """Whether the gap between two tokens would read differently without them: "iPhone 15", "3 - 5", "¥ 5"."""
    kinds = [token.kind for token in pair]
    return (len(kinds) == 2 and "hanzi" not in kinds) or ("number" in kinds and bool(marks))


def _add_written(written: list[Unit], token: Token) -> None:
    for i, spelled in enumerate(read_zhuyin(token.text) if token.kind == "zhuyin" else read_word(token.text)):
        if spelled.base != "r":
            written.append(Unit(spelled=spelled, starts_word=i == 0))
        elif written and written[-1].spelled and written[-1].spelled.base != "e":
            written[-1].spelled = written[-1].spelled._replace(erhua=True)
        else:
            raise TutorError("“r” is not a syllable: it belongs at the end of one, as in nǎr.")


def _pair(characters: list[Unit], written: list[Unit]) -> None:
    """Give characters the syllables written for them: one each, or some in brackets."""
    pairs = _match(characters, written)
    in_words = bool(pairs) and not all(unit.starts_word for unit in written)
    if not pairs and sum(len(character.notes) for character in characters) == len(written):
        for end, character in enumerate(characters, 1):
            length = len(character.notes) + (character.hanzi in "儿兒" and _has_erhua(character.notes[-1:]))
            noted = _match(characters[max(0, end - length) : end], character.notes)
            if character.notes and not noted:
                pairs = []
                break
            pairs += noted
    hanzi = "".join(character.hanzi for character in characters)
    if not pairs:
        raise TutorError(
            f"“{shorten(hanzi)}” has {len(characters)} character{'s' * (len(characters) > 1)}, "
            f"but the pinyin beside it has {len(written)} syllable{'s' * (len(written) > 1)}."
        )
    toneless = not any(unit.spelled and unit.spelled.tone for unit in written)
    for character, syllable in pairs:
        spelled = syllable.spelled
        # Letters with no tone are pinyin only if they spell the characters, and a number must be the one spelled.
        if spelled and (toneless or character.source is not None) and not _spells(spelled, character.hanzi):
            raise TutorError(f"The pinyin beside “{shorten(hanzi)}” does not spell it.")
        character.spelled = spelled
        character.starts_word = syllable.starts_word or not in_words


def _spells(spelled: Spelled, character: str) -> bool:
    return any(can_be_read(form, spelled.base, NO_TONE) for form in (character, simplified(character)))


def _has_erhua(written: list[Unit]) -> bool:
    return any(unit.spelled and unit.spelled.erhua for unit in written)


def _match(characters: list[Unit], written: list[Unit]) -> list[tuple[Unit, Unit]]:
    """Each character with its syllable, where an r stands for 儿; [] if they do not come out even."""
    spare = len(characters) - len(written)
    syllables: list[Unit] = []
    for unit in written:
        syllables.append(unit)
        following = characters[len(syllables) : len(syllables) + 1]
        if (
            spare > 0
            and following
            and following[0].hanzi in "儿兒"
            and (following[0].optional or _has_erhua([unit]))
        ):
            syllables.append(Unit(spelled=ERHUA, starts_word=False))
            spare -= 1
    return [] if spare else list(zip(characters, syllables, strict=True))
